/* How far each pool's throughput rises with more workers or producers. */
#ifndef RESULTS_ANALYSIS_SCALING_H
#define RESULTS_ANALYSIS_SCALING_H

#include "results/analysis/compared_case.h"

/* Says how throughput changes beyond the pool's best number of threads. */
enum trend { TREND_NOT_MEASURED, TREND_LEVEL, TREND_SEEMS_LEVEL, TREND_FALLS, TREND_UNDECIDED };

/* Describes how one pool scales along one sweep. */
struct scaling {
    const char *key; /* "workers" or "producers". */
    /* The sweep's first case, which identifies the sweep. */
    const struct compared_case *sweep;
    guint cases; /* Counts the cases in which the pool has a figure. There are at least 2. */
    /* The pool's times at the first, best and last thread counts. The best count is the smallest
     * whose throughput is within the margin of the highest throughput. */
    const struct compared_pool *first, *best, *last;
    struct verdict speedup; /* The throughput at `best` divided by the throughput at `first`. */
    enum trend trend;
};

/* Takes an array of struct compared_case. Returns an array of struct scaling, grouped by sweep. */
GArray *scaling_find(const GPtrArray *cases);
/* Judges a pool's time on one case divided by its time on another. The risk of a false verdict is
 * divided among `candidates` comparisons. */
struct verdict scaling_verdict(const struct compared_pool *pool, const struct compared_pool *other,
                               int candidates);
/* Whether the run can show a gain from more threads. That needs more than two CPUs, or tasks that
 * mostly sleep. */
bool scaling_is_measurable(const struct compared_pool *pool);

#endif
