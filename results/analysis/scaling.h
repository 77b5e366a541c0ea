/* How far each pool's throughput rises with more workers or producers. */
#ifndef RESULTS_ANALYSIS_SCALING_H
#define RESULTS_ANALYSIS_SCALING_H

#include "results/analysis/compared_case.h"

/* What happens after a pool's best size. */
enum sequel {
    SEQUEL_NOT_MEASURED,
    SEQUEL_LEVEL,
    SEQUEL_SEEMS_LEVEL,
    SEQUEL_FALLS,
    SEQUEL_UNDECIDED
};

/* One pool on one sweep. */
struct scaling {
    const char *key; /* "workers" or "producers". */
    /* The sweep's first case, which is the same for all its pools. */
    const struct compared_case *sweep;
    guint cases; /* Those on which the pool has a figure; at least 2. */
    /* The pool, compared by time, at the first size, the best and the last. The best is the
     * smallest size whose throughput is within the margin of the highest. */
    const struct compared_pool *first, *best, *last;
    struct verdict speedup; /* The throughput at `best` over that at `first`. */
    enum sequel sequel;
};

/* Takes an array of struct compared_case, and returns one of struct scaling, sweep by sweep. */
GArray *scaling_find(const GPtrArray *cases);
/* One pool's time on one case over its time on another. `candidates` share the risk. */
struct verdict scaling_verdict(const struct compared_pool *pool, const struct compared_pool *other,
                               int candidates);
/* Whether more threads could show anything here: the tasks sleep, or there are over two CPUs. */
bool scaling_is_measurable(const struct compared_pool *pool);

#endif
