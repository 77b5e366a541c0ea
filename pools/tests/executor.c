/* Growth, keep-alive, shutdown and the rejection policies, in both JDK designs. */
#include "pools/tests/support.h"

/* A pool whose only worker is blocked at the gate, with two more tasks that fill the queue. */
struct saturated {
    struct pool *pool;
    struct executor *executor;
    struct gate gate;
    atomic_int oldest, newest, extra;
};

static void saturate(struct saturated *full, const void *design, enum pool_reject reject)
{
    struct pool_config config = pool_config_default(1);
    config.capacity = 2;
    config.reject = reject;
    full->pool = create(design, config);
    full->executor = executor_of(full->pool);
    submit(full->pool, gate_task, &full->gate);
    submit(full->pool, count_task, &full->oldest);
    submit(full->pool, count_task, &full->newest);
    WAIT_UNTIL(full->gate.entered);
}

static void finish(struct saturated *full)
{
    full->gate.open = true;
    g_assert_cmpint(executor_await_termination(full->executor, EXECUTOR_FOREVER), ==, 0);
    g_assert_true(executor_is_terminated(full->executor));
    g_assert_false(executor_is_terminating(full->executor));
    g_assert_cmpint(executor_pool_size(full->executor), ==, 0);
    pool_destroy(full->pool);
}

static void test_policies(const void *design)
{
    const struct {
        enum pool_reject reject;
        bool shut_down;
        int status, oldest, extra;
    } cases[] = {
        {POOL_ABORT, false, -EAGAIN, RAN, 0},
        {POOL_ABORT, true, -EAGAIN, RAN, 0},
        {POOL_CALLER_RUNS, false, 0, RAN, RAN},
        {POOL_CALLER_RUNS, true, 0, RAN, RELEASED},
        {POOL_DISCARD, false, 0, RAN, RELEASED},
        {POOL_DISCARD, true, 0, RAN, RELEASED},
        {POOL_DISCARD_OLDEST, false, 0, RELEASED, RAN},
        {POOL_DISCARD_OLDEST, true, 0, RAN, RELEASED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct saturated full = {0};
        saturate(&full, design, cases[i].reject);
        if (cases[i].shut_down)
            executor_shutdown(full.executor);
        g_assert_cmpint(pool_execute(full.pool, count_task, &full.extra), ==, cases[i].status);
        executor_shutdown(full.executor);
        g_assert_true(executor_is_terminating(full.executor));
        g_assert_cmpint(executor_await_termination(full.executor, MILLISECOND), ==, -ETIMEDOUT);
        finish(&full);
        g_assert_cmpint(full.oldest, ==, cases[i].oldest);
        g_assert_cmpint(full.newest, ==, RAN);
        g_assert_cmpint(full.extra, ==, cases[i].extra);
        g_assert_cmpint(full.gate.interrupted, ==, 0);
    }
}

static void collect(void *list, pool_task_fn task, void *arg)
{
    (void)task;
    g_ptr_array_add(list, arg);
}

static void test_shutdown_now(const void *design)
{
    struct saturated full = {0};
    saturate(&full, design, POOL_ABORT);
    g_autoptr(GPtrArray) drained = g_ptr_array_new();
    g_assert_cmpint(executor_shutdown_now(full.executor, collect, drained), ==, 2);
    g_assert_true(drained->pdata[0] == &full.oldest && drained->pdata[1] == &full.newest);
    finish(&full);
    g_assert_cmpint(full.gate.interrupted, ==, 1);
    g_assert_cmpint(full.oldest + full.newest, ==, 0);
}

static void sleep_task(void *counter)
{
    g_assert_cmpint(executor_task_sleep(EXECUTOR_FOREVER), ==, -EINTR);
    g_assert_false(executor_task_interrupted());
    count_task(counter);
}

static void test_starting_worker_is_interrupted(const void *design)
{
    for (int i = 0; i < 100; i++) {
        struct pool *pool = create(design, pool_config_default(1));
        atomic_int woken = 0, queued = 0;
        submit(pool, sleep_task, &woken);
        submit(pool, count_task, &queued);
        executor_shutdown_now(executor_of(pool), NULL, NULL);
        pool_destroy(pool);
        g_assert_cmpint(woken + queued, ==, RAN + RELEASED);
    }
}

static void shutdown_task(void *executor)
{
    executor_shutdown(executor);
    g_assert_cmpint(executor_task_sleep(MILLISECOND), ==, 0);
}

static void test_task_does_not_interrupt_itself(const void *design)
{
    struct pool_config config = pool_config_default(4);
    config.prestart = true;
    struct pool *pool = create(design, config);
    struct executor *executor = executor_of(pool);
    g_assert_cmpint(executor_pool_size(executor), ==, 4);
    submit(pool, shutdown_task, executor);
    g_assert_cmpint(executor_await_termination(executor, EXECUTOR_FOREVER), ==, 0);
    pool_destroy(pool);
}

static void test_growth_and_keepalive(const void *design)
{
    struct pool_config config = pool_config_default(4);
    config.core = 2;
    config.capacity = 1;
    config.keepalive_ns = MILLISECOND;
    struct pool *pool = create(design, config);
    struct executor *executor = executor_of(pool);
    struct gate gate = {0};
    const int sizes[] = {1, 2, 2, 3, 4};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        submit(pool, gate_task, &gate);
        WAIT_UNTIL(gate.entered == sizes[i]);
        g_assert_cmpint(executor_pool_size(executor), ==, sizes[i]);
    }
    g_assert_cmpint(pool_execute(pool, gate_task, &gate), ==, -EAGAIN);
    struct executor_counters counters = executor_read_counters(executor);
    g_assert_true(counters.active == 4 && counters.queued == 1 && counters.tasks == 5);

    gate.open = true;
    WAIT_UNTIL(executor_read_counters(executor).completed == 5 &&
               executor_pool_size(executor) <= 2);
    g_assert_cmpint(executor_read_counters(executor).largest_pool_size, ==, 4);
    if (design == pool_design_find("jdk8")) { /* jdk6 may fall below core. */
        g_usleep(20000);
        g_assert_cmpint(executor_pool_size(executor), ==, 2);
    }
    pool_destroy(pool);
}

