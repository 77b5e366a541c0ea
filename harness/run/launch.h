/* Runs a trial in a process of its own. */
#ifndef HARNESS_RUN_LAUNCH_H
#define HARNESS_RUN_LAUNCH_H

#include "harness/process/reply.h"
#include "harness/run/record.h"

struct launch {
    const struct run_basis *basis;
    const struct plan_case *plan_case;
    int round; /* EXPLAIN_ROUND runs all the instrumented trials that the case asks for. */
    bool is_short;
    int64_t operations;
};

/* Runs a trial and fills the empty `reply`, which the caller clears. Returns false if the run was
 * interrupted, or after setting *error. */
bool launch_trial(struct launch launch, const struct case_pool *case_pool,
                  struct trial_reply *reply, GError **error);

#endif
