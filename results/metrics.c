#include "results/metrics.h"

#include "results/units.h"

#include <string.h>

const struct metric metrics[] = {
    {"real_time", METRIC_NS, true, "Wall time per operation; mean latency for a paced workload"},
    {"cpu_time", METRIC_NS, true, "CPU time of the whole process per operation"},
    {"iterations", METRIC_COUNT, false, "Operations in the timed part"},
    {"tasks_submitted", METRIC_COUNT, false, "Tasks offered to the pool in the timed part"},
    {"tasks_completed", METRIC_COUNT, false, "Tasks that ran, in the pool or in the caller"},
    {"tasks_rejected", METRIC_COUNT, true,
     "Tasks that never ran: refused, discarded or pushed out"},
    {"tasks_caller_ran", METRIC_COUNT, true, "Tasks that the submitter had to run itself"},
    {"threads_created", METRIC_COUNT, true, "Threads started over the pool's whole life"},
    {"threads_peak", METRIC_COUNT, true, "The most threads that the pool had at once"},
    {"wait_mean_ns", METRIC_NS, true, "Mean time from a task's arrival to its start"},
    {"wait_p50_ns", METRIC_NS, true, "Median time from a task's arrival to its start"},
    {"wait_p90_ns", METRIC_NS, true, "90th percentile time from a task's arrival to its start"},
    {"wait_p99_ns", METRIC_NS, true, "99th percentile time from a task's arrival to its start"},
    {"wait_p999_ns", METRIC_NS, true, "99.9th percentile time from a task's arrival to its start"},
    {"wait_max_ns", METRIC_NS, true, "Longest time from a task's arrival to its start"},
    {"service_mean_ns", METRIC_NS, true, "Mean time from a task's start to its finish"},
    {"service_p50_ns", METRIC_NS, true, "Median time from a task's start to its finish"},
    {"service_p90_ns", METRIC_NS, true, "90th percentile time from a task's start to its finish"},
    {"service_p99_ns", METRIC_NS, true, "99th percentile time from a task's start to its finish"},
    {"service_p999_ns", METRIC_NS, true,
     "99.9th percentile time from a task's start to its finish"},
    {"service_max_ns", METRIC_NS, true, "Longest time from a task's start to its finish"},
    {"latency_mean_ns", METRIC_NS, true, "Mean time from a task's arrival to its finish"},
    {"latency_p50_ns", METRIC_NS, true, "Median time from a task's arrival to its finish"},
    {"latency_p90_ns", METRIC_NS, true, "90th percentile time from a task's arrival to its finish"},
    {"latency_p99_ns", METRIC_NS, true, "99th percentile time from a task's arrival to its finish"},
    {"latency_p999_ns", METRIC_NS, true,
     "99.9th percentile time from a task's arrival to its finish"},
    {"latency_max_ns", METRIC_NS, true, "Longest time from a task's arrival to its finish"},
    {"submit_lag_mean_ns", METRIC_NS, true, "Mean lateness of the open-loop submitter"},
    {"submit_lag_p99_ns", METRIC_NS, true, "99th percentile lateness of the open-loop submitter"},
    {"submit_lag_max_ns", METRIC_NS, true, "Greatest lateness of the open-loop submitter"},
    {"peak_rss_bytes", METRIC_BYTES, true, "Peak resident memory of the trial's process"},
    {"trial_overhead_ns", METRIC_NS, true, "The trial's wall time beyond warm-up and measurement"},
    {"workers", METRIC_COUNT, false, "The case's worker count"},
    {"repetition_index", METRIC_COUNT, false, "The round, from 0"},
    {"repetitions", METRIC_COUNT, false, "The rounds that this pool finished on this case"},
    {"family_index", METRIC_COUNT, false, "The case's place in the plan, from 0"},
    {"per_family_instance_index", METRIC_COUNT, false, "The pool's place in its case, from 0"},
    {"threads", METRIC_COUNT, false, "Google Benchmark's own threads: always 1"},
    {.name = NULL},
};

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

const char *metric_unit_name(enum metric_unit unit)
{
    return units[unit].name;
}

char *metric_format(enum metric_unit unit, double value)
{
    return units[unit].format(value);
}
