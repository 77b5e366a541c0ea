/* Measures the memory of a queued task: blocks every thread, fills the queue, and sees how much the
 * process has grown. */
#include "results/model/metrics.h"
#include "workloads/runtime/gate.h"
#include "workloads/runtime/job.h"

#include <malloc.h>
#include <math.h>
#include <string.h>
#include <sys/prctl.h>

struct queued {
    int tasks;
};

static const struct key keys[] = {
    {"tasks", KEY_COUNT, OWN_FIELD(struct queued, tasks), "100000", 1000, 1e7, NULL,
     "How many wait at once"},
    {0},
};

/* The measured memory of one queued task. Only producer 0 accesses this variable. */
static double task_bytes;

static const char *unsupported(const struct workload_setting *setting)
{
    const struct queued *queued = workload_own(&setting->params);
    if (workload_has_tasks(&setting->params))
        return "its tasks only wait, so work, sleep, memory and task would be ignored";
    if (setting->design->abilities & POOL_FOREIGN)
        return "the size of a garbage-collected heap does not show what a task takes";
    if (!(setting->design->abilities & POOL_THREADS) || workload_thread_per_task(setting) ||
        setting->config.queue == POOL_QUEUE_HANDOFF)
        return "the pool has no queue";
    if (setting->config.capacity < queued->tasks)
        return "its queue cannot hold that many; lower tasks, or raise its capacity";
    return NULL;
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct queued *queued = workload_own(&setting->params);
    return (struct workload_length){.unit = queued->tasks};
}

/* Returns the process's anonymous resident memory, or NAN if smaps_rollup is missing. That file
 * counts pages exactly, whereas statm only estimates them. */
static double resident_bytes(void)
{
    static const char label[] = "\nAnonymous:";
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/self/smaps_rollup", &text, NULL, NULL);
    const char *line = text ? strstr(text, label) : NULL;
    return line ? g_ascii_strtod(line + strlen(label), NULL) * 1024 : NAN;
}

static void hold_threads(struct job *job)
{
    /* The queue will not overflow, so count the threads as if it were unbounded. */
    struct workload_setting unbounded = job->setting;
    unbounded.config.capacity = POOL_UNBOUNDED;
    int threads = workload_concurrency(&unbounded);
    struct wakeup *full = gate_close(threads);
    job_submit_together(job, gate_task, threads);
    job_await_wakeup(job, full);
}

static int64_t fill_queue(struct job *job)
{
    const struct queued *queued = job_params(job);
    int64_t settled = ledger_settled();
    int64_t start = job_submit_together(job, task_untimed(), queued->tasks);
    int64_t elapsed = timing_now() - start;
    if (ledger_settled() != settled)
        job_fail(job, STATUS_UNSUPPORTED,
                 "with every thread held, the pool rejected or ran some of %d tasks; lower tasks",
                 queued->tasks);
    return elapsed;
}

static void drain(struct job *job)
{
    gate_open();
    job_await(job, false);
}

/* Measures the memory the first time that the queue is filled, because later fills reuse that
 * memory. */
static void set_up(struct job *job)
{
    const struct queued *queued = job_params(job);
    /* Turn off huge pages, which would grow memory in 2 MiB steps. */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    job_create_pool(job);
    if (!job->pool)
        return;
    hold_threads(job);
    malloc_trim(0);
    double before = resident_bytes();
    fill_queue(job);
    double growth = resident_bytes() - before;
    drain(job);
    task_bytes = fmax(growth, 0) / queued->tasks;
    if (isnan(growth))
        job_fail(job, STATUS_UNSUPPORTED, "this kernel has no /proc/self/smaps_rollup");
}

static double run(struct job *job, int64_t tasks)
{
    const struct queued *queued = job_params(job);
    int64_t total_ns = 0;
    for (int64_t done = 0; done < tasks && !job_has_failed(job); done += queued->tasks) {
        hold_threads(job);
        total_ns += fill_queue(job);
        drain(job);
    }
    return (double)total_ns / (double)tasks;
}

static void report(const struct job *job, struct facts *figures)
{
    (void)job;
    facts_put_number(figures, METRIC_QUEUED_TASK_BYTES, task_bytes);
}

const struct workload workload_queued = {
    .name = "queued",
    .summary = "The memory that each waiting task takes",
    .operation = "time to submit a task while every thread is busy",
    .traits = {.topic = TOPIC_MEMORY, .headline = METRIC_QUEUED_TASK_BYTES},
    .keys = keys,
    .unsupported = unsupported,
    .length = length,
    .set_up = set_up,
    .run = run,
    .tear_down = job_destroy_pool,
    .report = report,
};
