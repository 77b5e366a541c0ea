/* A plan is a suite and the command line, expanded into cases. All invalid input is refused here,
 * before any trial runs. */
#ifndef HARNESS_PLAN_PLAN_H
#define HARNESS_PLAN_PLAN_H

#include "harness/plan/plan_case.h"
#include "harness/plan/suite.h"

enum { MAX_CASES = 10000, MAX_TRIALS = 200000 };

struct plan {
    GPtrArray *cases;         /* Each element is a struct plan_case. */
    GHashTable *pools;        /* Maps CASE/LABEL to its struct case_pool. */
    struct section *defaults; /* This section owns the pools that run when the user names none. */
};

static inline struct plan_case *plan_case_at(const struct plan *plan, guint index)
{
    return plan->cases->pdata[index];
}

/* `name` is CASE/LABEL. Returns NULL if the plan has no such pool. */
static inline const struct case_pool *plan_find_pool(const struct plan *plan, const char *name)
{
    return g_hash_table_lookup(plan->pools, name);
}

/* Settings in `overrides` replace the suite's, except workloads, which are added. The plan borrows
 * from both arguments. */
struct plan *plan_new(const struct suite *suite, const struct section *overrides,
                      const struct topology *topology, GError **error);
void plan_free(const struct plan *plan);

/* Returns 0 if no case has a horizon, because a given time or a trace sets every trial's length. */
int64_t plan_longest_horizon_ns(const struct plan *plan);
/* Caps every case's horizon at horizon_ns. Call this before the run begins. */
void plan_limit_horizon(struct plan *plan, int64_t horizon_ns);

#endif
