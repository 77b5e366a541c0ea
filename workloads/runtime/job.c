#include "workloads/runtime/job.h"

#include "pools/managed.h"
#include "workloads/runtime/gate.h"
#include "workloads/runtime/recorder.h"
#include "workloads/runtime/working_set.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    /* A producer spins for the last part of a gap, because a sleep can overshoot by nearly this
     * much. */
    GAP_SPIN_NS = 100000,
    /* The longest gap in a hurried job. Some workers still park in this time, so the JIT compiler
     * sees the parking code too. */
    HURRIED_GAP_NS = 20000,
};

/* Timed runs and warm-ups take their ids from separate ranges. All the ids stay below bit 40,
 * because fanout.c uses the higher bits. */
#define FIRST_TIMED_ID (UINT64_C(1) << 39)
#define FIRST_WARM_UP_ID (UINT64_C(1) << 38)

int64_t job_patience_ns(const struct workload_params *params)
{
    /* Allow for one task from every producer being ahead in the queue. Each of those tasks may be
     * slowed down, or may share a CPU. */
    double task_ns =
        fmax(50 * workload_operation_ns(params), 1.35 * workload_longest_task_ns(params));
    return (int64_t)(2e9 + task_ns * params->producers);
}

void job_fail(struct job *job, enum trial_status status, const char *format, ...)
{
    if (atomic_exchange(&job->failed, true))
        return;
    job->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(job->reason, sizeof job->reason, format, arguments);
    va_end(arguments);
}

void job_stall(struct job *job)
{
    if (!atomic_exchange(&job->failed, true))
        job->stalled = true;
}

bool job_has_failed(struct job *job)
{
    /* Relaxed: callers use the flag only to leave a loop early. */
    return atomic_load_explicit(&job->failed, memory_order_relaxed);
}

void job_reject(struct job *job, uint64_t id)
{
    if (job->on_rejection)
        job->on_rejection(id);
    else
        ledger_reject(id, 0);
}

/* Returns whether each submitted task carries a working set. A fork-join workload does not submit
 * its loop items or tree leaves, so it allocates their working sets itself. */
static bool submits_working_sets(const struct job *job)
{
    return job->setting.params.memory && job->workload->traits.topic != TOPIC_FORK_JOIN;
}

static void release_task(void *context, pool_task_fn task, void *id)
{
    (void)task;
    struct job *job = context;
    if (submits_working_sets(job))
        id = working_set_release(id);
    /* A stalled pool releases its waiting tasks when it is destroyed. Those tasks were stranded, so
     * do not count them as rejected. */
    if (!job_has_failed(job))
        job_reject(job, (uintptr_t)id);
}

void job_set_pinned(const struct job *job, bool pinned)
{
    if (job->host.set_pinned)
        job->host.set_pinned(pinned);
}

void job_create_pool_unpinned(struct job *job)
{
    struct pool_config config = job->setting.config;
    config.release = release_task;
    config.context = job;
    job->pools++;
    if (recorder_is_on)
        recorder_wrap_config(&config);
    int error = pool_create(job->setting.design, &config, &job->pool);
    if (error) {
        job->pool = NULL;
        job_fail(job, STATUS_CRASH, "the pool could not be created: %s",
                 error == -ECANCELED ? "poolbench_create returned NULL" : g_strerror(-error));
        return;
    }
    if (recorder_is_on)
        recorder_wrap_pool(job->pool);
    if (submits_working_sets(job))
        job->pool = working_set_wrap(job->pool, job->setting.params.memory);
}

void job_create_pool(struct job *job)
{
    job_set_pinned(job, false);
    job_create_pool_unpinned(job);
    job_set_pinned(job, true);
}

void job_destroy_pool(struct job *job)
{
    if (job->pool)
        pool_destroy(job->pool);
    job->pool = NULL;
}

static void perform_extras(void *context, uint64_t id)
{
    const struct job *job = context;
    working_set_read();
    if (job->host.run_user_task)
        job->host.run_user_task((job->task_number ? job->task_number(id) : id) % FIRST_TIMED_ID);
}

