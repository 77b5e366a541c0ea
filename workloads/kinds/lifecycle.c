/* Creates a new pool for every operation, and times one phase of the pool's life. */
#include "pools/managed.h"
#include "workloads/runtime/gate.h"
#include "workloads/runtime/job.h"
#include "workloads/runtime/recorder.h"

/* This wait is long enough for a worker that has finished its task to park. */
enum { PARKING_NS = 200000 };

enum lifecycle_phase { PHASE_CREATE, PHASE_GROW, PHASE_SHUTDOWN };
static const char *const phases[] = {"create", "grow", "shutdown", NULL};

struct lifecycle {
    enum lifecycle_phase phase;
};

static const struct key keys[] = {
    {"phase", KEY_CHOICE, OWN_FIELD(struct lifecycle, phase), "create", 0, 0, phases,
     "create: until the first task has finished; grow: until every thread runs a task; "
     "shutdown: destroying a grown, idle pool"},
    {0},
};

static const char *unit(const struct workload_params *params)
{
    const struct lifecycle *lifecycle = workload_own(params);
    return lifecycle->phase == PHASE_GROW ? "thread" : "pool";
}

static const char *unsupported(const struct workload_setting *setting)
{
    const struct workload_params *params = &setting->params;
    const struct lifecycle *lifecycle = workload_own(params);
    const struct pool_config *config = &setting->config;
    if (params->producers > 1 && lifecycle->phase != PHASE_GROW)
        return "only phase=grow has a use for several producers";
    bool prestarts = config->prestart && config->core > 0;
    if (prestarts && (config->queue == POOL_QUEUE_HANDOFF || config->capacity < config->max))
        return "prestarted threads may not yet be waiting, so the queue could reject their tasks";
    if (lifecycle->phase == PHASE_CREATE)
        return NULL;
    if (workload_has_tasks(params))
        return "only phase=create times a task, so work, sleep, memory and task would be ignored";
    if (!(setting->design->abilities & POOL_THREADS))
        return "the pool has no threads";
    if (lifecycle->phase == PHASE_SHUTDOWN && workload_thread_per_task(setting))
        return "its threads end with their tasks, so none is left to shut down";
    if (lifecycle->phase == PHASE_GROW && (!(setting->design->abilities & POOL_GROWS) || prestarts))
        return "the pool does not add threads as tasks arrive";
    const struct managed_pool *managed = managed_pool_of(setting->design);
    if (managed && managed->traits.shares_threads)
        return "its threads outlive it, so it has none to shut down";
    if (config->queue != POOL_QUEUE_HANDOFF && config->grow != POOL_THREADS_FIRST &&
        MAX(config->core, 1) < config->max)
        return "tasks would be queued before the pool had max threads; use core=max, "
               "queue=handoff or grow=threads-first";
    return NULL;
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct lifecycle *lifecycle = workload_own(&setting->params);
    return (struct workload_length){
        .unit = lifecycle->phase == PHASE_GROW ? workload_concurrency(setting) : 1};
}

static int64_t time_creation(struct job *job)
{
    job_set_pinned(job, false);
    job_set_metering(job, true);
    int64_t start = timing_now();
    job_create_pool_unpinned(job);
    if (job->pool) {
        /* Run one task, or a pool that starts its threads lazily would look free to create. */
        job_submit_series(job, task_untimed(), job_expect(job, 1), 1);
        job_await(job, true);
    }
    int64_t elapsed = timing_now() - start;
    job_set_metering(job, false);
    job_set_pinned(job, true);
    recorder_add_episode("a typical creation of a pool", start, start + elapsed);
    return elapsed;
}

static int64_t time_growth(struct job *job, bool metered)
{
    job_create_pool(job);
    if (!job->pool)
        return 0;
    int threads = workload_concurrency(&job->setting);
    struct wakeup *full = gate_close(threads);
    int64_t settled = ledger_settled();
    if (metered)
        job_set_metering(job, true);
    int64_t start = job_submit_together(job, gate_task, threads);
    if (ledger_settled() == settled)
        job_await_wakeup(job, full);
    else
        job_fail(
            job, STATUS_UNSUPPORTED,
            "the pool rejects tasks, or runs them on their submitter, before it has %d threads",
            threads);
    int64_t elapsed = timing_now() - start;
    if (metered) {
        job_set_metering(job, false);
        recorder_add_episode("a typical growth of a pool", start, start + elapsed);
    }
    gate_open();
    job_await(job, false);
    return elapsed;
}

static int64_t time_shutdown(struct job *job)
{
    time_growth(job, false);
    timing_wait_until(timing_now() + PARKING_NS, 0);
    job_set_metering(job, true);
    int64_t start = timing_now();
    job_destroy_pool(job);
    int64_t elapsed = timing_now() - start;
    job_set_metering(job, false);
    recorder_add_episode("a typical shutdown", start, start + elapsed);
    return elapsed;
}

static double run(struct job *job, int64_t operations)
{
    const struct lifecycle *lifecycle = job_params(job);
    enum lifecycle_phase phase = lifecycle->phase;
    int64_t unit = length(&job->setting).unit;
    int64_t rejected = ledger_totals().rejected;
    int64_t total_ns = 0;
    job_set_metering(job, false);
    for (int64_t done = 0; done < operations && !job_has_failed(job); done += unit) {
        total_ns += phase == PHASE_CREATE ? time_creation(job)
                    : phase == PHASE_GROW ? time_growth(job, true)
                                          : time_shutdown(job);
        job_destroy_pool(job);
    }
    job_set_metering(job, true);
    if (ledger_totals().rejected != rejected)
        job_fail(job, STATUS_WRONG, "a new pool rejected its first task");
    return (double)total_ns / (double)operations;
}

/* There is no set-up or tear-down, because `run` creates and destroys the pools. */
static void do_nothing(struct job *job)
{
    (void)job;
}

const struct workload workload_lifecycle = {
    .name = "lifecycle",
    .summary = "Creating a pool, growing it, shutting it down",
    .operation = "time per pool, or per thread when growing",
    .traits = {.topic = TOPIC_CREATION},
    .keys = keys,
    .fresh_pool = true,
    .unit_of = unit,
    .unsupported = unsupported,
    .length = length,
    .set_up = do_nothing,
    .run = run,
    .tear_down = do_nothing,
};
