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
    STANDING_OVERLOADED,  /* The pool's queue grew without limit. */
    STANDING_EASIER,      /* The pool shed tasks, or ran them on the submitter. */
    STANDING_STAND_IN,    /* The case times only joins, and the pool has no join of its own. */
    STANDING_SERIAL,      /* The pool has no threads and is only a reference. */
    STANDING_UNSUPPORTED, /* The pool cannot run the case, or does not report the metric. */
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
    /* The case as compared by its main metric, even if this struct belongs to a view. */
    const struct compared_case *each;
    const char *label;
    bool baseline;

    /* The pool's figure. It is empty if the pool failed, because the rounds before the failure
     * would make the pool look better than it is. */
    struct quartiles value;
    struct humps humps;
    bool few_samples; /* There are too few samples for the percentile that is compared. */
    struct task_shares shares;
    bool overloaded;  /* The pool's queue grew without limit. */
    bool on_stand_in; /* poolbench supplied a join or loop that the pool lacks. */
    /* The pool's rejection policy. It is set only if the case times rejections. */
    const char *policy;
    /* Describes how an older file format measured this metric. NULL if the meaning is unchanged. */
    const char *former_meaning;
    enum standing standing;

    const struct compared_pool *against; /* The pool's baseline, or NULL if it has none. */
    struct verdict verdict;              /* Judges the pool's figure divided by its baseline's. */
    struct verdict before_drift;         /* The verdict before any allowance for drift. */
    /* NULL unless the pool and its baseline did different work, or ran on a machine whose drift is
     * unknown. The text gives their ratio and says what differed. */
    char *mismatch;
    bool mismatch_helps; /* The mismatch may favour this pool. */
};

static inline const struct compared_pool *compared_pool_at(const GPtrArray *pools, guint index)
{
    return pools->pdata[index];
}

#endif
