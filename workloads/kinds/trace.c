/* Replays recorded traffic once. A task's id is its row number. Latency counts from the scheduled
 * arrival, so it includes any time by which the producer was late. */
#include "workloads/kinds/trace.h"

#include "results/base/error.h"
#include "results/base/units.h"
#include "results/model/metrics.h"
#include "workloads/runtime/bridge.h"
#include "workloads/traces/recording.h"

#include <errno.h>
#include <unistd.h>

/* The warm-up uses empty tasks, since even the first rows may be minutes long or minutes apart. */
enum { WARM_UP_TASKS = 1000, WARM_UP_GAP_NS = 20000 };

/* The limit is over a week because tune can search a week's trace without replaying all of it. */
#define LONGEST_REPLAY_NS (8 * 24 * 3600e9)

static const struct key keys[] = {
    {"file", KEY_TEXT, OWN_FIELD(struct trace, source.path), NULL, 1, 4095, NULL,
     "A CSV of arrival, work and sleep, a load test's results or a log; - is standard input"},
    {"log", KEY_TEXT, OWN_FIELD(struct trace, source.log), NULL, 1, 40, NULL,
     "The file is an access log of nginx, apache, tomcat, tomcat9, haproxy, envoy, traefik, caddy "
     "or alb"},
    {"pattern", KEY_TEXT, OWN_FIELD(struct trace, source.pattern), NULL, 1, 4095, NULL,
     "For any other log: a regular expression with named groups, such as start and sleep_ms"},
    {"from", KEY_DURATION, OWN_FIELD(struct trace, window.from_ns), NULL, 0, LONGEST_TRACE_NS, NULL,
     "Only tasks that arrive at least this long after the first"},
    {"to", KEY_DURATION, OWN_FIELD(struct trace, window.to_ns), NULL, 1, LONGEST_TRACE_NS, NULL,
     "Only tasks that arrive less than this long after the first"},
    {"skip", KEY_TEXT, OWN_FIELD(struct trace, window.skip), NULL, 1, 4095, NULL,
     "Leave out the tasks that arrive in a period such as 5min..6min; join several with +"},
    {"busiest", KEY_DURATION, OWN_FIELD(struct trace, window.busiest_ns), NULL, 1, LONGEST_TRACE_NS,
     NULL, "Only the period of this length that brings the most work and sleep"},
    {"speed", KEY_FACTOR, OWN_FIELD(struct trace, speed), "1", 1e-6, 1e9, NULL,
     "Tasks arrive this many times as fast, and last as long as they did"},
    {"stretch", KEY_FACTOR, OWN_FIELD(struct trace, stretch), "1", 1e-9, 1e6, NULL,
     "The file's tasks last this many times as long"},
    DEADLINE_KEY,
    {0},
};

/* set_up writes these before any task exists. */
static const struct trace_task *rows;
static double speed, stretch;
static size_t untimed;
/* The time at which the replay began. Every producer stores the same value before its first task,
 * and the pool orders that store before the task. So relaxed accesses are enough. */
static _Atomic int64_t epoch;

/* Adds a nanosecond per row, so that the ideal queue keeps simultaneous rows in order. */
static int64_t arrival_of(uint64_t row)
{
    return atomic_load_explicit(&epoch, memory_order_relaxed) +
           llrint((double)(rows[row].arrival_ns - rows[0].arrival_ns) / speed) + (int64_t)row;
}

static struct task_size size_of(uint64_t row)
{
    return (struct task_size){(double)rows[row].work_ns * stretch,
                              (double)rows[row].sleep_ns * stretch};
}

static void finish(uint64_t row, struct task_times times)
{
    if (row < untimed)
        ledger_complete(row);
    else
        task_complete_timed(row, arrival_of(row), times);
}

static void serve(void *arg)
{
    uint64_t row = (uintptr_t)arg;
    finish(row, task_spend_timed(row, size_of(row)));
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
        bridge_submit(job, own, serve, row, row, size_of(row));
        ledger_time_submission(due, now);
    }
}

static void finish_warm_up(uint64_t id, struct task_times times)
{
    task_complete_timed(id, times.start, times);
}

static void serve_nothing(void *id)
{
    int64_t now = timing_now();
    finish_warm_up((uintptr_t)id, (struct task_times){now, now, task_class_of((uintptr_t)id)});
}

static void warm_up(void *context, int producer, int64_t start)
{
    struct job *job = context;
    for (int64_t i = producer; i < job->operations; i += job->setting.params.producers) {
        int64_t due = start + i * WARM_UP_GAP_NS;
        int64_t now = timing_wait_until(due, job_spin_ns(job, ARRIVAL_SPIN_NS));
        /* Vary whether tasks work and sleep, so that a JIT compiler sees every branch now and does
         * not recompile during the replay. */
        struct task_size token = {i % 2 ? 0 : 1000, i % 15 ? 0 : 1000};
        bridge_submit(job, ledger_tally(), serve_nothing, job->first_id + i, i, token);
        ledger_time_submission(due, now);
    }
}

