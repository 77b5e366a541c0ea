/* Calls destroy on a pool in each of these states:
 * - The workers are blocked, and tasks are queued.
 * - The workers are asleep.
 * - The pool was only just created.
 * - A task is submitting more tasks.
 * - A worker has finished a task and is about to sleep. */
#include "harness/check/blockers.h"
#include "harness/check/conclusion.h"
#include "harness/check/jitter.h"
#include "harness/check/probe.h"
#include "harness/check/watchdog.h"
#include "harness/trial/threads.h"
#include "workloads/tasks/random.h"

#include <inttypes.h>
#include <sched.h>

enum {
    SHORT_QUEUE = 100,
    LONG_QUEUE = 20000,
    LATE_PARENTS = 4,
    MOST_BRIEF_POOLS = 1500,
    MOST_BRIEF_TASKS = 8,
    /* The probe stops creating short-lived pools when it reaches either cap. The cap on elapsed
     * time is the higher one, so that a busy machine still tries about as many pools. */
    CPU_CAP_NS = 200000000,
    TIME_CAP_NS = 1000000000,
    LONGEST_PAUSE_NS = 200000,
    MEETING_TIMEOUT_NS = 300000,
    /* Both times count from a start that the task and its submitter share. The task ends at a
     * random time up to LATEST_END_NS, so it may end just before or just after the call of
     * destroy. */
    DESTROY_AT_NS = 2000,
    LATEST_END_NS = 2500,
    THREAD_POLL_US = 2000,
};

static void destroy_and_count(struct batch *batch)
{
    probe_destroy(batch->pool);
    int64_t left = batch_unsettled(batch);
    if (left > 0)
        conclusion_fail("destroy returned with %" PRId64 " of %" PRId64
                        " accepted tasks not finished",
                        left, batch_accepted(batch));
}

static struct batch *pool_with_queue(const struct probe *probe, int tasks)
{
    conclusion_set_stage("with tasks queued");
    struct blockers_plan plan = {.quorum = 1, .total = tasks};
    return blockers_gather_or_skip(probe_create(probe), plan)->batch;
}

static struct pool *pool_at_rest(const struct probe *probe)
{
    conclusion_set_stage("with idle workers");
    struct pool *pool = probe_create(probe);
    batch_run(pool, SHORT_QUEUE);
    watchdog_await_rest();
    return pool;
}

/* A task that submits more tasks while destroy is running. The pool may reject these children, but
 * must run any that it accepts. */
static void submit_during_destroy(struct batch *batch, int children)
{
    if (children == 0 || batch_on_submitter())
        return;
    event_count_add(batch->context);
    watchdog_await_rest(); /* Let destroy get as far as it can while this task runs. */
    for (int i = 0; i < children; i++)
        batch_offer(batch, 0);
}

/* In a pool that deals tasks to its workers in turn, `earlier_tasks` decides which worker gets the
 * task that submits children. */
static struct batch *pool_with_late_children(const struct probe *probe, int earlier_tasks)
{
    conclusion_set_stage("with a task that submits during destroy");
    struct batch *batch =
        batch_new(probe_create(probe), submit_during_destroy, g_new(struct event_count, 1));
    event_count_init(batch->context);
    for (int i = 0; i < earlier_tasks; i++)
        batch_submit(batch, 0);
    batch_await(batch);
    batch_submit(batch, 2 * probe->config.max);
    while (event_count_read(batch->context) == 0 && batch_unsettled(batch) > 0)
        sched_yield();
    return batch;
}

static struct batch *pool_just_created(const struct probe *probe, uint64_t bits)
{
    conclusion_set_stage("just after create");
    struct batch *batch = batch_new(probe_create(probe), NULL, NULL);
    for (uint64_t tasks = bits % 2 ? 0 : bits / 2 % MOST_BRIEF_TASKS; tasks > 0; tasks--)
        batch_offer(batch, 0);
    jitter_spin_until(timing_now() + jitter_draw_ns(bits, 20, LONGEST_PAUSE_NS));
    return batch;
}

/* A pool that sets its stop flag without the lock has a race: a worker can miss the flag in the
 * nanoseconds between checking it and sleeping. To hit that window, a task and its submitter run on
 * different CPUs and time their steps from a shared start. This struct holds their shared state,
 * and is never freed. */
