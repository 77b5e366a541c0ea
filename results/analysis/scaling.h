/* How far each pool's throughput rises with more workers or producers. */
#ifndef RESULTS_ANALYSIS_SCALING_H
#define RESULTS_ANALYSIS_SCALING_H

#include "results/analysis/compared_case.h"

/* Says how throughput changes beyond the pool's best number of threads. */
enum sequel {
    SEQUEL_NOT_MEASURED,
    SEQUEL_LEVEL,
    SEQUEL_SEEMS_LEVEL,
    SEQUEL_FALLS,
    SEQUEL_UNDECIDED
};

/* Describes how one pool scales along one sweep. */
struct scaling {
    const char *key; /* "workers" or "producers". */
    /* The sweep's first case, which is the same for all its pools. */
    const struct compared_case *sweep;
    guint cases; /* Counts the cases in which the pool has a figure. There are at least 2. */
    /* These are the pool's times at the first, best and last thread counts. The best is the
     * smallest count whose throughput is within the margin of the highest. */
    const struct compared_pool *first, *best, *last;
    struct verdict speedup; /* The throughput at `best` divided by the throughput at `first`. */
    enum sequel sequel;
};

/* Takes an array of struct compared_case. Returns an array of struct scaling, grouped by sweep. */
GArray *scaling_find(const GPtrArray *cases);
/* Judges a pool's time on one case divided by its time on another. The risk of a false verdict is
 * divided among `candidates` comparisons. */
struct verdict scaling_verdict(const struct compared_pool *pool, const struct compared_pool *other,
                               int candidates);
/* Whether extra threads could help. They can if the tasks sleep or the machine has more than two
 * CPUs. */
bool scaling_is_measurable(const struct compared_pool *pool);

#endif
