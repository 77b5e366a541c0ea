/* One case by one metric: each pool's figure, and the one verdict of each pair of pools. */
#ifndef RESULTS_ANALYSIS_COMPARED_CASE_H
#define RESULTS_ANALYSIS_COMPARED_CASE_H

#include "results/analysis/compared_pool.h"

/* A view is the same case compared by another metric. Where a function takes a view, VIEWS may
 * stand for the case's own metric. */
enum view { VIEW_TIME, VIEW_MEDIAN, VIEW_P99, VIEW_CPU, VIEW_MEMORY, VIEW_RECOVERY, VIEWS };

struct compared_case {
    const char *name;
    const struct result_case *source; /* With two runs, this is from the new one. */
    const struct result_set *set;     /* The file; with two runs, the new one. */
    const char *baseline; /* NULL if there is none, so that the pools are only listed. */
    struct metric metric;
    enum topic topic; /* The workload's topic, narrowed by the case's keys. */
    bool paired;      /* Its pools ran in the same rounds. */
    struct verdict_design design;
    size_t pool_count;
    struct compared_pool *pools;
    /* verdicts[i * pool_count + j] is pool i over pool j. NULL if the pools are compared only with
     * the baseline. */
    struct verdict *verdicts;
    /* The same case by other metrics. A view may be this case itself, and is NULL if no pool has
     * that metric. A separate view has no views of its own. */
    struct compared_case *views[VIEWS];
};

/* A pool's result, with the case and the file that hold it. */
struct located_result {
    const struct result_set *set;
    const struct result_case *owner;
    const struct result_pool *result;
};

/* Both functions fill in `each`, which must not move afterwards because its pools point to it. A
 * NULL baseline or metric means the case's own. */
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

/* A figure below this value is compared as if it were this value, because smaller differences must
 * not decide a verdict. It is NAN for most metrics. */
double compared_floor(const struct result_pool *result, const char *metric);
/* Whether the pool's figure is a recovery time that lasts until the next surge. The true time is
 * then longer, or the pool never recovers. */
bool compared_never_recovers(const struct compared_case *each, const struct compared_pool *pool);
/* Returns a pool's rounds as they are compared: a total is divided by its metric_divisor, and a
 * pool that failed has no rounds. The caller unrefs the array. */
GArray *compared_values(const struct result_pool *result, const char *metric);
/* The median and quartiles that are shown for a pool, after the same division. */
struct quartiles compared_figure(const struct result_pool *result, const char *metric);

static inline const struct compared_case *compared_case_at(const GPtrArray *cases, guint index)
{
    return cases->pdata[index];
}

#endif
