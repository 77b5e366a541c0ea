/* One workload at one point of the sweeps, and the pools that run it. */
#ifndef HARNESS_PLAN_PLAN_CASE_H
#define HARNESS_PLAN_PLAN_CASE_H

#include "harness/machine/placement.h"
#include "harness/plan/case_pool.h"
#include "harness/plan/section.h"

struct plan_case {
    struct case_id id;
    char *name; /* The id as one text. */
    struct traits traits;
    const struct workload *workload;
    struct workload_setting setting; /* What all its pools share; no pool is filled in. */
    GArray *swept; /* Of struct assignment: each sweep's key and value, as typed. */
    struct swept_pool_keys pool_keys;
    int rounds;
    bool rounds_is_set;
    int max_rounds;                  /* Exceeds `rounds` if the case may get extra rounds. */
    int sweep;                       /* Shared by the cases that come from sweeping one workload. */
    const struct section *pinned_by; /* NULL for the default policy. */
    bool explain, timeline;          /* Each gives every pool one more trial, which is not timed. */
    struct placement *placement;
    GPtrArray *pools; /* Of struct case_pool. The first is the baseline. */
};

static inline struct case_pool *case_pool_at(const struct plan_case *plan_case, guint index)
{
    return plan_case->pools->pdata[index];
}

/* In each field, 0 or NULL selects the default. */
struct case_options {
    int rounds;
    int64_t time_ns;
    bool time_is_set; /* If not, time_ns is the horizon. */
    const struct section *pinned_by;
    bool explain, timeline;
};

/* Makes the case for one combination of the values of `axes` (struct sweep_axis), counted from 0.
 * The case has no pools or placement yet, and its workload is not prepared. */
struct plan_case *plan_case_new(struct case_options options,
                                const struct resolved_workload *workload, const GPtrArray *axes,
                                int64_t combination, int cpus);
/* Sets the number of workers that `load` and `workers-per-producer` go by. */
void plan_case_set_size(struct plan_case *plan_case, int workers);
void plan_case_free(void *plan_case);
/* Returns the threads that the case needs with its widest pool. */
struct thread_needs plan_case_threads(const struct plan_case *plan_case);

#endif
