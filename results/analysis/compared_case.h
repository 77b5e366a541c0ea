/* Compares the pools of one case by one metric. Each pool gets a figure, and each pair a
 * verdict. */
#ifndef RESULTS_ANALYSIS_COMPARED_CASE_H
#define RESULTS_ANALYSIS_COMPARED_CASE_H

#include "results/analysis/compared_pool.h"

/* A view is the same case compared by another metric. A function that takes a view may also accept
 * VIEWS, which means the case's main metric. */
enum view { VIEW_TIME, VIEW_MEDIAN, VIEW_P99, VIEW_CPU, VIEW_MEMORY, VIEW_RECOVERY, VIEWS };

struct compared_case {
    const char *name;
    const struct result_case *source; /* When two runs are compared, this is the new run's case. */
    /* The result file. When two runs are compared, this is the new one. */
    const struct result_set *set;
    const char *baseline; /* The baseline's label. If it is NULL, the pools are only listed. */
    struct metric metric;
    enum topic topic; /* The workload's topic, narrowed by the case's keys. */
    bool paired;      /* True if the case's pools ran in the same rounds. */
    struct verdict_design design;
    size_t pool_count;
    struct compared_pool *pools;
    /* verdicts[i * pool_count + j] judges pool i's figure divided by pool j's. The array is NULL if
     * the pools are compared only with the baseline. */
    struct verdict *verdicts;
    /* The same case compared by other metrics. An entry is NULL if no pool has that metric, and
     * points to this struct if the metric is the main one. In a view, every entry is NULL. */
    struct compared_case *views[VIEWS];
    /* Each element is a struct ranking. There is one, or one for each rejection policy. The array
     * is empty if `verdicts` is NULL. */
    GPtrArray *rankings;
};

/* Both functions fill in `each`, which must not move afterwards because its pools point to it. If
 * `baseline` or `metric` is NULL, the case's default is used. */
void compared_case_init(struct compared_case *each, const struct result_set *set,
                        const struct result_case *source, const char *baseline, const char *metric,
                        double margin);
/* Only `result`, `owner` and `set` may be filled in `old` and `now`. */
void compared_case_init_runs(struct compared_case *each, struct compared_pool old,
                             struct compared_pool now, const char *metric, double margin);
void compared_case_clear(struct compared_case *each);

/* Returns the pool with this label, or NULL if there is none. Either argument may be NULL. */
const struct compared_pool *compared_case_find(const struct compared_case *each, const char *label);
/* Returns the labels of the pools of `cases` (struct compared_case), each once and in order of
 * first appearance. The caller unrefs the array. */
GPtrArray *compared_labels(const GPtrArray *cases);
/* Returns the verdict on the pool's figure divided by its rival's, or verdict_none if either is
 * NULL. */
struct verdict compared_case_verdict(const struct compared_case *each,
                                     const struct compared_pool *pool,
                                     const struct compared_pool *rival);

/* Returns the metric's floor, or NAN if it has none, as most do. Smaller figures are raised to the
 * floor so that negligible differences cannot decide a verdict. */
double compared_floor(const struct result_pool *result, const char *metric);
/* Whether the metric is the recovery time, and the pool had not recovered when the next surge
 * began. */
bool compared_never_recovers(const struct compared_case *each, const struct compared_pool *pool);
/* Returns the values (struct round_value) by which a pool is compared. Each is raised to the
 * metric's floor and divided by its metric_divisor. A pool that failed has no values. The caller
 * unrefs the array. */
GArray *compared_values(const struct result_pool *result, const char *metric);
/* Returns the median and quartiles to show for a pool. A total is divided by its metric_divisor. */
struct quartiles compared_figure(const struct result_pool *result, const char *metric);

static inline const struct compared_case *compared_case_at(const GPtrArray *cases, guint index)
{
    return cases->pdata[index];
}

#endif
