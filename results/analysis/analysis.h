/* The pools of each case against its baseline, or each row of a run against the same row of an
 * older one. Every output format shows this one model. */
#ifndef RESULTS_ANALYSIS_ANALYSIS_H
#define RESULTS_ANALYSIS_ANALYSIS_H

#include "results/analysis/compared_pool.h"

struct compared_case {
    const char *name;
    const char *baseline; /* NULL if there is none, so that the pools are only listed. */
    struct metric metric;
    bool paired;
    size_t pool_count;
    struct compared_pool *pools;
};

/* A row that only one of two files has. */
struct unmatched_row {
    const struct result_pool *result;
    const char *file; /* "old" or "new". */
};

struct comparison {
    const struct result_set *set;
    /* If not NULL, each case is a row's name, and its pools are "old" and "new". */
    const struct result_set *old;
    GArray *unmatched;             /* Of struct unmatched_row. */
    const char *baseline, *metric; /* As the caller chose them; NULL for each case's own. */
    double margin;
    size_t case_count;
    struct compared_case *cases;

    /* Set by comparison_annotate. */
    GPtrArray *warnings; /* Sentences about a whole run. */
    guint file_warnings; /* With one file: how many of those, at the start, say it is incomplete. */
    GPtrArray *differences; /* Between the two runs' machines, builds and calibrations. */

    const struct gate *gate; /* NULL, unless the caller sets one for the printers to show. */
};

/* A NULL baseline or metric means each case's own. All the arguments must outlive the result. */
struct comparison *comparison_new(const struct result_set *set, const char *baseline,
                                  const char *metric);
struct comparison *comparison_of_runs(const struct result_set *old, const struct result_set *set,
                                      const char *metric);
/* The same cases and pools, in the same order, compared by another metric. */
struct comparison *comparison_by_metric(const struct comparison *model, const char *metric);
void comparison_free(struct comparison *comparison);

/* NULL if the case has no pool with this label. */
const struct compared_pool *comparison_find(const struct compared_case *each, const char *label);
enum topic comparison_topic(const struct compared_case *each);
/* The pool that stands for a design: the one of that name, else the first. NULL if none ran. */
const char *comparison_label_of(const struct result_set *set, const char *design);

/* The margin among the run's options, or the default. Of two runs, the new one's counts. */
double comparison_margin(const struct result_set *set);
/* The rounds of a pool as they are compared: none if it failed, and a total over its divisor. The
 * caller unrefs them. */
GArray *comparison_values(const struct result_pool *result, const char *metric);
/* The figure that those rounds give. */
struct quartiles comparison_figure(const struct result_pool *result, const char *metric);
/* The quotient of two pools' result_pool_percentile, which is then their ratio. Else NAN. */
double comparison_percentile_ratio(const struct result_pool *over, const struct result_pool *under,
                                   const char *metric);

#endif
