/* How large a task must be before a pool's overhead, or a new thread's, stops mattering. */
#ifndef RESULTS_ANALYSIS_TASK_SIZE_H
#define RESULTS_ANALYSIS_TASK_SIZE_H

#include "results/analysis/analysis.h"
#include "results/analysis/derived.h"

/* A new thread costs as little as a reused one once it is less than this much slower. */
#define TASK_SIZE_CREATION_MARGIN 0.1

struct useful_size {
    enum crossover found;
    double work_ns; /* Interpolated; or the smallest size measured if always, the largest if never.
                       NAN with fewer than two sizes. */
};

/* The longest series of a topic's cases that differ only in this numeric key, by rising value: an
 * array of struct compared_case, which the caller unrefs. Empty if there is none. */
GPtrArray *task_size_sweep(const struct comparison *comparison, enum topic topic, const char *key);
/* The key's value on one of those cases. */
double task_size_on(const struct compared_case *each, const char *key);

/* Over a sweep of `work`: from where a pool's efficiency stays above this fraction. */
struct useful_size task_size_useful(const GPtrArray *sweep, const char *label, double efficiency);
/* Likewise, from where one pool stays within TASK_SIZE_CREATION_MARGIN of another. */
struct useful_size task_size_catches_up(const GPtrArray *sweep, const char *creating,
                                        const char *reusing);

#endif
