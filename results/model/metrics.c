#include "results/model/metrics.h"

#include "results/base/units.h"

#include <glib.h>
#include <string.h>

const struct metric metrics[] = {
    {"real_time", METRIC_NS, METRIC_LOWER,
     "Wall time per operation; mean latency for a paced workload"},
    {"cpu_time", METRIC_NS, METRIC_LOWER, "CPU time of the whole process per operation"},
    {"cpu_time_per_task_ns", METRIC_NS, METRIC_LOWER,
     "CPU time per task: the pool's, the task's and the submission's, without the harness's "
     "waiting"},
    {"context_switches_voluntary", METRIC_COUNT, METRIC_LOWER,
     "Times that a thread went to sleep in the timed part"},
    {"context_switches_involuntary", METRIC_COUNT, METRIC_LOWER,
     "Times that a thread was preempted in the timed part"},
    {"iterations", METRIC_COUNT, METRIC_NEITHER, "Operations in the timed part"},
    {"tasks_submitted", METRIC_COUNT, METRIC_NEITHER,
     "Tasks offered to the pool in the timed part"},
    {"tasks_completed", METRIC_COUNT, METRIC_NEITHER,
     "Tasks that ran, in the pool or in the caller"},
    {"tasks_rejected", METRIC_COUNT, METRIC_LOWER,
     "Tasks that never ran: refused, discarded or pushed out"},
    {"tasks_caller_ran", METRIC_COUNT, METRIC_LOWER, "Tasks that the submitter had to run itself"},
    {"tasks_timed", METRIC_COUNT, METRIC_NEITHER,
     "Tasks whose latency was measured: those completed, less any subtasks"},
    {"threads_created", METRIC_COUNT, METRIC_LOWER, "Threads started over the pool's whole life"},
    {"threads_peak", METRIC_COUNT, METRIC_LOWER, "The most threads that the pool had at once"},
    {"wait_mean_ns", METRIC_NS, METRIC_LOWER, "Mean time from a task's arrival to its start"},
    {"wait_p50_ns", METRIC_NS, METRIC_LOWER, "Median time from a task's arrival to its start"},
    {"wait_p90_ns", METRIC_NS, METRIC_LOWER,
     "90th percentile time from a task's arrival to its start"},
    {"wait_p99_ns", METRIC_NS, METRIC_LOWER,
     "99th percentile time from a task's arrival to its start"},
    {"wait_p999_ns", METRIC_NS, METRIC_LOWER,
     "99.9th percentile time from a task's arrival to its start"},
    {"wait_max_ns", METRIC_NS, METRIC_LOWER, "Longest time from a task's arrival to its start"},
    {"service_mean_ns", METRIC_NS, METRIC_LOWER, "Mean time from a task's start to its finish"},
    {"service_p50_ns", METRIC_NS, METRIC_LOWER, "Median time from a task's start to its finish"},
    {"service_p90_ns", METRIC_NS, METRIC_LOWER,
     "90th percentile time from a task's start to its finish"},
    {"service_p99_ns", METRIC_NS, METRIC_LOWER,
     "99th percentile time from a task's start to its finish"},
    {"service_p999_ns", METRIC_NS, METRIC_LOWER,
     "99.9th percentile time from a task's start to its finish"},
    {"service_max_ns", METRIC_NS, METRIC_LOWER, "Longest time from a task's start to its finish"},
    {"latency_mean_ns", METRIC_NS, METRIC_LOWER, "Mean time from a task's arrival to its finish"},
    {"latency_p50_ns", METRIC_NS, METRIC_LOWER, "Median time from a task's arrival to its finish"},
    {"latency_p90_ns", METRIC_NS, METRIC_LOWER,
     "90th percentile time from a task's arrival to its finish"},
    {"latency_p99_ns", METRIC_NS, METRIC_LOWER,
     "99th percentile time from a task's arrival to its finish"},
    {"latency_p999_ns", METRIC_NS, METRIC_LOWER,
     "99.9th percentile time from a task's arrival to its finish"},
    {"latency_max_ns", METRIC_NS, METRIC_LOWER, "Longest time from a task's arrival to its finish"},
    {"ideal_workers", METRIC_COUNT, METRIC_NEITHER,
     "Workers of the ideal queue: first come, first served, with no overhead, and the trial's own "
     "arrivals and service times"},
    {"ideal_wait_mean_ns", METRIC_NS, METRIC_NEITHER, "Mean wait in the ideal queue"},
    {"ideal_wait_p50_ns", METRIC_NS, METRIC_NEITHER, "Median wait in the ideal queue"},
    {"ideal_wait_p90_ns", METRIC_NS, METRIC_NEITHER, "90th percentile wait in the ideal queue"},
    {"ideal_wait_p99_ns", METRIC_NS, METRIC_NEITHER, "99th percentile wait in the ideal queue"},
    {"ideal_wait_p999_ns", METRIC_NS, METRIC_NEITHER, "99.9th percentile wait in the ideal queue"},
    {"ideal_wait_max_ns", METRIC_NS, METRIC_NEITHER, "Longest wait in the ideal queue"},
    {"ideal_latency_mean_ns", METRIC_NS, METRIC_NEITHER, "Mean latency in the ideal queue"},
    {"ideal_latency_p50_ns", METRIC_NS, METRIC_NEITHER, "Median latency in the ideal queue"},
    {"ideal_latency_p90_ns", METRIC_NS, METRIC_NEITHER,
     "90th percentile latency in the ideal queue"},
    {"ideal_latency_p99_ns", METRIC_NS, METRIC_NEITHER,
     "99th percentile latency in the ideal queue"},
    {"ideal_latency_p999_ns", METRIC_NS, METRIC_NEITHER,
     "99.9th percentile latency in the ideal queue"},
    {"ideal_latency_max_ns", METRIC_NS, METRIC_NEITHER, "Longest latency in the ideal queue"},
    {"submit_lag_mean_ns", METRIC_NS, METRIC_LOWER, "Mean lateness of the open-loop submitter"},
    {"submit_lag_p99_ns", METRIC_NS, METRIC_LOWER,
     "99th percentile lateness of the open-loop submitter"},
    {"submit_lag_max_ns", METRIC_NS, METRIC_LOWER, "Greatest lateness of the open-loop submitter"},
    {"peak_rss_bytes", METRIC_BYTES, METRIC_LOWER, "Peak resident memory of the trial's process"},
    {"trial_overhead_ns", METRIC_NS, METRIC_LOWER,
     "The trial's wall time beyond warm-up and measurement"},
    {"core_latency_ns", METRIC_NS, METRIC_NEITHER,
     "Time for a cache line to pass between two cores, just before the round"},
    {"run_elapsed_ns", METRIC_NS, METRIC_NEITHER, "How far into the run the trial ended"},
    {"workers", METRIC_COUNT, METRIC_NEITHER, "The case's worker count"},
    {"repetition_index", METRIC_COUNT, METRIC_NEITHER, "The round, from 0"},
    {"repetitions", METRIC_COUNT, METRIC_NEITHER,
     "The rounds that this pool finished on this case"},
    {"family_index", METRIC_COUNT, METRIC_NEITHER, "The case's place in the plan, from 0"},
    {"per_family_instance_index", METRIC_COUNT, METRIC_NEITHER,
     "The pool's place in its case, from 0"},
    {"threads", METRIC_COUNT, METRIC_NEITHER, "Google Benchmark's own threads: always 1"},
    {.name = NULL},
};

