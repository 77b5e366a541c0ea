/* Describes the metrics, which are the numeric keys of a result row. */
#ifndef RESULTS_MODEL_METRICS_H
#define RESULTS_MODEL_METRICS_H

#include <stdbool.h>

enum metric_unit { METRIC_NS, METRIC_COUNT, METRIC_BYTES };
/* Says which direction is better. METRIC_NEITHER is for a metric that only describes a trial. */
enum metric_goal { METRIC_NEITHER, METRIC_LOWER, METRIC_HIGHER };

struct metric {
    const char *name;
    enum metric_unit unit;
    enum metric_goal goal;
    const char *help;
};

/* Declares METRIC_REAL_TIME and the rest. They are strings, not enum values, so that the same
 * functions can take a key from a user or a file. The compiler still catches a misspelt
 * constant. */
#define METRIC(id, ...) extern const char METRIC_##id[];
#include "results/model/metric_table.h"
#undef METRIC

/* The array ends with an entry whose name is NULL. */
extern const struct metric metrics[];
/* These describe the metrics that are added for each class of task in a mix. Their names are
 * patterns, such as class_NAME_tasks. */
extern const struct metric metric_class_tasks, metric_class_latency;

/* Returns NULL for a key that this release does not know. */
const struct metric *metric_find(const char *name);
/* Describes any key. An unknown key's unit and goal are guessed from the end of its name. The
 * result may borrow `name`. */
struct metric metric_describe(const char *name);
/* Returns the task class in a metric's name, such as "short" in class_short_latency_p99_ns or
 * class_short_tasks. Returns NULL if the name has no class. Free the result with g_free. */
char *metric_class_name(const char *name);
/* Returns the key by which to divide a trial's total, or NULL if the metric needs no dividing. Raw
 * totals mislead, because pools do different numbers of operations in the same time. */
const char *metric_divisor(const char *name);
/* Whether the metric summarises the times of single tasks, as latency_p99_ns does. */
bool metric_times_tasks(const char *name);
/* Whether only a long trial can measure the metric. A mean or a tail percentile depends on rare
 * slow tasks, which a short trial may miss. */
bool metric_needs_long_trial(const char *name);
/* A trial should last this many deadlines for its goodput to be accurate. A trial starts with an
 * empty queue and may end with a full one, so it can finish up to one deadline's worth of extra
 * tasks. At this length the error is 4%, which is under the default margin. */
enum { DEADLINES_FOR_GOODPUT = 25 };
/* Whether late and rejected tasks both make the metric worse. A pool cannot improve such a metric
 * just by rejecting tasks. */
bool metric_counts_lateness(const char *name);
/* Returns the percentile, from 0 to 100, that a key such as latency_p99_ns holds. Returns 0 for any
 * other key. */
double metric_percentile(const char *name);
/* Returns the name of the histogram behind a percentile, such as "latency" for latency_p99_ns, or
 * NULL for any other key. Free it with g_free. */
char *metric_timing(const char *name);
/* Returns the key that holds the number of samples behind the percentile `name`. That key is
 * tasks_timed, or the class's task count if `name` belongs to a class. Free it with g_free. */
char *metric_sample_key(const char *name);
/* Whether enough samples lie beyond a percentile (0 to 100) for it to be worth showing. */
bool metric_percentile_is_backed(double samples, double percentile);
/* Returns "ns", "count" or "bytes". */
const char *metric_unit_name(enum metric_unit unit);
/* Formats the value for a person to read. The caller frees the text with g_free. */
char *metric_format(enum metric_unit unit, double value);

/* control_compute_ns is the time for this many steps of computation. A task's work is made of the
 * same steps. */
enum { CONTROL_COMPUTE_STEPS = 10000 };

#endif
