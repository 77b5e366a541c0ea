/* Tests max-wait and codel. A script fails if a dropped task is not released exactly once, or if
 * the pool waits for a task that was dropped. */
#include "pools/tests/explore/cases/rig.h"

/* Keeps a worker busy for long enough that codel finds the queue overloaded. */
static void hold_worker(struct job *job)
{
    (void)job;
    executor_task_sleep(3 * SIM_TICK);
}

static void init_shedding(struct rig *rig, const struct explore_case *test)
{
    rig_init(rig, test, sim_choose(2), 1 + sim_choose(2));
    *(sim_choose(2) ? &rig->config.max_wait_ns : &rig->config.codel_ns) = SIM_TICK / 20;
    rig->config.capacity = 1 + sim_choose(6);
    rig->config.keepalive_ns = sim_choose(2) ? SIM_TICK : FOREVER;
}

static void *submit_mixed(void *arg)
{
    struct rig *rig = arg;
    for (int left = 1 + sim_choose(3); left > 0; left--)
        (sim_choose(2) ? rig_submit : rig_execute)(rig, sim_choose(2) ? hold_worker : NULL);
    return NULL;
}

/* Tasks are dropped while others are submitted, under every policy, and while the pool stops. */
static void shed_shutdown(const struct explore_case *test)
{
    struct rig rig;
    init_shedding(&rig, test);
    rig.config.reject = sim_choose(POOL_BLOCK + 1);
    if (!rig_open(&rig))
        return;
    rig_spawn(&rig, submit_mixed);
    submit_mixed(&rig);
    if (sim_choose(2))
        rig_stop(&rig);
    rig_join(&rig);
    /* If no thread can start, tasks stay queued until the pool is destroyed. */
    (test->script->faults ? rig_destroy : rig_close)(&rig);
}

/* A caller that waits on a dropped task's future must be woken. */
static void shed_waiter(const struct explore_case *test)
{
    struct rig rig;
    init_shedding(&rig, test);
    rig.config.core = rig.config.max = 1;
    rig_open(&rig);
    rig_execute(&rig, hold_worker);
    struct job *job = rig_submit(&rig, NULL);
    void *value = NULL;
    int status = future_get(job->future, &value);
    CHECK(job->runs ? status == 0 && value == job : status == -ECANCELED);
    rig_close(&rig);
}

/* A removal races with the worker that would drop the same task. */
static void shed_remove(const struct explore_case *test)
{
    struct rig rig;
    init_shedding(&rig, test);
    rig_open(&rig);
    rig_execute(&rig, hold_worker);
    struct job *job = rig_execute(&rig, NULL);
    rig_spawn(&rig, submit_mixed);
    executor_task_sleep(sim_choose(4) * SIM_TICK);
    if (executor_remove(rig.executor, job_run, job))
        CHECK(job->runs == 0);
    rig_join(&rig);
    rig_close(&rig);
}

const struct script shedding_scripts[] = {
    {"shed-shutdown", shed_shutdown, both_ports, storing_queues, false},
    {"shed-faults", shed_shutdown, both_ports, storing_queues, true},
    {"shed-waiter", shed_waiter, both_ports, storing_queues, false},
    {"shed-remove", shed_remove, both_ports, storing_queues, false},
    {0},
};
