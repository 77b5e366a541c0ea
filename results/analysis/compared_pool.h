/* One pool's figures on one case, and its verdict against the baseline. */
#ifndef RESULTS_ANALYSIS_COMPARED_POOL_H
#define RESULTS_ANALYSIS_COMPARED_POOL_H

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
    struct verdict of_rounds; /* Before any allowance for drift. */
    /* If the two did different work, or met an unknown drift: the ratio and the difference, as a
     * clause. Else NULL. */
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

#endif
