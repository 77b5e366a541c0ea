/* Races between completing, cancelling and waiting. */
#include "pools/tests/explore/cases/rig.h"

#define STRAY_INTERRUPT "the interrupt of a cancel hit the next task"

enum { CALLS = 3 };

/* A future ends once, so whatever a waiter is told must match the state from then on. */
static void check_outcome(struct job *job, int status, void *value)
{
    int own_failure = (int)(job - job->rig->jobs);
    CHECK(future_is_done(job->future));
    CHECK(future_is_cancelled(job->future) == (status == -ECANCELED));
    if (status == -ECANCELED)
        return;
    CHECK(job->runs == 1);
    if (job->body == job_fail)
        CHECK(status == EXECUTOR_TASK_FAILED && executor_last_failure().code == own_failure);
    else
        CHECK(status == 0 && value == job);
}

static void get_and_check(struct job *job)
{
    void *value = NULL;
    int status = future_get(job->future, &value);
    check_outcome(job, status, value);
}

static void *wait_untimed(void *rig)
{
    get_and_check(&((struct rig *)rig)->jobs[0]);
    return NULL;
}

static void *wait_timed(void *rig)
{
    struct job *job = &((struct rig *)rig)->jobs[0];
    void *value = NULL;
    int64_t start = sim_now();
    int status = future_get_within(job->future, SIM_TICK, &value);
    if (status == -ETIMEDOUT)
        CHECK(sim_now() - start >= SIM_TICK);
    else
        check_outcome(job, status, value);
    return NULL;
}

static void *cancel_first(void *arg)
{
    struct rig *rig = arg;
    if (sim_choose(2))
        sim_sleep(SIM_TICK);
    if (future_cancel(rig->jobs[0].future, sim_choose(2))) {
        CHECK(!rig->flag);
        rig->flag = true;
    }
    CHECK(future_is_done(rig->jobs[0].future));
    return NULL;
}

static void take_a_tick(struct job *job)
{
    (void)job;
    executor_task_sleep(SIM_TICK);
}

static struct job *any_job(struct rig *rig,
                           struct job *(*make)(struct rig *, void (*)(struct job *)))
{
    void (*const bodies[])(struct job *) = {NULL, job_fail, take_a_tick};
    return make(rig, bodies[sim_choose(G_N_ELEMENTS(bodies))]);
}

static void cancel_completion(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, sim_choose(2), 1);
    rig_open(&rig);
    struct job *job = any_job(&rig, rig_submit);
    for (int waiters = 1 + sim_choose(3); waiters > 0; waiters--)
        rig_spawn(&rig, sim_choose(2) ? wait_timed : wait_untimed);
    if (sim_choose(2))
        rig_spawn(&rig, cancel_first);
    cancel_first(&rig);
    rig_join(&rig);
    CHECK(future_is_cancelled(job->future) == rig.flag);
    get_and_check(job);
    rig_close(&rig);
}

static void expect_no_interrupt(struct job *job)
{
    (void)job;
    if (executor_task_sleep(SIM_TICK) == -EINTR)
        sim_fail(STRAY_INTERRUPT);
}

static void *cancel_with_interrupt(void *rig)
{
    future_cancel(((struct rig *)rig)->jobs[0].future, true);
    return NULL;
}

static void cancel_next_task(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 1, 1);
    rig_open(&rig);
    rig_submit(&rig, NULL);
    rig_spawn(&rig, cancel_with_interrupt);
    rig_execute(&rig, expect_no_interrupt);
    rig_close(&rig);
}

/* The worker may exit, and its parker may be freed, while a cancel is about to interrupt it. */
static void cancel_exit(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 0, 2);
    rig.config.keepalive_ns = 0;
    rig_open(&rig);
    rig_submit(&rig, NULL);
    rig_spawn(&rig, cancel_with_interrupt);
    rig_submitter(&rig);
    if (sim_choose(2))
        rig_destroy(&rig);
    else
        rig_close(&rig);
}

static void *take_back(void *arg)
{
    struct rig *rig = arg;
    struct job *job = &rig->jobs[sim_choose(2)];
    if (!job->future)
        return NULL;
    if (sim_choose(2)) {
        future_cancel(job->future, false);
        executor_purge(rig->executor);
    } else if (executor_remove_future(rig->executor, job->future)) {
        CHECK(job->runs == 0 && job->releases == 1);
    }
    return NULL;
}

static void remove_purge(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, sim_choose(2), 2);
    rig_open(&rig);
    rig_submit(&rig, NULL);
    rig_submit(&rig, NULL);
    rig_spawn(&rig, take_back);
    rig_submitter(&rig);
    if (sim_choose(2))
        rig_stop(&rig);
    rig_close(&rig);
}

static void *wait_for_last(void *arg)
{
    struct job *job = &((struct rig *)arg)->jobs[1];
    int status = future_get(job->future, NULL);
    CHECK(status == 0 ? job->runs == 1 : status == -ECANCELED && job->releases == 1);
    CHECK(future_is_done(job->future) && !future_is_cancelled(job->future));
    return NULL;
}

/* A discard, a removal or a drain must wake the future's waiters. Otherwise the script
 * deadlocks. */
static void given_up(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 1, 1);
    rig.config.reject = sim_choose(2) ? POOL_DISCARD : POOL_DISCARD_OLDEST;
    rig_open(&rig);
    rig_execute(&rig, take_a_tick);
    struct job *job = rig_submit(&rig, NULL);
    for (int waiters = 1 + sim_choose(2); waiters > 0; waiters--)
        rig_spawn(&rig, wait_for_last);
    int way = sim_choose(3);
    if (way == 0)
        rig_submitter(&rig);
    else if (way == 1)
        executor_remove_future(rig.executor, job->future);
    else
        executor_shutdown_now(rig.executor, NULL, NULL);
    rig_join(&rig);
    rig_close(&rig);
}

