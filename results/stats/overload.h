/* Whether a pool kept up with a steady rate: the one rule behind tune and the pitfalls. */
#ifndef RESULTS_STATS_OVERLOAD_H
#define RESULTS_STATS_OVERLOAD_H

#include "results/model/result_set.h"

/* Gives a key of a row, for one trial or as the median of several; NAN if there is none. */
typedef double overload_figure(const void *source, const char *key);

struct overload {
    double utilisation; /* The work taken on, over what its threads or CPUs can do; or 0. */
    bool backlog_grew;  /* So the latency depends on how long the trial ran. */
};

struct overload overload_judge(const struct setup *setup, double threads, overload_figure *figure,
                               const void *source);

/* The same for a pool's typical round. */
struct overload overload_of_result(const struct result_pool *result);
/* The most threads that the pool had in a typical round. */
double overload_peak_threads(const struct result_pool *result);

#endif
