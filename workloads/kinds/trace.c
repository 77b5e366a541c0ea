/* Recorded traffic, replayed once and whole. A task's id is its row. As in open, latency counts
 * from the intended arrival. */
#include "results/base/error.h"
#include "results/base/units.h"
#include "results/model/metrics.h"
#include "workloads/runtime/job.h"
#include "workloads/runtime/pool_task.h"
#include "workloads/traces/recording.h"

#include <errno.h>

/* The warm-up is empty tasks, since even the first rows may be minutes long or apart. */
enum { WARM_UP_TASKS = 1000, WARM_UP_GAP_NS = 20000 };

#define LONGEST_REPLAY_NS (24 * 3600e9)

struct trace {
    const char *file; /* Not valid in a trial's process, which has the recording instead. */
    double speed, stretch;
    struct recording recording;
};

static const struct key keys[] = {
    {"file", KEY_TEXT, OWN_FIELD(struct trace, file), NULL, 1, 4095, NULL,
     "A CSV with the columns arrival, work and sleep, or JMeter's results"},
    {"speed", KEY_FACTOR, OWN_FIELD(struct trace, speed), "1", 1e-6, 1e9, NULL,
     "Tasks arrive this many times as fast, and last as long as they did"},
    {"stretch", KEY_FACTOR, OWN_FIELD(struct trace, stretch), "1", 1e-9, 1e6, NULL,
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
    task_complete_timed((uintptr_t)id, now,
                        (struct task_times){now, now, task_class_of((uintptr_t)id)});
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
    struct trace *trace = (struct trace *)params->own;
    if (!trace->file)
        return input_error(error, "trace needs a file; write trace:file=traffic.csv");
    struct recording *recording = &trace->recording;
    if (!recording_load(trace->file, recording, error))
        return false;
    struct workload_profile *profile = &params->profile;
    profile->input_path = trace->file;
    g_strlcpy(profile->input_checksum, recording->checksum, sizeof profile->input_checksum);
    profile->input_work_ns = recording->mean_work_ns * trace->stretch;
    profile->input_sleep_ns = recording->mean_sleep_ns * trace->stretch;
    profile->input_longest_ns = recording->longest_ns * trace->stretch;
    return check_length("the replay", recording->span_ns / trace->speed, LONGEST_REPLAY_NS,
                        "raise speed", error) &&
           check_length("the longest task", profile->input_longest_ns, LONGEST_DURATION_NS,
                        "lower stretch", error);
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct workload_params *params = &setting->params;
    const struct trace *trace = workload_own(params);
    return (struct workload_length){
        .granule = 1,
        .scheduled = trace->recording.count,
        .paced_ns = trace->recording.span_ns / trace->speed + workload_task_ns(params),
    };
}

static void set_up(struct job *job)
{
    const struct trace *trace = job_params(job);
    speed = trace->speed;
    stretch = trace->stretch;
    rows = recording_map(&trace->recording);
    if (rows)
        job_create_pool(job);
    else
        job_fail(job, JOB_CRASH, "the trace could not be mapped: %s", g_strerror(errno));
}

static double run(struct job *job, int64_t tasks)
{
    const struct trace *trace = job_params(job);
    job->operations = MIN(tasks, job->warming_up ? WARM_UP_TASKS : trace->recording.count);
    return job_run_for_latency(job, job->operations, job->warming_up ? warm_up : replay);
}

static void tear_down(struct job *job)
{
    const struct trace *trace = job_params(job);
    job_destroy_pool(job);
    recording_unmap(&trace->recording, rows);
}

const struct workload workload_trace = {
    .name = "trace",
    .summary = "Recorded traffic, replayed once and whole",
    .operation = "mean latency",
    .traits = {.topic = TOPIC_LATENCY,
               .headline = METRIC_LATENCY_P99_NS,
               .paced = true,
               .times_tasks = true,
               .replays = true},
    .keys = keys,
    .has_ideal_queue = true,
    .fresh_pool = true,
    .prepare = prepare,
    .length = length,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down,
};
