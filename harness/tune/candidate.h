/* The configurations that a search chooses among, gathered from a plan. */
#ifndef HARNESS_TUNE_CANDIDATE_H
#define HARNESS_TUNE_CANDIDATE_H

#include "harness/plan/plan.h"
#include "harness/simulate/forecast.h"
#include "harness/tune/search.h"
#include "results/model/histogram.h"
#include "results/model/row.h"

struct candidate {
    /* Comes first, so that a search_state pointer casts to a candidate. */
    struct search_state state;
    const struct plan_case *plan_case;
    const struct case_pool *case_pool; /* Points into the plan, or to `lengthened`. */
    struct case_pool *lengthened;      /* NULL, or a copy with the time that the target needs. */
    char *spec;                        /* The pool's spec with the swept keys in it. */
    char *family;                      /* The spec without the key that sets its thread count. */
    char *label;                       /* A short name that tells it from the other candidates. */
    char *load;                        /* Such as "rate=700", if the load is swept; else NULL. */
    int threads;         /* The most threads it can reach; POOL_MAX_THREADS for no limit. */
    double offered_load; /* The arriving work as a share of what its threads can do; or 0. */

    /* Only for a pool that is not simulated: the number of untimed arrivals that start each trial,
     * and whether they are enough for its queue to settle. */
    size_t settling_tasks;
    bool settles;

    struct forecast forecast; /* Has no periods until the candidate is simulated. */
    GArray *simulated_trials; /* For each trial, the simulated reading of the same tasks. */
    /* For each clause on a percentile, the merged histogram of all trials. NULL for other
     * clauses. */
    struct histogram *tasks[TARGET_MAX_CLAUSES + 1];
};

struct candidates {
    GPtrArray *all;       /* Of struct candidate. */
    const char *workload; /* The workload's spec. */
    const char *load_key; /* The swept key that sets the load; NULL to find the cheapest. */
    guint left_out;       /* The number of combinations that cannot run. */
    const struct case_pool *first_left_out;
};

/* Gathers the candidates of `plan`, which was made from `section`. Refuses a plan that asks for
 * neither the cheapest pool nor the highest load. Call candidates_clear afterwards, even on
 * failure. */
bool candidates_gather(struct candidates *pools, const struct plan *plan,
                       const struct section *section, const struct target *target, GError **error);
void candidates_clear(struct candidates *pools);

void candidate_add_tasks(struct candidate *pool, const struct target *target,
                         const struct row *row);
/* Returns the clause's percentile over the tasks of all the pool's trials, or NAN if the clause is
 * not on a percentile. */
double candidate_percentile(const struct candidate *pool, const struct target *target, int clause);

#endif
