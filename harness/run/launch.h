/* Runs one trial in a process of its own. */
#ifndef HARNESS_RUN_LAUNCH_H
#define HARNESS_RUN_LAUNCH_H

#include "harness/process/reply.h"
#include "harness/run/record.h"

struct launch {
    const struct run_basis *basis;
    const struct plan_case *plan_case;
    const struct case_pool *case_pool;
    int64_t operations;
    int round; /* EXPLAIN_ROUND runs every instrumented trial that the basis asks for. */
};

/* Fills an empty reply, which the caller clears. False if interrupted, or with *error set. */
bool launch_trial(struct launch launch, struct trial_reply *reply, GError **error);

#endif