static void test_core_timeout(const void *design)
{
    struct pool_config config = pool_config_default(2);
    config.prestart = config.core_timeout = true;
    config.keepalive_ns = MILLISECOND;
    struct pool *pool = create(design, config);
    WAIT_UNTIL(executor_pool_size(executor_of(pool)) == 0);
    g_assert_false(executor_is_shutdown(executor_of(pool)));
    pool_destroy(pool);
}

struct race {
    struct pool *pool;
    atomic_int accepted, counter;
};

static void *submit_until_shutdown(void *arg)
{
    struct race *race = arg;
    for (int i = 0; i < 300; i++)
        if (pool_execute(race->pool, count_task, &race->counter) == 0)
            race->accepted++;
    executor_shutdown(executor_of(race->pool));
    return NULL;
}

static void test_execute_against_shutdown(const void *design)
{
    for (int i = 0; i < 60; i++) {
        struct pool_config config = pool_config_default(3);
        config.core = i % 4;
        config.keepalive_ns = 20000;
        config.queue = i % 3;
        config.capacity = config.queue == POOL_QUEUE_HANDOFF ? POOL_UNBOUNDED : 8;
        config.fair = config.queue != POOL_QUEUE_LINKED && i >= 30;
        struct race race = {.pool = create(design, config)};
        run_threads(3, submit_until_shutdown, &race);
        g_assert_cmpint(executor_await_termination(executor_of(race.pool), EXECUTOR_FOREVER), ==,
                        0);
        g_assert_cmpint(race.counter, ==, race.accepted);
        pool_destroy(race.pool);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const char *const *name = (const char *const[]){"jdk6", "jdk8", NULL}; *name; name++) {
        const struct pool_design *design = pool_design_find(*name);
        add_case(*name, "policies", design, test_policies);
        add_case(*name, "shutdown-now", design, test_shutdown_now);
        add_case(*name, "starting-worker", design, test_starting_worker_is_interrupted);
        add_case(*name, "no-self-interrupt", design, test_task_does_not_interrupt_itself);
        add_case(*name, "growth-and-keepalive", design, test_growth_and_keepalive);
        add_case(*name, "core-timeout", design, test_core_timeout);
        add_case(*name, "execute-against-shutdown", design, test_execute_against_shutdown);
    }
    return g_test_run();
}
