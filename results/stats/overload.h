/* Judges whether a pool kept up with its arrival rate. `tune` and `compare` share this rule. */
#ifndef RESULTS_STATS_OVERLOAD_H
#define RESULTS_STATS_OVERLOAD_H

#include "results/model/result_set.h"

/* Returns a metric's value for one trial, or its median over several; NAN if it is missing. */
typedef double overload_figure(const void *source, const char *key);

struct overload {
    /* The accepted work divided by the capacity of the threads or CPUs, or 0 if unknown. */
    double utilisation;
    bool backlog_grew; /* If the backlog grew, the latency depends on how long the trial ran. */
};

/* `threads` is the most threads that the pool had. The metrics are read by calling `figure` on
 * `source`. */
struct overload overload_judge(const struct setup *setup, double threads, overload_figure *figure,
                               const void *source);

/* Calls overload_judge with the medians of a pool's rounds. */
struct overload overload_of_result(const struct result_pool *result);
/* Returns the median over the rounds of the pool's peak thread count. */
double overload_peak_threads(const struct result_pool *result);

#endif