/* The job for finish_task, which a managed runtime calls with no context. This is set before any
 * task exists. */
static const struct job *managed_job;

static void *own_tally(void)
{
    return ledger_tally();
}

static void ring_for(void *tally)
{
    ledger_ring(tally);
}

static void finish_task(uint64_t id, uint64_t size_id, int64_t start, int64_t finish)
{
    managed_job->on_finish(id, (struct task_times){start, finish, task_class_of(size_id)});
}

/* Tells a managed pool's runtime what its tasks do, and how to count them in the ledger. */
static void configure_managed(const struct job *job)
{
    managed_job = job;
    static const struct managed_ledger ledger = {
        .own_tally = own_tally,
        .ring = ring_for,
        .finish = finish_task,
        .fingerprint_offset = FINGERPRINT_OFFSET,
        .tally_size = sizeof(struct tally),
        .settled = offsetof(struct tally, settled),
        .ring_at = offsetof(struct tally, ring_at),
        .settled_sum = offsetof(struct tally, settled_sum),
        .submitted = offsetof(struct tally, submitted),
        .submitted_sum = offsetof(struct tally, submitted_sum),
        .rejected = offsetof(struct tally, rejected),
        .forfeited = offsetof(struct tally, forfeited),
    };
    const struct workload_params *params = &job->setting.params;
    struct managed_tasks tasks = {
        .work = params->work,
        .sleep = params->sleep,
        .steps_per_ns = job->host.steps_per_us / 1e3,
        .seed = job->host.seed,
        /* This must equal the class seed that task_configure computes. */
        .class_seed = random_at(job->host.seed, UINT64_MAX),
        .depth = params->profile.tree_depth,
    };
    job->managed->configure(&ledger, &tasks);
}

bool job_begin(struct job *job, const struct workload *workload,
               const struct workload_setting *setting, const struct job_host *host)
{
    *job = (struct job){.workload = workload, .setting = *setting, .host = *host};
    const struct workload_params *params = &setting->params;
    job->patience_ns = job_patience_ns(params);
    int submitters = workload_submitters(params);
    /* If there are more clients than producers, the clients share CPUs and must not spin. */
    job->host.producers_alone &= submitters == params->producers;
    ledger_open(submitters, setting->workers, workload->traits.times_tasks,
                workload_mix(params)->class_count);
    task_configure(&params->work, &params->sleep, host->steps_per_us, host->seed);
    task_add(params->memory || host->run_user_task ? perform_extras : NULL, job);
    job->managed = managed_pool_of(setting->design);
    if (job->managed)
        configure_managed(job);
    job->producers =
        producers_new(submitters, host->start_producer, job_spin_ns(job, LONGEST_SPIN_NS));
    if (!job->producers) {
        job_fail(job, STATUS_CRASH, "could not start %d producer threads", submitters);
        return false;
    }
    if (host->before_pool)
        host->before_pool(host->context);
    workload->set_up(job);
    return !job_has_failed(job);
}

bool job_renew(struct job *job, void (*between)(void))
{
    job->workload->tear_down(job);
    between();
    job->pools = 0;
    job->workload->set_up(job);
    return !job_has_failed(job);
}

