/* Runs a trial in a process of its own. */
#ifndef HARNESS_RUN_LAUNCH_H
#define HARNESS_RUN_LAUNCH_H

#include "harness/process/reply.h"
#include "harness/run/record.h"

struct launch {
    const struct run_basis *basis;
    const struct plan_case *plan_case;
    GHashTable *states; /* See pool_state.h. */
    int round;          /* EXPLAIN_ROUND runs every instrumented trial that the basis asks for. */
    bool is_short;
    int64_t operations;
};

/* The count that suits the pool beside the others of its case. Ask for every pool's before the
 * round begins, since each trial may change its pool's own. */
int64_t launch_operations(struct launch launch, const struct case_pool *case_pool);
/* Fills an empty reply, which the caller clears. False if interrupted, or with *error set. */
bool launch_trial(struct launch launch, const struct case_pool *case_pool,
                  struct trial_reply *reply, GError **error);

#endif
