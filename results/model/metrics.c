#include "results/model/metrics.h"

#include "results/base/units.h"

#include <glib.h>
#include <string.h>

#define METRIC(id, name, ...) const char METRIC_##id[] = name;
#include "results/model/metric_table.h"
#undef METRIC

const struct metric metrics[] = {
#define METRIC(id, name, unit, goal, help) {METRIC_##id, METRIC_##unit, METRIC_##goal, help},
#include "results/model/metric_table.h"
#undef METRIC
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
        return METRIC_ITERATIONS;
    if (strcmp(name, METRIC_TASKS_REJECTED) == 0 || strcmp(name, METRIC_TASKS_CALLER_RAN) == 0)
        return METRIC_TASKS_SUBMITTED;
    return strcmp(name, METRIC_TASKS_ON_TIME) == 0 ? METRIC_TASKS_DUE : NULL;
}

bool metric_times_tasks(const char *name)
{
    static const char *const families[] = {"wait_",       "service_", "latency_",
                                           "submit_lag_", "ideal_",   "class_"};
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
        if (g_str_has_prefix(name, families[i]))
            return true;
    return false;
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

char *metric_timing(const char *name)
{
    return metric_percentile(name) > 0 ? g_strndup(name, (size_t)(g_strrstr(name, "_p") - name))
                                       : NULL;
}

bool metric_needs_long_trial(const char *name)
{
    return (metric_times_tasks(name) && metric_percentile(name) != 50) ||
           strcmp(name, METRIC_TASKS_TIMED) == 0 || metric_counts_lateness(name);
}

bool metric_counts_lateness(const char *name)
{
    return strcmp(name, METRIC_GOODPUT_PER_SECOND) == 0 ||
           strcmp(name, METRIC_TASKS_ON_TIME) == 0 || strcmp(name, METRIC_RECOVERY_NS) == 0;
}

char *metric_sample_key(const char *name)
{
    g_autofree char *class_name = metric_class_name(name);
    return class_name ? g_strconcat("class_", class_name, "_tasks", NULL)
                      : g_strdup(METRIC_TASKS_TIMED);
}

bool metric_percentile_is_backed(double samples, double percentile)
{
    /* Require ten samples beyond the percentile. The fraction of tasks in that tail is then known
     * to within about a third. */
    const double least_beyond = 10;
    /* Subtract 1e-6, or a rounding error would make exactly 10,000 samples too few for p99.9. */
    return samples * (100 - percentile) / 100 >= least_beyond - 1e-6;
}

const char *metric_unit_name(enum metric_unit unit)
{
    return units[unit].name;
}

char *metric_format(enum metric_unit unit, double value)
{
    return units[unit].format(value);
}
