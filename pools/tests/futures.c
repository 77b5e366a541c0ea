/* Submit, get and cancel, and who owns a future that never runs. */
#include "pools/tests/probe.h"

static void expect_value(struct future *future, void *expected)
{
    void *value = &value;
    g_assert_cmpint(future_get(future, &value), ==, 0);
    g_assert_true(value == expected);
    g_assert_false(future_cancel(future, true));
    g_assert_true(future_is_done(future) && !future_is_cancelled(future));
    future_unref(future);
}

static void expect_pending(struct future *future)
{
    g_assert_cmpint(future_get_within(future, MILLISECOND, NULL), ==, -ETIMEDOUT);
    g_assert_cmpint(future_get_within(future, INT64_MIN, NULL), ==, -ETIMEDOUT);
    g_assert_false(future_is_done(future));
}

static void expect_given_up(struct future *future)
{
    g_assert_cmpint(future_get_within(future, 0, NULL), ==, -ECANCELED);
    g_assert_cmpint(future_get(future, NULL), ==, -ECANCELED);
    g_assert_true(future_is_done(future) && !future_is_cancelled(future));
    g_assert_true(future_cancel(future, true));
}

static void test_three_forms(const void *design)
{
    struct executor *executor = probe_executor(design, pool_config_default(2));
    struct probe probe = {0};
    struct future *future;
    expect_value(probe_submit(executor, &probe), &probe);
    g_assert_cmpint(executor_submit_task(executor, probe_task, &probe, &future), ==, 0);
    expect_value(future, NULL);
    g_assert_cmpint(executor_submit_with_value(executor, probe_task, &probe, &future, &future), ==,
                    0);
    expect_value(future, &future);

    g_assert_cmpint(executor_submit(executor, NULL, NULL, &future), ==, -EINVAL);
    g_assert_cmpint(executor_submit_task(executor, NULL, NULL, &future), ==, -EINVAL);
    executor_shutdown(executor);
    g_assert_cmpint(executor_submit(executor, probe_function, &probe, &future), ==, -EAGAIN);
    g_assert_null(future);
    probe_destroy(executor);
    g_assert_cmpint(probe.fate, ==, (gint64)3 * RAN);
}

static void test_failure_is_captured(const void *design)
{
    struct executor *executor = probe_executor(design, pool_config_default(1));
    struct probe probe = {.failure = {EXECUTOR_ERROR, 7}};
    struct future *future = probe_submit(executor, &probe);
    WAIT_UNTIL(executor_read_counters(executor).completed == 1);
    g_assert_cmpint(executor_pool_size(executor), ==, 1);
    probe_destroy(executor);
    g_assert_cmpint(future_get(future, NULL), ==, EXECUTOR_TASK_FAILED);
    g_assert_true(executor_last_failure().kind == EXECUTOR_ERROR);
    g_assert_cmpint(executor_last_failure().code, ==, 7);
    future_unref(future);
}

static void *wait_for_cancel(void *future)
{
    for (int i = 0; i < 20; i++) /* A waiter that gives up must not disturb the others. */
        g_assert_cmpint(future_get_within(future, MILLISECOND / 20, NULL), <, 0);
    g_assert_cmpint(future_get(future, NULL), ==, -ECANCELED);
    return NULL;
}

static void test_cancel_running(const void *design)
{
    for (int interrupt = 0; interrupt <= 1; interrupt++) {
        struct executor *executor = probe_executor(design, pool_config_default(1));
        struct probe probe = {.blocks = true};
        struct future *future = probe_submit(executor, &probe);
        pthread_t waiters[3];
        for (int i = 0; i < 3; i++)
            waiters[i] = start_thread(wait_for_cancel, future);
        WAIT_UNTIL(probe.fate == RAN);
        for (int i = 0; i < 5; i++)
            expect_pending(future);
        g_assert_true(future_cancel(future, interrupt));
        g_assert_false(future_cancel(future, true));
        for (int i = 0; i < 3; i++)
            pthread_join(waiters[i], NULL);
        probe.open = !interrupt;
        probe_destroy(executor);
        g_assert_true(future_is_done(future) && future_is_cancelled(future));
        g_assert_cmpint(probe.interrupted, ==, interrupt);
        g_assert_cmpint(probe.fate, ==, RAN);
        future_unref(future);
    }
}

static void test_interrupted_get(const void *design)
{
    struct executor *executor = probe_executor(design, pool_config_default(1));
    struct probe probe = {.blocks = true};
    struct future *future = probe_submit(executor, &probe);
    executor_task_interrupt();
    g_assert_cmpint(future_get(future, NULL), ==, -EINTR);
    g_assert_false(executor_task_interrupted());
    probe.open = true;
    probe_destroy(executor);
    executor_task_interrupt();
    g_assert_cmpint(future_get(future, NULL), ==, is_jdk8(design) ? 0 : -EINTR);
    g_assert_cmpint(executor_task_take_interrupt(), ==, is_jdk8(design));
    future_unref(future);
}

