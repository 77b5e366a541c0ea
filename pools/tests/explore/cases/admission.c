/* Tests reject=block and grow=threads-first. A submitter that is never woken shows as a
 * deadlock. */
#include "pools/sync/parker.h"
#include "pools/tests/explore/cases/rig.h"

static void finish(struct rig *rig)
{
    rig_join(rig);
    rig_close(rig);
}

static void init_blocking(struct rig *rig, const struct explore_case *test, int core, int max)
{
    rig_init(rig, test, core, max);
    rig->config.reject = POOL_BLOCK;
    rig->config.grow = sim_choose(2);
}

static void *submit_accepted(void *rig)
{
    for (int left = 1 + sim_choose(3); left > 0; left--)
        CHECK(rig_execute(rig, sim_choose(4) ? NULL : job_fail)->accepted);
    return NULL;
}

/* Workers time out or fail, down to the last one, while submitters wait for them. */
static void block_timeout(const struct explore_case *test)
{
    struct rig rig;
    init_blocking(&rig, test, sim_choose(2), 1 + sim_choose(2));
    rig.config.keepalive_ns = (int64_t[]){0, SIM_TICK, FOREVER}[sim_choose(3)];
    rig_open(&rig);
    rig_spawn(&rig, submit_accepted);
    rig_spawn(&rig, submit_accepted);
    submit_accepted(&rig);
    finish(&rig);
}

static void *submit_until_refused(void *arg)
{
    struct rig *rig = arg;
    for (int left = 3; left > 0; left--)
        if (!rig_execute(rig, NULL)->accepted)
            CHECK(executor_is_shutdown(rig->executor));
    return NULL;
}

static void race_shutdown(struct rig *rig)
{
    rig->config.keepalive_ns = sim_choose(2) ? SIM_TICK : FOREVER;
    rig_open(rig);
    rig_spawn(rig, rig->config.reject == POOL_BLOCK ? submit_until_refused : rig_submitter);
    rig_spawn(rig, rig_submitter);
    if (sim_choose(2))
        rig_execute(rig, NULL);
    rig_stop(rig);
    finish(rig);
}

static void block_shutdown(const struct explore_case *test)
{
    struct rig rig;
    init_blocking(&rig, test, sim_choose(2), 1 + sim_choose(2));
    race_shutdown(&rig);
}

/* Tasks that sleep with no deadline until release_held, so that sim_await_rest can return. */
struct held {
    struct rig rig;
    atomic_uint open;
    struct job *queued; /* The last job that `fill` left in the queue. */
    struct parker *victim;
    int returned; /* How many submitters have returned. */
};

static void hold(struct job *job)
{
    struct held *held = (struct held *)job->rig;
    while (!atomic_load(&held->open))
        sim_futex_wait(&held->open, 0, FOREVER);
}

static void release_held(struct held *held)
{
    atomic_store(&held->open, 1);
    for (int i = 0; i < held->rig.job_count; i++)
        sim_futex_wake(&held->open);
}

/* Blocks the only worker in a task, and fills the queue. */
static void fill(struct held *held, const struct explore_case *test)
{
    *held = (struct held){0};
    init_blocking(&held->rig, test, 1, 1);
    rig_open(&held->rig);
    rig_execute(&held->rig, hold);
    while (executor_queue_room(held->rig.executor) > 0)
        held->queued = rig_execute(&held->rig, hold);
}

static void *submit_one(void *held)
{
    rig_execute(held, hold);
    ((struct held *)held)->returned++;
    return NULL;
}

/* No task ends in this script, so only the call under test can wake the blocked submitters. */
static void block_wake(const struct explore_case *test)
{
    struct held held;
    fill(&held, test);
    struct rig *rig = &held.rig;
    rig_spawn(rig, submit_one);
    rig_spawn(rig, submit_one);
    if (sim_choose(2))
        sim_await_rest();
    CHECK(held.returned == 0);
    int way = sim_choose(held.queued ? 4 : 3);
    if (way == 0)
        rig_stop(rig);
    else if (way == 1)
        CHECK(executor_set_max(rig->executor, 3) == 0);
    else if (way == 2)
        CHECK(executor_set_core(rig->executor, 3) == 0);
    else
        CHECK(executor_remove(rig->executor, job_run, held.queued));
    sim_await_rest();
    CHECK(held.returned == (way == 3 ? 1 : 2));
    release_held(&held);
    finish(rig);
}

static void *submit_as_victim(void *arg)
{
    struct held *held = arg;
    struct job *job = rig_job(&held->rig, NULL);
    parker_adopt(held->victim);
    int status = pool_execute(held->rig.pool, job_run, job);
    CHECK(status == 0 || (status == -EINTR && !executor_task_interrupted()));
    job->accepted = status == 0;
    held->returned++;
    /* If the interrupt did not end the wait, it must still be pending. */
    CHECK(status != 0 || executor_task_sleep(FOREVER) == -EINTR);
    return NULL;
}

