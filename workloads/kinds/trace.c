/* Recorded traffic, replayed once and whole. A task's id is its row. As in open, latency counts
 * from the intended arrival. */
#include "results/base/error.h"
#include "results/base/units.h"
#include "workloads/runtime/job.h"
#include "workloads/tasks/task.h"

#include <errno.h>

/* The warm-up is empty tasks, since even the first rows may be minutes long or apart. */
enum { WARM_UP_TASKS = 1000, WARM_UP_GAP_NS = 20000 };

#define LONGEST_REPLAY_NS (24 * 3600e9)

static const struct key keys[] = {
    {"file", KEY_TEXT, WORKLOAD_FIELD(file), NULL, 1, 4095, NULL,
     "A CSV with the columns arrival, work and sleep, or JMeter's results"},
    {"speed", KEY_FACTOR, WORKLOAD_FIELD(speed), "1", 1e-6, 1e9, NULL,
     "Tasks arrive this many times as fast, and last as long as they did"},
    {"stretch", KEY_FACTOR, WORKLOAD_FIELD(stretch), "1", 1e-9, 1e6, NULL,
     "The file's tasks last this many times as long"},
    {0},
};

/* Set before any task exists. */
static const struct trace_task *rows;
static double speed, stretch;
/* When the replay began. Relaxed, for the reason given in open.c. */
static _Atomic int64_t epoch;

/* Adding the row keeps rows of the same moment in their order for the ideal queue. */
static int64_t arrival_of(uint64_t row)
{
    return atomic_load_explicit(&epoch, memory_order_relaxed) +
           llrint((double)rows[row].arrival_ns / speed) + (int64_t)row;
}

static void serve(void *arg)
{
    uint64_t row = (uintptr_t)arg;
    struct task_size size = {(double)rows[row].work_ns * stretch,
                             (double)rows[row].sleep_ns * stretch};
    task_complete_timed(row, arrival_of(row), task_spend_timed(row, size));
}

static void replay(void *context, int producer, int64_t start)
{
    struct job *job = context;
    const int64_t spin_ns = job_spin_ns(job, ARRIVAL_SPIN_NS);
    struct tally *own = ledger_tally();
    atomic_store_explicit(&epoch, start, memory_order_relaxed);
    for (int64_t row = producer; row < job->operations; row += job->setting.params.producers) {
        int64_t due = arrival_of(row);
        int64_t now = timing_wait_until(due, spin_ns);
        job_submit(job, own, serve, row);
        ledger_time(TIMING_SUBMIT_LAG, now - due);
    }
}

static void serve_nothing(void *id)
{
    int64_t now = timing_now();
    task_complete_timed((uintptr_t)id, now, (struct task_times){now, now, 0});
}

static void warm_up(void *context, int producer, int64_t start)
{
    struct job *job = context;
    for (int64_t i = producer; i < job->operations; i += job->setting.params.producers) {
        int64_t due = start + i * WARM_UP_GAP_NS;
        int64_t now = timing_wait_until(due, job_spin_ns(job, ARRIVAL_SPIN_NS));
        job_submit(job, ledger_tally(), serve_nothing, job->first_id + i);
        ledger_time(TIMING_SUBMIT_LAG, now - due);
    }
}

static bool check_length(const char *what, double ns, double limit_ns, const char *cure,
                         GError **error)
{
    g_autofree char *length = units_duration(ns);
    g_autofree char *limit = units_duration(limit_ns);
    return ns <= limit_ns ||
           input_error(error,
                       "%s would last %s, and the limit is %s; %s, or check the file's units", what,
                       length, limit, cure);
}

static bool prepare(struct workload_params *params, GError **error)
{
    if (!params->file)
        return input_error(error, "trace needs a file; write trace:file=traffic.csv");
    struct recording *recording = &params->recording;
    return recording_load(params->file, recording, error) &&
           check_length("the replay", recording->span_ns / params->speed, LONGEST_REPLAY_NS,
                        "raise speed", error) &&
           check_length("the longest task", recording->longest_ns * params->stretch,
                        LONGEST_DURATION_NS, "lower stretch", error);
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct workload_params *params = &setting->params;
    return (struct workload_length){
        .granule = 1,
        .scheduled = params->recording.count,
        .paced_ns = params->recording.span_ns / params->speed + workload_task_ns(params),
    };
}

static void set_up(struct job *job)
{
    speed = job->setting.params.speed;
    stretch = job->setting.params.stretch;
    rows = recording_map(&job->setting.params.recording);
    if (rows)
        job_create_pool(job);
    else
        job_fail(job, JOB_CRASH, "the trace could not be mapped: %s", g_strerror(errno));
}

static double run(struct job *job, int64_t tasks)
{
    job->operations =
        MIN(tasks, job->warming_up ? WARM_UP_TASKS : job->setting.params.recording.count);
    return job_run_for_latency(job, job->operations, job->warming_up ? warm_up : replay);
}

static void tear_down(struct job *job)
{
    job_destroy_pool(job);
    recording_unmap(&job->setting.params.recording, rows);
}

const struct workload workload_trace = {
    .name = "trace",
    .summary = "Recorded traffic, replayed once and whole",
    .operation = "mean latency",
    .headline = "latency_p99_ns",
    .keys = keys,
    .times_tasks = true,
    .has_ideal_queue = true,
    .fresh_pool = true,
    .prepare = prepare,
    .length = length,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down,
};
