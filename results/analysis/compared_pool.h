/* One pool's figures on one case, and its verdict against the baseline. */
#ifndef RESULTS_ANALYSIS_COMPARED_POOL_H
#define RESULTS_ANALYSIS_COMPARED_POOL_H

#include "results/model/result_set.h"
#include "results/stats/statistics.h"
#include "results/stats/verdict.h"

/* Whether a pool can be ranked on a case and, if it cannot, why. */
enum standing {
    STANDING_RANKED,
    STANDING_FAILED,
    STANDING_OVERLOADED,  /* Its queue grew without limit. */
    STANDING_EASIER,      /* It shed tasks, or ran them on the submitter. */
    STANDING_STAND_IN,    /* The case times only joins, and the pool has no join of its own. */
    STANDING_SERIAL,      /* It has no threads, and is there as a reference. */
    STANDING_UNSUPPORTED, /* It cannot run the case, or does not give the metric. */
};

/* What became of a pool's tasks, over all its rounds. */
struct task_shares {
    double rejected, caller_ran; /* Shares of the tasks that were submitted. */
    double completed;            /* Tasks completed per operation. */
};

struct compared_pool {
    const struct result_pool *result;
    const struct result_case *owner;
    const struct result_set *set;
    /* The pool's case by its own metric, even if this pool belongs to a view. */
    const struct compared_case *each;
    const char *label;
    bool baseline;

    /* Empty for a pool that failed: the rounds that it survived would flatter it. */
    struct quartiles value;
    struct humps humps;
    bool few_samples; /* There are too few samples for the percentile that is compared. */
    struct task_shares shares;
    bool overloaded;
    bool on_stand_in;           /* It has no join or loop of its own. */
    const char *policy;         /* Its rejection policy, where rejecting is what the case times. */
    const char *former_meaning; /* NULL, or how an older file format measured this metric. */
    enum standing standing;

    const struct compared_pool *against; /* Its baseline, if it has one. */
    struct verdict verdict;              /* The pool over its baseline. */
    struct verdict of_rounds;            /* The verdict before any allowance for drift. */
    /* NULL, unless the pool and its baseline did different work or met an unknown drift. It is then
     * a clause that gives their ratio and says what differed. */
    char *unequal;
    bool flattered; /* What `unequal` describes may favour this pool. */
};

static inline const struct compared_pool *compared_pool_at(const GPtrArray *pools, guint index)
{
    return pools->pdata[index];
}

#endif
