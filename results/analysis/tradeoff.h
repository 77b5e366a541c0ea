/* What a pool's latency costs: p50, p99, CPU and memory side by side. */
#ifndef RESULTS_ANALYSIS_TRADEOFF_H
#define RESULTS_ANALYSIS_TRADEOFF_H

#include "results/analysis/analysis.h"

enum { TRADEOFF_P50, TRADEOFF_P99, TRADEOFF_CPU, TRADEOFF_MEMORY, TRADEOFF_FIGURES };
extern const char *const tradeoff_metrics[TRADEOFF_FIGURES];

struct tradeoff {
    const struct compared_pool *pool;
    struct quartiles figures[TRADEOFF_FIGURES];
    bool easier; /* It shed tasks or ran them on the submitter, so it beats nobody. */
    /* NULL, or a pool that is shown to be better or tied on all four, and better on one. */
    const char *beaten_by;
};

/* A struct tradeoff for each pool that has all four; none unless the case times its tasks. The
 * caller unrefs the array. */
GArray *tradeoff_find(const struct comparison *comparison, const struct compared_case *each);

#endif
