/* The configurations that a search chooses among, gathered from a plan. */
#ifndef HARNESS_TUNE_CANDIDATE_H
#define HARNESS_TUNE_CANDIDATE_H

#include "harness/plan/plan.h"
#include "harness/simulate/forecast.h"
#include "results/model/histogram.h"
#include "results/model/row.h"

enum search_status {
    SEARCH_UNTRIED,
    SEARCH_PREDICTED, /* The pool meets the target in simulation, and has had no trial. */
    SEARCH_OPEN,      /* The pool's screening has begun. */
    SEARCH_PROMISING,
    SEARCH_CONFIRMED,
    SEARCH_TOO_CLOSE,
    SEARCH_MISSES,
    SEARCH_RULED_OUT, /* The simulation shows that the pool misses. */
    SEARCH_HOPELESS,  /* The offered load is far beyond the pool's capacity. */
    SEARCH_FEW_SAMPLES,
    SEARCH_NO_METRIC,
    SEARCH_FAILED,
};
/* The name of each status, as the result file spells it. */
extern const char *const search_status_names[];

/* One configuration of a pool, under one load. */
struct candidate {
    const struct plan_case *plan_case;
    const struct case_pool *case_pool; /* Points into the plan, or to `lengthened`. */
    struct case_pool *lengthened;      /* A copy with longer trials, if the target needs them. */
    char *spec;                        /* The pool's spec, with the swept keys added. */
    char *family;                      /* `spec` without the key that sets the pool's size. */
    char *label;                       /* A short name that tells this candidate from the others. */
    char *load;  /* Text such as "rate=700" if the load is swept, and otherwise NULL. */
    int threads; /* The most threads that the pool can have. POOL_MAX_THREADS means no limit. */
    /* The lowest cost wins. The cost is `threads` or, if the load is swept, minus the load. */
    double cost;
    /* The arriving work divided by what the threads can do, or 0 if the workload has no rate. */
    double offered_load;

    /* If the pool is not simulated, each trial starts with this many untimed arrivals. `settles`
     * says whether they are enough for the queue to reach its steady length. */
    size_t settling_tasks;
    bool settles;

    struct forecast forecast; /* forecast.periods is NULL until the candidate is simulated. */
    /* The forecast with the traffic that --headroom adds. raised.periods is NULL unless that option
     * is given and the candidate meets the target with the original traffic. */
    struct forecast raised;
    struct reading predicted; /* The worst figures of the forecast that decided `status`. */

    enum search_status status;
    GArray *readings;         /* One struct reading for each trial. */
    GArray *simulated_trials; /* For each trial, the simulation's reading of the same tasks. */
    int screened;             /* How many trials ran before confirmation began. */
    int attempt;              /* Which of the search's confirmations this was, from 1; or 0. */
    bool misses_overall;      /* Most trials meet the target, but their merged tasks miss it. */
    /* A clause on a percentile has the merged histogram of all trials. Other clauses have NULL. */
    struct histogram *tasks[TARGET_MAX_CLAUSES + 1];
    char *failure; /* How and why a trial failed, or NULL. */
};

struct candidates {
    GPtrArray *all;       /* Each element is a struct candidate. */
    const char *workload; /* The workload's spec. */
    const char *load_key; /* The swept key that sets the load, or NULL if the load is fixed. */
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
