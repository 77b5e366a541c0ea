/* Tests steal with two lanes and with rings of two slots, so that a few tasks make the rings wrap
 * and grow. */
#include "pools/designs/steal/steal.h"

#include "pools/tests/explore/cases/rig.h"

static void prepare(struct rig *rig, const struct explore_case *test, int workers)
{
    rig_init(rig, test, workers, workers);
    rig->config.capacity = POOL_UNBOUNDED;
    rig->config.hooks = &rig->hooks;
    rig->config.prestart = sim_choose(4) == 0;
}

static void open_with_timeouts(struct rig *rig, const struct explore_case *test, int workers)
{
    prepare(rig, test, workers);
    if (sim_choose(2)) {
        rig->config.keepalive_ns = SIM_TICK;
        rig->config.core_timeout = true;
    }
    rig_open(rig);
}

static void have_children(struct job *job)
{
    for (int left = 1 + sim_choose(3); left > 0; left--)
        rig_execute(job->rig, NULL);
}

static void *submit_several(void *rig)
{
    for (int left = 1 + sim_choose(5); left > 0; left--)
        rig_execute(rig, left == 2 ? have_children : NULL);
    return NULL;
}

/* Three submitters on two lanes. Every task must run with no further call. */
static void submissions(const struct explore_case *test)
{
    struct rig rig;
    open_with_timeouts(&rig, test, 1 + sim_choose(3));
    rig_spawn(&rig, submit_several);
    rig_spawn(&rig, submit_several);
    submit_several(&rig);
    rig_join(&rig);
    rig_settle(&rig);
    submit_several(&rig);
    rig_close(&rig);
}

static void shutdowns(const struct explore_case *test)
{
    struct rig rig;
    open_with_timeouts(&rig, test, 1 + sim_choose(3));
    if (sim_choose(2)) {
        submit_several(&rig);
        sim_sleep(sim_choose(3) * SIM_TICK);
    }
    rig_spawn(&rig, submit_several);
    rig_spawn(&rig, submit_several);
    for (int steps = sim_choose(60); steps > 0; steps--)
        sim_step();
    rig_stop(&rig);
    if (sim_choose(4) == 0)
        rig_stop(&rig);
    CHECK(executor_await_termination(rig.executor, FOREVER) == 0);
    int runs = 0;
    for (int i = 0; i < rig.job_count; i++)
        runs += rig.jobs[i].runs;
    CHECK(runs == rig.completed);
    rig_join(&rig);
    rig_close(&rig);
    CHECK(runs == rig.completed);
}

static void beget_and_block(struct job *job)
{
    have_children(job);
    job_await_interrupt(job);
}

static void *submit_a_blocker(void *rig)
{
    for (int left = sim_choose(3); left > 0; left--)
        rig_execute(rig, NULL);
    rig_execute(rig, sim_choose(2) ? beget_and_block : job_await_interrupt);
    return rig_submitter(rig);
}

/* All workers but one block, some with children or the rest of a batch in their deques. */
static void blocked_workers(const struct explore_case *test)
{
    struct rig rig;
    int blockers = 1 + sim_choose(2);
    open_with_timeouts(&rig, test, blockers + 1);
    if (sim_choose(2)) {
        submit_several(&rig);
        sim_await_rest();
    }
    for (int i = 0; i < blockers; i++)
        rig_spawn(&rig, submit_a_blocker);
    rig_join(&rig);
    sim_await_rest();
    for (int i = 0; i < rig.job_count; i++)
        if (rig.jobs[i].runs == 0)
            sim_fail(STRANDED " behind a blocked one: task %d", i);
    CHECK(executor_shutdown_now(rig.executor, NULL, NULL) == 0);
    rig_close(&rig);
}

static void raise_flag(struct job *job)
{
    job->rig->flag = true;
}

