/* All that is worked out from a result file, or from two runs: every figure, verdict and rank. It
 * is computed once, and the terminal, the tables, the JSON, the figures and the report only read
 * it, so they cannot disagree. */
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
    /* The earlier of two runs, or NULL. With two runs, each case stands for one row that both files
     * have, and its two pools are labelled "old" and "new". */
    const struct result_set *old;
    GArray *unmatched;  /* Of struct unmatched_row. */
    const char *metric; /* As the caller chose it; NULL for each case's own. */
    double margin;
    size_t case_count;
    struct compared_case *cases;

    /* The fields below are empty unless the pools ran in the same rounds. So they are empty for two
     * runs, for a search by `tune` and for another program's file. */
    GPtrArray *labels;      /* Every pool's label, in the order of the run. */
    double usual_workers;   /* The commonest worker count; NAN if the file does not say. */
    GHashTable *rankings;   /* See analysis_rankings. */
    GPtrArray *topics;      /* Of struct ranking: one for each topic that has ranked pools. */
    GArray *task_sizes;     /* Of struct task_sizes. */
    GArray *scaling;        /* Of struct scaling. */
    GPtrArray *grain_sweep; /* The longest sweep of a loop's grain, as struct compared_case. */
};

/* A NULL baseline or metric means each case's own. All the arguments must outlive the result. */
struct analysis *analysis_new(const struct result_set *set, const char *baseline,
                              const char *metric);
struct analysis *analysis_of_runs(const struct result_set *old, const struct result_set *set,
                                  const char *metric);
void analysis_free(struct analysis *analysis);

/* The rankings of a case or of one of its views: one, or one for each rejection policy. The array
 * is empty for a NULL case, and for one that is not ranked. */
const GPtrArray *analysis_rankings(const struct analysis *analysis,
                                   const struct compared_case *each);
/* The labels of the ranked pools, in the order of the first topic that has each. The caller unrefs
 * the array. */
GPtrArray *analysis_labels_by_rank(const struct analysis *analysis);
/* A pool's figures along the sweep of `work` that holds this case, or NULL. */
const struct task_sizes *analysis_task_sizes(const struct analysis *analysis,
                                             const struct compared_case *each, const char *label);

#endif
