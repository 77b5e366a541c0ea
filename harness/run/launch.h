/* Runs trials, each in a process of its own. */
#ifndef HARNESS_RUN_LAUNCH_H
#define HARNESS_RUN_LAUNCH_H

#include "harness/process/reply.h"
#include "harness/run/record.h"

struct launch {
    const struct run_basis *basis;
    const struct plan_case *plan_case;
    GHashTable *states; /* See pool_state.h. */
    int round;          /* EXPLAIN_ROUND runs every instrumented trial that the basis asks for. */
};

/* One trial for each of the pools. They can be several only in a timed round of a sliced case, and
 * then take turns. Fills empty replies, which the caller clears. False if interrupted, or with
 * *error set. */
bool launch_trials(struct launch launch, const struct case_pool *const *pools, int count,
                   struct trial_reply *replies, GError **error);

#endif
