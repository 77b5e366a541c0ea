/* One case by one metric: each pool's figure, and the one verdict of each pair of pools. */
#ifndef RESULTS_ANALYSIS_COMPARED_CASE_H
#define RESULTS_ANALYSIS_COMPARED_CASE_H

#include "results/analysis/compared_pool.h"

/* The harness itself adds a few dozen pages while a pool runs. So that those decide nothing, a pool
 * that adds less memory than this is compared as if it added this much. */
enum { LEAST_POOL_BYTES = 1 << 20 };

/* The metrics by which a case is compared as well, whatever its own metric is. */
enum view { VIEW_TIME, VIEW_MEDIAN, VIEW_P99, VIEW_CPU, VIEW_MEMORY, VIEWS };

struct compared_case {
    const char *name;
    const struct result_case *source; /* Of two runs, the new one's. */
    const struct result_set *set;     /* Likewise. */
    const char *baseline; /* NULL if there is none, so that the pools are only listed. */
    struct metric metric;
    enum topic topic; /* Its workload's, refined by its keys. */
    bool paired;      /* Its pools ran in the same rounds. */
    struct verdict_design design;
    size_t pool_count;
    struct compared_pool *pools;
    /* Each pool over each other, row by row. NULL where only the baseline is compared with. */
    struct verdict *verdicts;
    /* The same case by other metrics. A view may be this case itself, and is NULL if no pool has
     * that metric. Only a case of an analysis has views. */
    struct compared_case *views[VIEWS];
};

/* A pool's result, with the case and the file that hold it. */
struct located_result {
    const struct result_set *set;
    const struct result_case *owner;
    const struct result_pool *result;
};

/* Each fills in `each`, which must then stay where it is. A NULL baseline or metric means the
 * case's own. */
void compared_case_init(struct compared_case *each, const struct result_set *set,
                        const struct result_case *source, const char *baseline, const char *metric,
                        double margin);
void compared_case_init_runs(struct compared_case *each, struct located_result old,
                             struct located_result now, const char *metric, double margin);
void compared_case_clear(struct compared_case *each);

/* NULL if the case has no pool with this label. Either argument may be NULL. */
const struct compared_pool *compared_case_find(const struct compared_case *each, const char *label);
/* The pool's figure over its rival's. It is verdict_none if either is NULL. */
struct verdict compared_case_verdict(const struct compared_case *each,
                                     const struct compared_pool *pool,
                                     const struct compared_pool *rival);

/* The rounds of a pool as they are compared: none if it failed, and a total over its divisor. The
 * caller unrefs them. */
GArray *compared_values(const struct result_pool *result, const char *metric);
/* The figure that those rounds give. */
struct quartiles compared_figure(const struct result_pool *result, const char *metric);

static inline const struct compared_case *compared_case_at(const GPtrArray *cases, guint index)
{
    return cases->pdata[index];
}

#endif
