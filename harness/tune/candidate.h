/* The configurations that a search chooses among, gathered from a plan. */
#ifndef HARNESS_TUNE_CANDIDATE_H
#define HARNESS_TUNE_CANDIDATE_H

#include "harness/plan/plan.h"
#include "harness/simulate/forecast.h"
#include "harness/tune/search.h"
#include "results/model/histogram.h"
#include "results/model/row.h"

struct candidate {
    /* The state comes first, so that a search_state pointer casts to a candidate. */
    struct search_state state;
    const struct plan_case *plan_case;
    const struct case_pool *case_pool; /* This points into the plan, or to `lengthened`. */
    struct case_pool *lengthened;      /* The target may need a copy with longer trials. */
    char *spec;                        /* The spec includes the swept keys. */
    char *family; /* The family is the spec without the key that sets the size. */
    char *label;  /* The label is just long enough to tell the candidates apart. */
    char *load;   /* A sweep of the load gives text such as "rate=700". */
    int threads;  /* The pool can reach this many. POOL_MAX_THREADS means no limit. */
    /* The arriving work is this share of what the threads can do. It is 0 without a rate. */
    double offered_load;

    /* If the pool is not simulated, each trial starts with this many untimed arrivals. `settles`
     * says whether they are enough for the queue to reach its steady length. */
    size_t settling_tasks;
    bool settles;

    struct forecast forecast; /* This has no periods until the candidate is simulated. */
    /* The forecast with the traffic that --headroom adds. It has no periods unless that option is
     * given and the candidate meets the target with the traffic as it is. */
    struct forecast raised;
    GArray *simulated_trials; /* Each trial has the simulated reading of the same tasks here. */
    /* A clause on a percentile has the merged histogram of all trials. Other clauses have NULL. */
    struct histogram *tasks[TARGET_MAX_CLAUSES + 1];
};

struct candidates {
    GPtrArray *all;       /* Each element is a struct candidate. */
    const char *workload; /* The workload's spec. */
    const char *load_key; /* This swept key sets the load. It is NULL in a search for size. */
    guint left_out;       /* The number of combinations that cannot run. */
    const struct case_pool *first_left_out;
};

/* Gathers the candidates of `plan`, which was made from `section`. Refuses a plan that asks for
 * neither the cheapest pool nor the highest load. Call candidates_clear afterwards, even on
 * failure. */
bool candidates_gather(struct candidates *pools, const struct plan *plan,
                       const struct section *section, const struct target *target, GError **error);
void candidates_clear(struct candidates *pools);

/* Whether the pool meets the target in simulation, but not with the traffic that --headroom adds.
 */
static inline bool candidate_lacks_headroom(const struct candidate *pool)
{
    return pool->raised.periods && !pool->raised.met;
}

/* Returns the forecast that decided whether the pool meets the target. */
static inline const struct forecast *candidate_verdict(const struct candidate *pool)
{
    return candidate_lacks_headroom(pool) ? &pool->raised : &pool->forecast;
}

void candidate_add_tasks(struct candidate *pool, const struct target *target,
                         const struct row *row);
/* Returns the clause's value over the tasks of all the pool's trials. Returns NAN unless the clause
 * is on a percentile or on the share on time. */
double candidate_overall(const struct candidate *pool, const struct target *target, int clause);

#endif