/* This task is not in the ledger, because it resubmits itself an unknown number of times. */
static void resubmit_until_flag(void *data)
{
    struct rig *rig = data;
    if (rig->completed > 50)
        sim_fail("a task starves");
    if (!rig->flag)
        CHECK(pool_execute(rig->pool, resubmit_until_flag, rig) == 0);
}

static void bury_a_task(struct job *job)
{
    rig_execute(job->rig, job->rig->flag ? NULL : raise_flag);
    CHECK(pool_execute(job->rig->pool, resubmit_until_flag, job->rig) == 0);
}

static void hold_until_all_are_queued(struct job *job)
{
    while (!job[1].accepted)
        sim_pause();
}

/* The only worker always has a new task of its own. Older tasks, in a lane or lower in its deque,
 * must still run. */
static void starvation(const struct explore_case *test)
{
    struct rig rig;
    prepare(&rig, test, 1);
    rig_open(&rig);
    rig_execute(&rig, hold_until_all_are_queued);
    if (sim_choose(2)) {
        rig_execute(&rig, bury_a_task);
    } else {
        CHECK(pool_execute(rig.pool, resubmit_until_flag, &rig) == 0);
        rig_execute(&rig, raise_flag);
    }
    rig_close(&rig);
}

static void must_not_be_interrupted(struct job *job)
{
    (void)job;
    CHECK(!executor_task_interrupted());
}

static void cancels(const struct explore_case *test)
{
    struct rig rig;
    open_with_timeouts(&rig, test, 1 + sim_choose(2));
    struct job *cancelled = rig_submit(&rig, sim_choose(2) ? job_await_interrupt : NULL);
    struct job *next = rig_submit(&rig, must_not_be_interrupted);
    rig_execute(&rig, job_fail);
    future_cancel(cancelled->future, true);
    void *value = NULL;
    CHECK(future_get(next->future, &value) == 0 && value == next);
    rig_close(&rig);
}

/* If no thread can start, a task may stay queued until the pool is drained. */
static void faults(const struct explore_case *test)
{
    struct rig rig;
    prepare(&rig, test, 2);
    rig.config.keepalive_ns = SIM_TICK;
    rig.config.core_timeout = sim_choose(2);
    if (!rig_open(&rig))
        return;
    rig_spawn(&rig, submit_several);
    submit_several(&rig);
    rig_submit(&rig, have_children);
    rig_join(&rig);
    sim_await_rest();
    if (!rig.config.core_timeout)
        rig_settle(&rig);
    executor_shutdown(rig.executor);
    sim_await_rest();
    if (!executor_is_terminated(rig.executor)) {
        CHECK(sim_has_faulted() && executor_pool_size(rig.executor) == 0);
        CHECK(executor_shutdown_now(rig.executor, NULL, NULL) > 0);
    }
    rig_close(&rig);
}

static void *prestart(void *rig)
{
    executor_prestart(((struct rig *)rig)->executor);
    return NULL;
}

/* A searcher leaves a task to a worker that then fails to start, while another is parked. */
static void failed_start(const struct explore_case *test)
{
    struct rig rig;
    prepare(&rig, test, 3);
    rig.config.prestart = false;
    if (!rig_open(&rig))
        return;
    executor_prestart(rig.executor);
    executor_prestart(rig.executor);
    if (executor_pool_size(rig.executor) == 2) {
        sim_await_rest();
        rig_execute(&rig, job_await_interrupt);
        rig_spawn(&rig, prestart);
        struct job *next = rig_execute(&rig, NULL);
        rig_join(&rig);
        sim_await_rest();
        if (next->accepted && next->runs == 0)
            sim_fail(STRANDED " behind a blocked one");
    }
    executor_shutdown_now(rig.executor, NULL, NULL);
    rig_close(&rig);
}

/* Submitters race for the last free slots. The workers are blocked, so exactly `capacity` tasks
 * fit. */