bool job_run(struct job *job, int64_t operations, bool warm_up, struct job_result *result)
{
    job->warming_up = warm_up;
    job->run_seed = random_at(job->host.seed, 2 * job->timed_runs + warm_up);
    job->operations = operations;
    job->first_id =
        warm_up ? FIRST_WARM_UP_ID + job->expected : FIRST_TIMED_ID + (job->timed_runs++ << 32);
    job->expected_before = job->expected;
    /* The ideal queue cannot model subtasks, because a parent's service time includes its wait for
     * them. */
    bool logged =
        job->workload->has_ideal_queue && !warm_up && !job->setting.params.profile.subtasks;
    ledger_reset_timings(logged ? operations : 0, job->setting.params.profile.deadline_ns);
    struct ledger_totals before = ledger_totals();
    job->waited_ns = 0;
    job_set_metering(job, true);
    if (recorder_is_on)
        recorder_begin_run(warm_up);
    result->real_time_ns = job->workload->run(job, operations);
    if (recorder_is_on)
        recorder_end_run();
    job_set_metering(job, false);
    if (working_sets_ran_out())
        job_fail(job, STATUS_UNSUPPORTED,
                 "the working sets of its waiting tasks passed the limit of %d MiB; lower memory, "
                 "or let fewer tasks wait",
                 ALL_WORKING_SETS_MIB);
    if (job_has_failed(job))
        return false;
    struct ledger_totals after = ledger_totals();
    bool caller_takes_part =
        job->workload->caller_takes_part || (job->setting.design->abilities & POOL_FORK_JOIN_ONLY);
    result->operations = job->operations;
    result->waited_ns = job->waited_ns;
    result->tasks = (struct ledger_totals){
        .submitted = after.submitted - before.submitted,
        .completed = after.completed - before.completed,
        .rejected = after.rejected - before.rejected,
        .caller_ran = caller_takes_part ? 0 : after.caller_ran - before.caller_ran,
    };
    return true;
}

static void check_ledger(struct job *job)
{
    struct ledger_totals totals = ledger_totals();
    int64_t missing = totals.submitted - totals.completed - totals.rejected;
    /* job_stall recorded no reason. Clear the flag, so that job_fail below can record the real
     * cause. */
    if (job->stalled)
        atomic_store(&job->failed, false);
    if (missing > 0)
        job_fail(job, STATUS_WRONG,
                 "%" PRId64 " of %" PRId64 " tasks were stranded or lost: the pool accepted them "
                 "and never ran them",
                 missing, totals.submitted);
    else if (missing < 0)
        job_fail(job, STATUS_WRONG,
                 "%" PRId64 " tasks were submitted, but %" PRId64 " ran and %" PRId64
                 " were rejected: some ran twice, or ran after being rejected",
                 totals.submitted, totals.completed, totals.rejected);
    else if (!totals.checksums_agree)
        job_fail(job, STATUS_WRONG,
                 "the count of tasks is right but their checksum is not: some ran twice or with "
                 "the wrong argument, and others never ran");
    else if (job->stalled)
        job_fail(job, STATUS_HANG,
                 "the pool finished no task for %.1f s although some were waiting, and ran them "
                 "only later",
                 (double)job->patience_ns / 1e9);
}

enum trial_status job_end(struct job *job)
{
    if (job->producers) {
        job->workload->tear_down(job);
        producers_free(job->producers);
        check_ledger(job);
    }
    working_sets_free();
    ledger_close();
    return job->status;
}

uint64_t job_expect(struct job *job, int64_t count)
{
    uint64_t first = job->first_id + (uint64_t)(job->expected - job->expected_before);
    job->expected += count;
    return first;
}

/* This function is not inlined, so that the compiler sees a plain loop and aligns it.
 * workloads/CMakeLists.txt sets the alignment. */
__attribute__((noinline)) static void execute_series(struct job *job, pool_task_fn task,
                                                     uint64_t id, uint64_t end, uint64_t stride)
{
    struct pool *pool = job->pool;
    for (; id != end; id += stride)
        if (__builtin_expect(pool_execute(pool, task, (void *)(uintptr_t)id) != 0, 0))
            job_reject(job, id);
}

uint64_t job_submit_series(struct job *job, pool_task_fn task, uint64_t first, int64_t count)
{
    /* Update the ledger outside the loop, since the loop's cost is added to every pool's time. */
    uint64_t stride = (uint64_t)job->setting.params.producers;
    uint64_t end = first + stride * (uint64_t)count;
    ledger_submit_series(first, stride, count);
    if (job->managed && task != gate_task)
        job->managed->submit(job->pool, (struct managed_series){first, stride, count});
    else
        execute_series(job, task, first, end, stride);
    return end;
}