struct meeting {
    int submitter_cpu;
    int worker_cpu; /* The task sets worker_cpu before it increments `arrived`. */
    struct event_count arrived;
    /* The start time is 0 until the submitter sets it. Relaxed order is enough, because it
     * publishes no other data. */
    _Atomic int64_t start;
};

static void meet_and_end(struct batch *batch, int end_ns)
{
    struct meeting *meeting = batch->context;
    jitter_leave_cpu(meeting->submitter_cpu);
    meeting->worker_cpu = sched_getcpu();
    event_count_add(&meeting->arrived);
    int64_t start = 0;
    for (int64_t until = timing_now() + MEETING_TIMEOUT_NS; !start && timing_now() < until;)
        start = atomic_load_explicit(&meeting->start, memory_order_relaxed);
    jitter_spin_until(start + end_ns);
}

static struct batch *pool_ending_a_task(const struct probe *probe, uint64_t bits)
{
    conclusion_set_stage("just as a task ended");
    struct meeting *meeting = g_new0(struct meeting, 1);
    event_count_init(&meeting->arrived);
    struct batch *batch = batch_new(probe_create(probe), meet_and_end, meeting);
    meeting->submitter_cpu = sched_getcpu();
    batch_submit(batch, (int)(bits % LATEST_END_NS));
    event_count_await(&meeting->arrived, 1);
    jitter_leave_cpu(meeting->worker_cpu);
    int64_t start = timing_now();
    atomic_store_explicit(&meeting->start, start, memory_order_relaxed);
    jitter_spin_until(start + DESTROY_AT_NS);
    return batch;
}

static int64_t probe_destruction(const struct probe *probe)
{
    destroy_and_count(pool_with_queue(probe, probe->config.max + SHORT_QUEUE));
    if (probe->design->abilities & POOL_ONE_PER_PROCESS)
        return 1;
    destroy_and_count(pool_with_queue(probe, LONG_QUEUE));
    probe_destroy(pool_at_rest(probe));
    int pools = 3;
    bool tasks_may_submit = !(probe->design->abilities & POOL_ONE_SUBMITTER);
    for (int i = 0; tasks_may_submit && i < MIN(probe->config.max, LATE_PARENTS); i++, pools++)
        destroy_and_count(pool_with_late_children(probe, i));
    const int64_t stop_at = timing_now() + TIME_CAP_NS;
    const int64_t stop_at_cpu = watchdog_cpu_ns() + CPU_CAP_NS;
    for (int i = 0; i < MOST_BRIEF_POOLS; i++, pools++) {
        if (timing_now() > stop_at || watchdog_cpu_ns() > stop_at_cpu)
            break;
        uint64_t bits = random_at(probe->seed, i);
        destroy_and_count(i % 4 == 0 ? pool_just_created(probe, bits)
                                     : pool_ending_a_task(probe, bits));
    }
    return pools;
}

/* A detached thread may still be exiting when destroy returns. So keep waiting, and let the
 * watchdog report the leak if the threads stall instead of exiting. */
static void destroy_and_await_threads(struct pool *pool, int threads_before)
{
    probe_destroy(pool);
    for (int left; (left = threads_counts().live - threads_before) > 0; g_usleep(THREAD_POLL_US))
        conclusion_set_symptom("destroy left %d thread%s behind", left, left == 1 ? "" : "s");
    conclusion_clear_symptom();
}

static int64_t probe_thread_leak(const struct probe *probe)
{
    /* Threads that a plug-in starts as it loads belong to no pool. */
    const int before = threads_counts().live;
    destroy_and_await_threads(pool_at_rest(probe), before);
    destroy_and_await_threads(pool_with_queue(probe, SHORT_QUEUE)->pool, before);
    destroy_and_await_threads(pool_just_created(probe, probe->seed)->pool, before);
    return 0;
}

const struct property property_destroy = {
    .name = "destroy",
    .summary = "Destroy runs what is queued, and returns",
    .held = "calls of destroy ran what was queued and returned",
    .sizes = {1, 4},
    .needs = POOL_THREADS,
    .probe = probe_destruction,
};

const struct property property_thread_leak = {
    .name = "thread-leak",
    .summary = "Destroy leaves no thread behind",
    .held = "destroy left no thread behind",
    .sizes = {4},
    .needs = POOL_THREADS,
    .barred_by = POOL_ONE_PER_PROCESS,
    .probe = probe_thread_leak,
};