const struct metric metric_class_tasks = {"class_NAME_tasks", METRIC_COUNT, METRIC_NEITHER,
                                          "Timed tasks in one class of a mix"};
const struct metric metric_class_latency = {
    "class_NAME_latency_*", METRIC_NS, METRIC_LOWER,
    "Time from arrival to finish for one class of a mix, with the endings of latency_*"};

static const struct {
    const char *name;
    char *(*format)(double value);
} units[] = {
    [METRIC_NS] = {"ns", units_duration},
    [METRIC_COUNT] = {"count", units_count},
    [METRIC_BYTES] = {"bytes", units_bytes},
};

const struct metric *metric_find(const char *name)
{
    for (const struct metric *metric = metrics; metric->name; metric++)
        if (strcmp(metric->name, name) == 0)
            return metric;
    return NULL;
}

char *metric_class_name(const char *name)
{
    if (!g_str_has_prefix(name, "class_"))
        return NULL;
    name += strlen("class_");
    const char *end = g_strrstr(name, g_str_has_suffix(name, "_tasks") ? "_tasks" : "_latency_");
    return end ? g_strndup(name, end - name) : NULL;
}

struct metric metric_describe(const char *name)
{
    const struct metric *known = metric_find(name);
    if (known)
        return *known;
    g_autofree char *class_name = metric_class_name(name);
    if (class_name) {
        struct metric like =
            g_str_has_suffix(name, "_ns") ? metric_class_latency : metric_class_tasks;
        like.name = name;
        return like;
    }
    if (g_str_has_suffix(name, "_per_second"))
        return (struct metric){name, METRIC_COUNT, METRIC_HIGHER, "A rate"};
    return (struct metric){name, g_str_has_suffix(name, "_ns") ? METRIC_NS : METRIC_COUNT,
                           METRIC_NEITHER, "A key that this release does not know"};
}

const char *metric_divisor(const char *name)
{
    if (g_str_has_prefix(name, "context_switches_"))
        return "iterations";
    if (strcmp(name, "tasks_rejected") == 0 || strcmp(name, "tasks_caller_ran") == 0)
        return "tasks_submitted";
    return NULL;
}

double metric_percentile(const char *name)
{
    static const struct {
        const char *suffix;
        double percentile;
    } percentiles[] = {{"_p50_ns", 50}, {"_p90_ns", 90}, {"_p99_ns", 99}, {"_p999_ns", 99.9}};
    for (size_t i = 0; i < G_N_ELEMENTS(percentiles); i++)
        if (g_str_has_suffix(name, percentiles[i].suffix))
            return percentiles[i].percentile;
    return 0;
}

const char *metric_unit_name(enum metric_unit unit)
{
    return units[unit].name;
}

char *metric_format(enum metric_unit unit, double value)
{
    return units[unit].format(value);
}
