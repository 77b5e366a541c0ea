/* The pools of each case against its baseline, or each row of a run against the same row of an
 * older one. Every output format shows this one model. */
#ifndef RESULTS_STATS_COMPARISON_H
#define RESULTS_STATS_COMPARISON_H

#include "results/model/result_set.h"
#include "results/stats/statistics.h"
#include "results/stats/verdict.h"

struct compared_pool {
    const struct result_pool *result;
    const struct result_case *owner;
    const struct result_set *set;
    const char *label;
    bool baseline;
    const struct compared_pool *against; /* Its baseline, if it has one. */
    /* Empty for a pool that failed: the rounds that it survived would flatter it. */
    struct quartiles value;
    struct verdict verdict;
    /* If the two did different work: the ratio and the difference, as a clause. Else NULL. */
    char *unequal;
    bool flattered;             /* The difference may favour this pool. */
    bool withheld;              /* The difference makes the verdict inconclusive. */
    const char *former_meaning; /* See meanings.h. */
    struct humps humps;

    /* Set by comparison_annotate. */
    bool few_samples;      /* Too few for the percentile that is compared. */
    double rejected_share; /* Of the tasks submitted. NAN where rejecting is the work itself. */
    char *note;            /* What to know before trusting the figures; may be "". */
    char *causes;          /* How it differs most from the baseline; may be "". */
};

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
    GArray *unmatched; /* Of struct unmatched_row. */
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
void comparison_free(struct comparison *comparison);

#endif
