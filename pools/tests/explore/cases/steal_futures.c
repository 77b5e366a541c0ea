/* steal's futures: a waiter that runs the task itself, and batches that are queued at once. */
#include "pools/tests/explore/cases/rig.h"

enum { MOST_CALLS = 5 };

/* The ledger orders nothing, so this flag hands jobs[1].future from one thread to another. */
static atomic_bool is_handed_over;

static void await_handover(void)
{
    while (!atomic_load(&is_handed_over))
        sim_pause();
}

static void open_pool(struct rig *rig, const struct explore_case *test)
{
    int workers = 1 + sim_choose(3);
    rig_init(rig, test, workers, workers);
    rig->config.capacity = sim_choose(4) ? POOL_UNBOUNDED : 40;
    rig->config.hooks = &rig->hooks;
    rig->config.spin_ns = sim_choose(2);
    atomic_init(&is_handed_over, false);
    rig_open(rig);
}

static void check_outcome(struct job *job, struct future *future)
{
    void *value = NULL;
    int status = future_get(future, &value);
    if (status == 0)
        CHECK(value == job && job->runs == 1);
    else
        CHECK(job->rig->flag && (status == -ECANCELED || status == -EINTR));
}

static void await_children(struct job *job)
{
    struct rig *rig = job->rig;
    struct job *children[2];
    for (int i = 0; i < 2; i++)
        children[i] = rig_submit(rig, rig->job_count < 6 && sim_choose(2) ? await_children : NULL);
    if (sim_choose(3) == 0)
        rig_execute(rig, NULL);
    for (int i = 0, first = sim_choose(2); i < 2; i++)
        if (children[i ^ first]->future)
            check_outcome(children[i ^ first], children[i ^ first]->future);
}

static void *invoke_batch(void *arg)
{
    struct rig *rig = arg;
    struct executor_call calls[MOST_CALLS];
    struct future *futures[MOST_CALLS];
    int count = 1 + sim_choose(MOST_CALLS);
    for (int i = 0; i < count; i++)
        calls[i] = (struct executor_call){job_call, job_note(rig_job(rig, NULL), 0)};
    int status = executor_invoke_all(rig->executor, calls, count, futures);
    CHECK(status == 0 || rig->flag);
    for (int i = 0; i < count && status == 0; i++) {
        check_outcome(calls[i].arg, futures[i]);
        future_unref(futures[i]);
    }
    return NULL;
}

static void invoke_in_task(struct job *job)
{
    invoke_batch(job->rig);
}

/* The future is in a lane, behind the task that waits for it. */
static void await_next_job(struct job *job)
{
    await_handover();
    check_outcome(&job[1], job[1].future);
}

/* A task waits for a future of its own pool, which must not deadlock. rig.flag is set while the
 * pool is stopping. */
static void own_futures(const struct explore_case *test)
{
    struct rig rig;
    open_pool(&rig, test);
    if (sim_choose(3) == 0) {
        rig_execute(&rig, await_next_job);
        rig_submit(&rig, NULL);
        atomic_store(&is_handed_over, true);
    }
    rig_submit(&rig, sim_choose(2) ? await_children : invoke_in_task);
    if (sim_choose(2))
        rig_spawn(&rig, invoke_batch);
    if (sim_choose(2))
        invoke_batch(&rig);
    if (sim_choose(2)) {
        rig_join(&rig);
        rig_close(&rig);
        return;
    }
    for (int steps = sim_choose(200); steps > 0; steps--)
        sim_step();
    rig.flag = true;
    rig_stop(&rig);
    rig_destroy(&rig);
}

static void await_cancelled_child(struct job *job)
{
    struct job *child = rig_submit(job->rig, job_await_interrupt);
    atomic_store(&is_handed_over, true);
    CHECK(future_get(child->future, NULL) == -ECANCELED);
    CHECK(!executor_task_interrupted());
}

/* The interrupt that cancels the inner task must not reach the task that was running it. */
static void own_future_cancelled(const struct explore_case *test)
{
    struct rig rig;
    open_pool(&rig, test);
    rig_execute(&rig, await_cancelled_child);
    await_handover();
    if (sim_choose(2))
        sim_await_rest();
    CHECK(future_cancel(rig.jobs[1].future, true));
    rig_close(&rig);
}

static void await_child_then_interrupt(struct job *job)
{
    struct job *child = rig_submit(job->rig, job_await_interrupt);
    atomic_store(&is_handed_over, true);
    if (child->future && future_get(child->future, NULL) != -EINTR)
        job_await_interrupt(job);
}

/* An interrupt for the waiting task must reach it, even if the inner task consumes the flag. */
static void own_future_interrupted(const struct explore_case *test)
{
    struct rig rig;
    open_pool(&rig, test);
    struct job *outer = rig_submit(&rig, await_child_then_interrupt);
    await_handover();
    if (sim_choose(2))
        sim_await_rest();
    if (sim_choose(2)) {
        CHECK(future_cancel(outer->future, true));
        sim_await_rest();
        future_cancel(rig.jobs[1].future, true);
    } else {
        executor_shutdown_now(rig.executor, NULL, NULL);
    }
    rig_destroy(&rig);
}

static const struct subject steal[] = {{"steal", &pool_steal, NULL}, {0}};

const struct script steal_future_scripts[] = {
    {"own-futures", own_futures, steal, NULL, false},
    {"own-future-cancelled", own_future_cancelled, steal, NULL, false},
    {"own-future-interrupted", own_future_interrupted, steal, NULL, false},
    {0},
};