static bool check_length(const char *what, double ns, double limit_ns, const char *advice,
                         GError **error)
{
    g_autofree char *length = units_duration(ns);
    g_autofree char *limit = units_duration(limit_ns);
    return ns <= limit_ns ||
           input_error(error,
                       "%s would last %s, and the limit is %s; %s, or check the file's units", what,
                       length, limit, advice);
}

/* Fills in the profile from trace->part, and checks that the part is not too long to replay. */
static bool adopt_part(struct workload_params *params, GError **error)
{
    struct trace *trace = (struct trace *)params->own;
    const struct trace_part part = trace->part;
    double work_ns = 0, sleep_ns = 0;
    int64_t longest_ns = 0;
    for (const struct trace_task *task = part.tasks; task < part.tasks + part.count; task++) {
        work_ns += (double)task->work_ns;
        sleep_ns += (double)task->sleep_ns;
        longest_ns = MAX(longest_ns, task->work_ns + task->sleep_ns);
    }
    struct workload_profile *profile = &params->profile;
    profile->input_work_ns = work_ns / (double)part.count * trace->stretch;
    profile->input_sleep_ns = sleep_ns / (double)part.count * trace->stretch;
    profile->input_longest_ns = (double)longest_ns * trace->stretch;
    trace->span_ns = trace_span_ns(part);
    return check_length("the replay", (double)trace->span_ns / trace->speed, LONGEST_REPLAY_NS,
                        "raise speed, take a part such as busiest=5min", error) &&
           check_length("the average task", profile->input_work_ns + profile->input_sleep_ns,
                        LONGEST_DURATION_NS, "lower stretch", error) &&
           check_length("the longest task", profile->input_longest_ns, LONGEST_REPLAY_NS,
                        "lower stretch, delete its row", error);
}

static bool prepare(struct workload_params *params, GError **error)
{
    struct trace *trace = (struct trace *)params->own;
    if (!trace->source.path)
        return input_error(error, "trace needs a file; write trace:file=traffic.csv");
    g_autoptr(GArray) skips = skips_parse(trace->window.skip, error);
    const struct recording *recording = skips ? recording_load(&trace->source, skips, error) : NULL;
    if (!recording)
        return false;
    trace->part = recording->whole;
    if (!trace_select(&trace->part, &trace->window, skips, error))
        return false;
    trace->fd = recording->fd;
    trace->first = (size_t)(trace->part.tasks - recording->whole.tasks);
    struct workload_profile *profile = &params->profile;
    profile->input_path = trace->source.path;
    g_strlcpy(profile->input_checksum, recording->checksum, sizeof profile->input_checksum);
    return adopt_part(params, error);
}

bool trace_replay_instead(struct workload_params *params, struct trace_part part, GError **error)
{
    struct trace *trace = (struct trace *)params->own;
    trace->part = part;
    trace->first = 0;
    trace->fd = adopt_part(params, error) ? recording_share(part, error) : -1;
    return trace->fd >= 0;
}

void trace_replay_release(struct workload_params *params)
{
    close(((struct trace *)params->own)->fd);
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct workload_params *params = &setting->params;
    const struct trace *trace = workload_own(params);
    return (struct workload_length){
        .unit = 1,
        .scheduled = (int64_t)trace->part.count,
        .paced_ns = (double)trace->span_ns / trace->speed + workload_task_ns(params),
    };
}

static void set_up(struct job *job)
{
    const struct trace *trace = job_params(job);
    speed = trace->speed;
    stretch = trace->stretch;
    untimed = trace->untimed;
    rows = recording_map(trace->fd, trace->first, trace->part.count);
    if (rows)
        job_create_pool(job);
    else
        job_fail(job, STATUS_CRASH, "the trace could not be mapped: %s", g_strerror(errno));
}

static double run(struct job *job, int64_t tasks)
{
    const struct trace *trace = job_params(job);
    job->operations = MIN(tasks, job->warming_up ? WARM_UP_TASKS : (int64_t)trace->part.count);
    job->on_finish = job->warming_up ? finish_warm_up : finish;
    bridge_set_hurried(job, job->warming_up);
    job->untimed = job->warming_up ? 0 : (int64_t)untimed;
    return job_run_for_latency(job, job->operations, job->warming_up ? warm_up : replay);
}

static void tear_down(struct job *job)
{
    const struct trace *trace = job_params(job);
    job_destroy_pool(job);
    recording_unmap(rows, trace->part.count);
}

const struct workload workload_trace = {
    .name = "trace",
    .summary = "Recorded traffic, replayed once",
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
