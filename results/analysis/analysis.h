/* The analysis holds every figure, verdict and rank that is derived from a result file, or from two
 * runs. It is computed once and every output only reads it, so the outputs cannot disagree. */
#ifndef RESULTS_ANALYSIS_ANALYSIS_H
#define RESULTS_ANALYSIS_ANALYSIS_H

#include "results/analysis/ranking.h"
#include "results/analysis/scaling.h"
#include "results/analysis/task_size.h"

/* A row that only one of two files has. */
struct unmatched_row {
    const struct result_pool *result;
    const char *file; /* "old" or "new". */
};

struct analysis {
    const struct result_set *set;
    /* The earlier of two runs, or NULL. With two runs, there is a case for each row that both files
     * have, and the case's two pools are labelled "old" and "new". */
    const struct result_set *old;
    GArray *unmatched;  /* Each element is a struct unmatched_row. */
    const char *metric; /* The metric that the caller chose, or NULL to use each case's own. */
    double margin;
    size_t case_count;
    struct compared_case *cases;
    GPtrArray *pools; /* Every struct compared_pool of `cases`, case by case. */

    /* The fields below need pools that ran in the same rounds. They are empty when two runs are
     * compared, and for a file from `tune` or from another program. */
    GPtrArray *labels;    /* Every pool's label, in the order of the run. */
    double usual_workers; /* The commonest worker count; NAN if the file does not say. */
    /* Each element is a struct ranking, one for each topic that has ranked pools. */
    GPtrArray *topics;
    GArray *task_sizes; /* Each element is a struct task_sizes. */
    GArray *scaling;    /* Each element is a struct scaling. */
    /* The longest sweep of a loop's grain. Each element is a struct compared_case. */
    GPtrArray *grain_sweep;
};

/* If `baseline` or `metric` is NULL, each case uses its own. The arguments must outlive the
 * result. */
struct analysis *analysis_new(const struct result_set *set, const char *baseline,
                              const char *metric);
struct analysis *analysis_of_runs(const struct result_set *old, const struct result_set *set,
                                  const char *metric);
void analysis_free(struct analysis *analysis);

/* Returns the labels of the ranked pools: those of the first topic in rank order, then any further
 * ones from each later topic. The caller unrefs the array. */
GPtrArray *analysis_labels_by_rank(const struct analysis *analysis);
/* Returns the pool's thresholds on the sweep of `work` that includes this case, or NULL. */
const struct task_sizes *analysis_task_sizes(const struct analysis *analysis,
                                             const struct compared_case *each, const char *label);

#endif