/* A submitter that is interrupted must not swallow the wake-up that the next submitter needs. */
static void block_interrupt(const struct explore_case *test)
{
    struct held held;
    struct parker victim = {0};
    fill(&held, test);
    held.victim = &victim;
    rig_spawn(&held.rig, submit_as_victim);
    rig_spawn(&held.rig, submit_accepted);
    bool room_comes = sim_choose(2);
    if (room_comes)
        release_held(&held);
    parker_interrupt(&victim);
    sim_await_rest();
    CHECK(held.returned == 1);
    release_held(&held);
    finish(&held.rig);
}

static void submit_from_task(struct job *job)
{
    submit_accepted(job->rig);
}

static void block_own_pool(const struct explore_case *test)
{
    struct rig rig;
    init_blocking(&rig, test, sim_choose(2), 1 + sim_choose(2));
    rig_open(&rig);
    for (int i = 0; i < 3; i++)
        CHECK(rig_execute(&rig, submit_from_task)->accepted);
    sim_await_rest();
    for (int i = 0; i < rig.job_count; i++)
        CHECK(rig.jobs[i].runs == 1);
    finish(&rig);
}

/* If no thread can start, a task may stay queued, but no submitter may wait for ever. */
static void block_faults(const struct explore_case *test)
{
    struct rig rig;
    /* Use no core worker with a hand-off queue. It would wait for memory for its node, perhaps for
     * ever. */
    int core = test->flavour.queue == POOL_QUEUE_HANDOFF ? 0 : sim_choose(2);
    init_blocking(&rig, test, core, 1 + sim_choose(2));
    rig.config.keepalive_ns = SIM_TICK;
    if (!rig_open(&rig))
        return;
    rig_spawn(&rig, rig_submitter);
    rig_spawn(&rig, rig_submitter);
    rig_execute(&rig, job_fail);
    rig_submitter(&rig);
    rig_destroy(&rig);
}

static void init_growing(struct rig *rig, const struct explore_case *test, int core, int max)
{
    rig_init(rig, test, core, max);
    rig->config.grow = POOL_THREADS_FIRST;
    rig->config.capacity = 8;
}

/* Blocking tasks arrive while idle workers time out or fail. No task may wait in the queue while
 * the pool is below max. */
static void grow_timeout(const struct explore_case *test)
{
    struct held held = {0};
    struct rig *rig = &held.rig;
    int max = 2 + sim_choose(2);
    init_growing(rig, test, sim_choose(2), max);
    rig->config.keepalive_ns = SIM_TICK;
    rig_open(rig);
    rig_execute(rig, hold);
    rig_execute(rig, sim_choose(2) ? job_fail : NULL);
    sim_sleep(sim_choose(2) * SIM_TICK);
    rig_spawn(rig, submit_one);
    submit_one(&held);
    if (sim_choose(2)) {
        rig_join(rig);
        executor_shutdown(rig->executor);
    }
    sim_await_rest();
    struct executor_counters counters = executor_read_counters(rig->executor);
    if (counters.active != max || counters.queued != 3 - max)
        sim_fail("%d of %d workers are busy, and %d tasks queued", counters.active, max,
                 counters.queued);
    release_held(&held);
    finish(rig);
}

/* Tasks leave the pool by every route. If `outstanding` stayed too high, the pool would start a
 * thread although others are idle. */
static void grow_reuse(const struct explore_case *test)
{
    struct held held = {0};
    struct rig *rig = &held.rig;
    init_growing(rig, test, 1, 2);
    rig->config.capacity = 2;
    rig->config.reject = sim_choose(POOL_BLOCK);
    rig_open(rig);
    rig_execute(rig, hold);
    rig_execute(rig, hold);
    future_cancel(rig_submit(rig, NULL)->future, false);
    CHECK(executor_purge(rig->executor) == 1);
    CHECK(executor_remove(rig->executor, job_run, rig_execute(rig, NULL)));
    for (int i = 0; i < 3; i++)
        rig_execute(rig, NULL);
    release_held(&held);
    sim_await_rest();

    CHECK(executor_set_max(rig->executor, 4) == 0);
    rig_spawn(rig, submit_one);
    submit_one(&held);
    rig_join(rig);
    CHECK(rig->threads_asked == 2);
    finish(rig);
}

static void grow_shutdown(const struct explore_case *test)
{
    struct rig rig;
    init_growing(&rig, test, sim_choose(2), 1 + sim_choose(3));
    race_shutdown(&rig);
}

const struct script admission_scripts[] = {
    {"block-timeout", block_timeout, both_ports, every_queue, false},
    {"block-shutdown", block_shutdown, both_ports, every_queue, false},
    {"block-wake", block_wake, both_ports, every_queue, false},
    {"block-interrupt", block_interrupt, both_ports, every_queue, false},
    {"block-own-pool", block_own_pool, both_ports, every_queue, false},
    {"block-faults", block_faults, both_ports, every_queue, true},
    {"grow-timeout", grow_timeout, both_ports, storing_queues, false},
    {"grow-reuse", grow_reuse, both_ports, storing_queues, false},
    {"grow-shutdown", grow_shutdown, both_ports, storing_queues, false},
    {0},
};