/* A batch runs or releases every call, whatever it returns. */
static void open_with_calls(struct rig *rig, const struct explore_case *test,
                            struct executor_call *calls)
{
    rig_init(rig, test, 1 + sim_choose(2), 2);
    rig->config.reject = sim_choose(2) ? POOL_ABORT : POOL_CALLER_RUNS;
    rig_open(rig);
    for (int i = 0; i < CALLS; i++)
        calls[i] = (struct executor_call){job_call, job_note(any_job(rig, rig_job), 0)};
}

static void invoke_all(const struct explore_case *test)
{
    struct rig rig;
    struct executor_call calls[CALLS];
    struct future *futures[CALLS];
    open_with_calls(&rig, test, calls);
    bool timed = sim_choose(2);
    int status = timed ? executor_invoke_all_within(rig.executor, calls, CALLS, SIM_TICK, futures)
                       : executor_invoke_all(rig.executor, calls, CALLS, futures);
    CHECK(status == 0 || (status == -ETIMEDOUT && timed) ||
          (status == -EAGAIN && rig.config.reject == POOL_ABORT));
    for (int i = 0; i < CALLS; i++) {
        rig.jobs[i].future = futures[i];
        CHECK((futures[i] == NULL) == (status == -EAGAIN));
        if (!futures[i])
            continue;
        CHECK(future_is_done(futures[i]) && (status != 0 || !future_is_cancelled(futures[i])));
        get_and_check(&rig.jobs[i]);
    }
    rig_close(&rig);
}

static void invoke_any(const struct explore_case *test)
{
    struct rig rig;
    struct executor_call calls[CALLS];
    void *value = NULL;
    open_with_calls(&rig, test, calls);
    bool timed = sim_choose(2);
    int status = timed ? executor_invoke_any_within(rig.executor, calls, CALLS, SIM_TICK, &value)
                       : executor_invoke_any(rig.executor, calls, CALLS, &value);
    struct job *winner = value;
    if (status == 0)
        CHECK(winner && winner->runs == 1 && winner->body != job_fail);
    else if (status == EXECUTOR_TASK_FAILED)
        for (int i = 0; i < CALLS; i++)
            CHECK(rig.jobs[i].runs == 1 && rig.jobs[i].body == job_fail);
    else
        CHECK((status == -ETIMEDOUT && timed) ||
              (status == -EAGAIN && rig.config.reject == POOL_ABORT));
    rig_close(&rig);
}

static void *disturb(void *rig)
{
    rig_submitter(rig);
    if (sim_choose(2))
        rig_stop(rig);
    return NULL;
}

/* A policy or a shutdown gives up some of a batch's calls. */
static void invoke_given_up(const struct explore_case *test)
{
    struct rig rig;
    struct executor_call calls[CALLS];
    struct future *futures[CALLS] = {0};
    open_with_calls(&rig, test, calls);
    executor_set_policy(rig.executor, sim_choose(2) ? POOL_DISCARD : POOL_DISCARD_OLDEST);
    rig_spawn(&rig, disturb);
    bool all = sim_choose(2);
    int status = all ? executor_invoke_all(rig.executor, calls, CALLS, futures)
                     : executor_invoke_any(rig.executor, calls, CALLS, NULL);
    int released = 0, succeeded = 0;
    for (int i = 0; i < CALLS; i++) {
        released += rig.jobs[i].releases;
        succeeded += rig.jobs[i].runs && rig.jobs[i].body != job_fail;
        future_unref(futures[i]);
    }
    if (all)
        CHECK(status == (released ? -ECANCELED : 0));
    else
        CHECK(status == (succeeded ? 0 : released ? -ECANCELED : EXECUTOR_TASK_FAILED));
    rig_close(&rig);
}

static void *flood_queue(void *arg)
{
    struct rig *rig = arg;
    while (executor_queue_size(rig->executor) == 0)
        sim_sleep(SIM_TICK);
    rig_execute(rig, NULL);
    return NULL;
}

/* The first call ends only by an interrupt, so dropping the second call must cancel the batch. */
static void invoke_all_blocked(const struct explore_case *test)
{
    struct rig rig;
    rig_init(&rig, test, 1, 1);
    rig.config.capacity = 1;
    rig.config.reject = POOL_DISCARD_OLDEST;
    rig_open(&rig);
    struct executor_call calls[] = {{job_call, job_note(rig_job(&rig, job_await_interrupt), 0)},
                                    {job_call, job_note(rig_job(&rig, NULL), 0)}};
    struct future *futures[2];
    rig_spawn(&rig, flood_queue);
    CHECK(executor_invoke_all(rig.executor, calls, 2, futures) == -ECANCELED && !futures[0]);
    rig_close(&rig);
}

static const struct subject only_jdk6_strays[] = {
    {"jdk6", &pool_jdk6, STRAY_INTERRUPT},
    {"jdk8", &pool_jdk8, NULL},
    {0},
};

const struct script future_scripts[] = {
    {"cancel-completion", cancel_completion, both_ports, every_queue, false},
    {"cancel-next-task", cancel_next_task, only_jdk6_strays, storing_queues, false},
    {"cancel-exit", cancel_exit, both_ports, every_queue, false},
    {"remove-purge", remove_purge, both_ports, storing_queues, false},
    {"given-up", given_up, both_ports, storing_queues, false},
    {"invoke-given-up", invoke_given_up, both_ports, storing_queues, false},
    {"invoke-all-blocked", invoke_all_blocked, both_ports, storing_queues, false},
    {"invoke-all", invoke_all, both_ports, every_queue, false},
    {"invoke-any", invoke_any, both_ports, every_queue, false},
    {0},
};