struct submission {
    struct job *job;
    pool_task_fn task;
    uint64_t first_id;
    int64_t count;
};

static void submit_share(void *context, int producer, int64_t start)
{
    (void)start;
    const struct submission *all = context;
    job_submit_series(all->job, all->task, all->first_id + producer,
                      producers_share(all->count, all->job->setting.params.producers, producer));
}

int64_t job_submit_together(struct job *job, pool_task_fn task, int64_t count)
{
    struct submission all = {job, task, job_expect(job, count), count};
    return producers_run(job->producers, submit_share, &all);
}

int64_t job_spin_ns(const struct job *job, int64_t ns)
{
    return job->host.producers_alone ? ns : 0;
}

bool job_await(struct job *job, bool promptly)
{
    int64_t spin_ns = promptly ? job_spin_ns(job, LONGEST_SPIN_NS) : 0;
    while (!job_has_failed(job) && ledger_settled() < job->expected)
        if (!ledger_await_progress(job->expected, spin_ns, job->patience_ns))
            job_stall(job);
    return !job_has_failed(job);
}

int64_t job_await_wakeup(struct job *job, struct wakeup *wakeup)
{
    /* Most waits end within this time. They then avoid ledger_settled, which reads every thread's
     * tally. */
    enum { USUAL_WAIT_NS = 100000000 };
    int64_t heard = wakeup_wait(wakeup, job_spin_ns(job, LONGEST_SPIN_NS), USUAL_WAIT_NS);
    /* A long wait is not a stall as long as the pool keeps finishing other tasks. */
    while (!heard && !job_has_failed(job)) {
        int64_t before = ledger_settled();
        heard = wakeup_wait(wakeup, 0, job->patience_ns);
        if (!heard && ledger_settled() == before)
            job_stall(job);
    }
    return heard;
}

double job_gap_ns(const struct job *job, double gap_ns)
{
    return job->hurried ? fmin(gap_ns, HURRIED_GAP_NS) : gap_ns;
}

void job_rest(const struct job *job, int64_t gap_ns)
{
    if (gap_ns > 0)
        timing_wait_until(timing_now() + (int64_t)job_gap_ns(job, (double)gap_ns),
                          job_spin_ns(job, GAP_SPIN_NS));
}

void job_set_metering(struct job *job, bool on)
{
    job->waited_ns +=
        on ? -producers_waited_ns(job->producers) : producers_waited_ns(job->producers);
    if (job->host.set_metering && !job->warming_up)
        job->host.set_metering(job->host.context, on);
}

static double per_operation(struct job *job, double total_ns, int64_t operations)
{
    job->operations = operations;
    return operations > 0 ? total_ns / (double)operations : 0;
}

double job_per_completed(struct job *job, int64_t elapsed_ns, struct ledger_totals before)
{
    if (job_has_failed(job))
        return 0;
    return per_operation(job, (double)elapsed_ns, ledger_totals().completed - before.completed);
}

double job_run_for_latency(struct job *job, int64_t tasks, producers_body_fn submit)
{
    job->expected += tasks * (1 + job->setting.params.profile.subtasks);
    int64_t start = producers_run(job->producers, submit, job), submitted = timing_now();
    if (!job_await(job, false))
        return 0;
    if (!job->warming_up) {
        /* Goodput is the tasks on time divided by span_ns. A paced run's span ends at the last
         * scheduled arrival, which is the same for every pool, so more tasks on time always mean a
         * higher goodput. An unpaced run's span ends when its clients have their last answer. */
        struct punctuality run = ledger_punctuality();
        job->goodput.due += tasks - job->untimed;
        job->goodput.on_time += run.on_time;
        job->goodput.span_ns += (job->workload->traits.paced ? run.last_due : submitted) - start;
    }
    struct histogram *latency = ledger_timings(TIMING_LATENCY);
    int64_t count = histogram_count(latency);
    double total_ns = count ? histogram_mean(latency) * (double)count : 0;
    histogram_free(latency);
    return per_operation(job, total_ns, count);
}
