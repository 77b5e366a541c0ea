/* A task that records what became of it, for the tests of the executor interface. */
#ifndef POOLS_TESTS_PROBE_H
#define POOLS_TESTS_PROBE_H

#include "pools/hooks.h"
#include "pools/invoke.h"
#include "pools/tests/support.h"

struct probe {
    struct executor_failure failure;
    bool blocks; /* The task blocks until `open` is set or it is interrupted. */
    atomic_bool open, interrupted;
    atomic_int fate; /* Counts RAN when the task begins, or RELEASED if it is released. */
};

static inline void probe_task(void *arg)
{
    struct probe *probe = arg;
    probe->fate += RAN;
    while (probe->blocks && !probe->open && !probe->interrupted)
        probe->interrupted = executor_task_sleep(MILLISECOND / 10) == -EINTR;
    if (probe->failure.kind != EXECUTOR_NO_FAILURE)
        executor_task_fail(probe->failure.kind, probe->failure.code);
}

static inline void *probe_function(void *probe)
{
    probe_task(probe);
    return probe;
}

static inline void probe_release(void *context, pool_task_fn task, void *probe)
{
    (void)context;
    g_assert_true(task == probe_task || task == FUTURE_AS_TASK(probe_function));
    ((struct probe *)probe)->fate += RELEASED;
}

static inline struct executor *probe_executor(const void *design, struct pool_config config)
{
    struct pool *pool = NULL;
    config.release = probe_release;
    g_assert_cmpint(pool_create(design, &config, &pool), ==, 0);
    return executor_of(pool);
}

static inline void probe_destroy(struct executor *executor)
{
    pool_destroy(executor_pool(executor));
}

static inline int probe_execute(struct executor *executor, struct probe *probe)
{
    return pool_execute(executor_pool(executor), probe_task, probe);
}

static inline struct future *probe_submit(struct executor *executor, struct probe *probe)
{
    struct future *future;
    g_assert_cmpint(executor_submit(executor, probe_function, probe, &future), ==, 0);
    return future;
}

/* Keeps a worker busy until the probe is opened. */
static inline void probe_occupy(struct executor *executor, struct probe *probe)
{
    probe->blocks = true;
    g_assert_cmpint(probe_execute(executor, probe), ==, 0);
    WAIT_UNTIL(probe->fate == RAN);
}

static inline bool is_jdk8(const void *design)
{
    return design == pool_design_find("jdk8");
}

static inline void add_for_both(const char *name, GTestDataFunc test)
{
    add_case("jdk6", name, pool_design_find("jdk6"), test);
    add_case("jdk8", name, pool_design_find("jdk8"), test);
}

#endif
