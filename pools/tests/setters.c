/* The setters' limits and effects, prestart, and the run states. */
#include "pools/tests/probe.h"

static void test_limits(const void *design)
{
    struct pool_config config = pool_config_default(2);
    config.queue = POOL_QUEUE_HANDOFF;
    struct executor *executor = probe_executor(design, config);
    g_assert_cmpint(executor_set_core(executor, -1), ==, -EINVAL);
    g_assert_cmpint(executor_set_max(executor, 1), ==, -EINVAL);
    g_assert_cmpint(executor_set_max(executor, POOL_MAX_THREADS + 1), ==, -EINVAL);
    g_assert_cmpint(executor_set_core(executor, 3), ==, 0);
    g_assert_true(executor_core(executor) == 3 && executor_max(executor) == 2);
    g_assert_cmpint(executor_set_core(executor, 0), ==, 0);
    g_assert_cmpint(executor_set_max(executor, 0), ==, -EINVAL);

    g_assert_cmpint(executor_set_keepalive(executor, -1), ==, -EINVAL);
    g_assert_cmpint(executor_set_keepalive(executor, 0), ==, 0);
    g_assert_cmpint(executor_set_core_timeout(executor, true), ==, -EINVAL);
    g_assert_cmpint(executor_set_keepalive(executor, 1), ==, 0);
    g_assert_cmpint(executor_set_core_timeout(executor, true), ==, 0);
    g_assert_cmpint(executor_set_keepalive(executor, 0), ==, -EINVAL);
    g_assert_true(executor_keepalive(executor) == 1 && executor_core_timeout(executor));

    g_assert_cmpint(executor_set_policy(executor, POOL_DISCARD_OLDEST), ==, -EINVAL);
    g_assert_cmpint(executor_apply_policy(executor, POOL_DISCARD_OLDEST, probe_task, NULL), ==,
                    -EINVAL);
    g_assert_cmpint(executor_policy(executor), ==, POOL_ABORT);
    probe_destroy(executor);
}

static void test_raising_core_serves_the_queue(const void *design)
{
    struct pool_config config = pool_config_default(8);
    config.core = 1;
    struct executor *executor = probe_executor(design, config);
    struct probe probe = {.blocks = true};
    for (int i = 0; i < 4; i++)
        g_assert_cmpint(probe_execute(executor, &probe), ==, 0);
    executor_set_core(executor, 2); /* The increase in core limits how many workers start. */
    g_assert_cmpint(executor_pool_size(executor), ==, 2);
    WAIT_UNTIL(probe.fate == 2);
    executor_set_core(executor, 7); /* The number of queued tasks limits how many workers start. */
    g_assert_cmpint(executor_pool_size(executor), ==, 4);
    g_assert_cmpint(executor_prestart_all(executor), ==, 3);
    g_assert_false(executor_prestart(executor));
    probe.open = true;
    probe_destroy(executor);
}

/* On a hand-off queue jdk6 wakes idle workers too. It skips one that has not started, which then
 * reads the new core. */
static void test_lowering_core_retires_workers(const void *design)
{
    struct pool_config config = pool_config_default(3);
    config.queue = POOL_QUEUE_HANDOFF;
    config.keepalive_ns = MILLISECOND;
    config.prestart = true;
    struct executor *executor = probe_executor(design, config);
    g_usleep(5000);
    executor_set_core(executor, 0);
    WAIT_UNTIL(executor_pool_size(executor) == 0);
    g_assert_cmpint(executor_read_counters(executor).largest_pool_size, ==, 3);
    probe_destroy(executor);
}

static void shrink_task(void *executor)
{
    g_assert_cmpint(executor_set_core(executor, 0), ==, 0);
    g_assert_cmpint(executor_set_max(executor, 1), ==, 0);
    g_assert_cmpint(executor_set_keepalive(executor, MILLISECOND), ==, 0);
    g_assert_cmpint(executor_set_core_timeout(executor, true), ==, 0);
    g_assert_false(executor_task_interrupted());
}

static void test_setter_spares_its_caller(const void *design)
{
    struct pool_config config = pool_config_default(2);
    config.queue = POOL_QUEUE_HANDOFF;
    struct executor *executor = probe_executor(design, config);
    struct probe busy = {0};
    probe_occupy(executor, &busy);
    submit(executor_pool(executor), shrink_task, executor);
    WAIT_UNTIL(executor_pool_size(executor) == 1);
    busy.open = true;
    probe_destroy(executor);
    g_assert_false(busy.interrupted);
}

static void expect_state(struct executor *executor, const char *name)
{
    g_assert_cmpstr(executor_state_name(executor_run_state(executor)), ==, name);
}

static void test_run_states(const void *design)
{
    struct executor *executor = probe_executor(design, pool_config_default(1));
    struct gate gate = {0};
    submit(executor_pool(executor), gate_task, &gate);
    expect_state(executor, "RUNNING");
    executor_shutdown(executor);
    expect_state(executor, "SHUTDOWN");
    executor_shutdown_now(executor, NULL, NULL);
    executor_shutdown(executor);
    expect_state(executor, "STOP");
    gate.open = true;
    g_assert_cmpint(executor_await_termination(executor, EXECUTOR_FOREVER), ==, 0);
    expect_state(executor, "TERMINATED");
    probe_destroy(executor);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_both("limits", test_limits);
    add_for_both("raising-core", test_raising_core_serves_the_queue);
    add_for_both("lowering-core", test_lowering_core_retires_workers);
    add_for_both("setter-spares-its-caller", test_setter_spares_its_caller);
    add_for_both("run-states", test_run_states);
    return g_test_run();
}