static void capacity(const struct explore_case *test)
{
    struct rig rig;
    int workers = 1 + sim_choose(2), places = 1 + sim_choose(4);
    prepare(&rig, test, workers);
    rig.config.capacity = places;
    rig_open(&rig);
    rig_spawn(&rig, submit_several);
    submit_several(&rig);
    rig_join(&rig);
    for (int i = 0; i < workers; i++) {
        sim_await_rest();
        CHECK(rig_execute(&rig, job_await_interrupt)->accepted);
    }
    sim_await_rest();
    int before = rig.job_count;
    rig_spawn(&rig, submit_several);
    submit_several(&rig);
    rig_join(&rig);
    CHECK(executor_shutdown_now(rig.executor, NULL, NULL) == MIN(places, rig.job_count - before));
    rig_close(&rig);
}

static bool open_blocking(struct rig *rig, const struct explore_case *test)
{
    prepare(rig, test, 1 + sim_choose(2));
    rig->config.capacity = 1 + sim_choose(2);
    rig->config.reject = POOL_BLOCK;
    rig->config.keepalive_ns = SIM_TICK;
    rig->config.core_timeout = sim_choose(2);
    if (!rig_open(rig))
        return false;
    rig_spawn(rig, submit_several);
    rig_spawn(rig, submit_several);
    return true;
}

/* A submitter that is never woken shows as a deadlock. */
static void blocked_submitters(const struct explore_case *test)
{
    struct rig rig;
    open_blocking(&rig, test);
    bool stops = sim_choose(3) == 0;
    for (int steps = sim_choose(200); stops && steps > 0; steps--)
        sim_step();
    if (stops)
        rig_stop(&rig);
    rig_join(&rig);
    rig_close(&rig);
    for (int i = 0; !stops && i < rig.job_count; i++)
        CHECK(rig.jobs[i].runs == 1);
}

static void blocked_submitter_faults(const struct explore_case *test)
{
    struct rig rig;
    if (open_blocking(&rig, test))
        rig_destroy(&rig);
}

/* Each burst arrives at about the time when the rings are due to shrink after the previous
 * burst. */
static void shrinking(const struct explore_case *test)
{
    struct rig rig;
    open_with_timeouts(&rig, test, 1 + sim_choose(3));
    for (int burst = 0; burst < 3; burst++) {
        rig_execute(&rig, have_children);
        submit_several(&rig);
        sim_sleep(SHRINK_NS + sim_choose(2) * SIM_TICK);
    }
    rig_settle(&rig);
    struct steal *pool = (struct steal *)rig.pool;
    for (int i = 0; i < pool->lane_count; i++)
        CHECK(!ring_has_grown(&pool->lanes[i]));
    for (int i = 0; i < pool->deque_count; i++)
        CHECK(!ring_has_grown(&pool->deques[i]->ring));
    rig_close(&rig);
}

static const struct subject steal[] = {{"steal", &pool_steal, NULL}, {0}};

static const struct subject mutants[] = {
    {"weak-ring-publish", &pool_steal, WEAK_ONLY},
    {"weak-idle-load", &pool_steal, WEAK_ONLY},
    {"weak-idle-open", &pool_steal, WEAK_ONLY},
    {0},
};

const struct script steal_scripts[] = {
    {"submissions", submissions, steal, NULL, false},
    {"submissions", submissions, mutants, NULL, false},
    {"shutdowns", shutdowns, steal, NULL, false},
    {"blocked-workers", blocked_workers, steal, NULL, false},
    {"starvation", starvation, steal, NULL, false},
    {"cancels", cancels, steal, NULL, false},
    {"faults", faults, steal, NULL, true},
    {"failed-start", failed_start, steal, NULL, true},
    {"capacity", capacity, steal, NULL, false},
    {"blocked-submitters", blocked_submitters, steal, NULL, false},
    {"blocked-submitter-faults", blocked_submitter_faults, steal, NULL, true},
    {"shrinking", shrinking, steal, NULL, false},
    {0},
};