/* Of five queued futures, 0 and 4 are purged, 1 is removed, 2 runs and 3 is cancelled later. */
static void check_leaving_the_queue(const void *design, enum pool_queue queue)
{
    struct pool_config config = pool_config_default(1);
    config.queue = queue;
    config.capacity = 5;
    struct executor *executor = probe_executor(design, config);
    struct probe busy = {0}, probes[5] = {0}, plain = {0};
    struct future *futures[5];
    probe_occupy(executor, &busy);
    for (int i = 0; i < 5; i++)
        futures[i] = probe_submit(executor, &probes[i]);
    future_cancel(futures[0], true);
    future_cancel(futures[4], false);
    g_assert_cmpint(executor_queue_room(executor), ==, 0);
    g_assert_cmpint(executor_purge(executor), ==, 2);
    g_assert_false(executor_remove(executor, FUTURE_AS_TASK(probe_function), &probes[1]));
    g_assert_true(executor_remove_future(executor, futures[1]));
    g_assert_false(executor_remove_future(executor, futures[1]));
    g_assert_cmpint(probe_execute(executor, &plain), ==, 0);
    g_assert_true(executor_remove(executor, probe_task, &plain));
    g_assert_cmpint(executor_queue_size(executor), ==, 2);
    future_cancel(futures[3], false);

    busy.open = true;
    WAIT_UNTIL(executor_read_counters(executor).completed == 3);
    probe_destroy(executor);
    expect_given_up(futures[1]);
    g_assert_cmpint(plain.fate, ==, RELEASED);
    for (int i = 0; i < 5; i++) {
        g_assert_cmpint(probes[i].fate, ==, i == 2 ? RAN : RELEASED);
        future_unref(futures[i]);
    }
}

static void test_leaving_the_queue(const void *design)
{
    check_leaving_the_queue(design, POOL_QUEUE_LINKED);
    check_leaving_the_queue(design, POOL_QUEUE_ARRAY);
}

struct drained {
    int count;
    pool_task_fn tasks[2];
    void *args[2];
};

static void collect(void *list, pool_task_fn task, void *arg)
{
    struct drained *drained = list;
    drained->tasks[drained->count] = task;
    drained->args[drained->count++] = arg;
}

static void test_discarded_and_drained(const void *design)
{
    struct pool_config config = pool_config_default(1);
    config.capacity = 2;
    config.reject = POOL_DISCARD_OLDEST;
    struct executor *executor = probe_executor(design, config);
    struct probe busy = {0}, probes[3] = {0};
    struct future *futures[3];
    probe_occupy(executor, &busy);
    for (int i = 0; i < 3; i++)
        futures[i] = probe_submit(executor, &probes[i]);
    struct drained drained = {0};
    g_assert_cmpint(executor_shutdown_now(executor, collect, &drained), ==, 2);
    probe_destroy(executor);

    g_assert_null(future_of(probe_task, &busy));
    g_assert_true(future_of(drained.tasks[0], drained.args[0]) == futures[1]);
    g_assert_true(future_arg(futures[1]) == &probes[1]);
    expect_pending(futures[1]); /* The caller that drained the future may still run it. */
    future_drop(futures[1]);
    drained.tasks[1](drained.args[1]);
    expect_value(futures[2], &probes[2]);
    for (int i = 0; i < 2; i++) {
        g_assert_cmpint(probes[i].fate, ==, RELEASED);
        expect_given_up(futures[i]);
        future_unref(futures[i]);
    }
}

static void test_drain_ends_waits(const void *design)
{
    struct executor *executor = probe_executor(design, pool_config_default(1));
    struct probe busy = {0}, queued = {0};
    probe_occupy(executor, &busy);
    struct future *future = probe_submit(executor, &queued);
    pthread_t waiter = start_thread(wait_for_cancel, future);
    g_usleep(5000);
    g_assert_cmpint(executor_shutdown_now(executor, NULL, NULL), ==, 1);
    pthread_join(waiter, NULL);
    probe_destroy(executor);
    expect_given_up(future);
    future_unref(future);
}

/* The worker exits as soon as it is idle, so a late interrupt would find its parker freed. */
static void test_cancel_against_exit(const void *design)
{
    struct pool_config config = pool_config_default(1);
    config.core = 0;
    config.keepalive_ns = 0;
    struct executor *executor = probe_executor(design, config);
    struct probe probes[300] = {0};
    for (int i = 0; i < 300; i++) {
        struct future *future = probe_submit(executor, &probes[i]);
        g_usleep(i % 60);
        bool cancelled = future_cancel(future, true);
        g_assert_cmpint(future_get(future, NULL), ==, cancelled ? -ECANCELED : 0);
        future_unref(future);
    }
    probe_destroy(executor);
    for (int i = 0; i < 300; i++)
        g_assert_true(probes[i].fate == RAN || probes[i].fate == RELEASED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_both("three-forms", test_three_forms);
    add_for_both("failure-is-captured", test_failure_is_captured);
    add_for_both("cancel-running", test_cancel_running);
    add_for_both("interrupted-get", test_interrupted_get);
    add_for_both("leaving-the-queue", test_leaving_the_queue);
    add_for_both("discarded-and-drained", test_discarded_and_drained);
    add_for_both("cancel-against-exit", test_cancel_against_exit);
    add_for_both("drain-ends-waits", test_drain_ends_waits);
    add_case("steal", "drain-ends-waits", pool_design_find("steal"), test_drain_ends_waits);
    return g_test_run();
}
