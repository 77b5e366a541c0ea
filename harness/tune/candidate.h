/* The configurations of a plan, as the search sees them. */
#ifndef HARNESS_TUNE_CANDIDATE_H
#define HARNESS_TUNE_CANDIDATE_H

#include "harness/plan/plan.h"
#include "harness/simulate/forecast.h"
#include "harness/tune/search.h"
#include "results/model/histogram.h"
#include "results/model/row.h"

struct candidate {
    struct search_state state; /* First, so that the search's pointers are ours too. */
    const struct plan_case *plan_case;
    const struct case_pool *case_pool; /* The plan's, or else lengthened. */
    struct case_pool *lengthened;      /* NULL, or a copy with the time that the target needs. */
    char *spec;                        /* The pool's spec with the swept keys in it. */
    char *family;                      /* The same without the key that sets its threads. */
    char *label;                       /* What tells it from the others. */
    char *load;                        /* Such as "rate=700", if the load is swept; else NULL. */
    int threads;         /* The most that it can reach; POOL_MAX_THREADS for no limit. */
    double offered_load; /* The work that arrives, over what its threads can do; or 0. */

    /* Of a pool that is not simulated: the untimed arrivals that lead each trial, and whether they
     * are enough for its queue to settle. */
    size_t settling_tasks;
    bool settles;

    struct forecast forecast; /* With no periods until it is simulated. */
    GArray *simulated_trials; /* For each of its readings, the simulation's of the same tasks. */
    /* For each clause on a percentile, the tasks of all its trials. Else NULL. */
    struct histogram *tasks[TARGET_MAX_CLAUSES + 1];
};

struct candidates {
    GPtrArray *all;       /* Of struct candidate. */
    const char *workload; /* Its spec. */
    const char *load_key; /* The swept key that sets the load; NULL to find the cheapest. */
    guint left_out;       /* Combinations that cannot run. */
    const struct case_pool *first_left_out;
};

/* Refuses a plan that does not ask one clear question. `section` is what the plan was made from.
 * Clear the pools afterwards, also after a failure. */
bool candidates_gather(struct candidates *pools, const struct plan *plan,
                       const struct section *section, const struct target *target, GError **error);
void candidates_clear(struct candidates *pools);

void candidate_add_tasks(struct candidate *pool, const struct target *target,
                         const struct row *row);
/* A clause's percentile over the tasks of all the pool's trials. NAN for any other clause. */
double candidate_percentile(const struct candidate *pool, const struct target *target, int clause);

#endif
