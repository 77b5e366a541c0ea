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
    struct workload_setting setting; /* With no pool. */
    GArray *swept; /* Of struct assignment: each sweep's key and value, as typed. */
    struct swept_pool_keys pool_keys;
    int rounds;
    bool rounds_is_set;
    int max_rounds;                  /* Above rounds if it may go on until it is settled. */
    int sweep;                       /* The same for the cases that one workload's sweeps make. */
    const struct section *pinned_by; /* NULL for the default policy. */
    bool explain, timeline;          /* Each gives every pool one more trial, which is not timed. */
    struct placement *placement;
    GPtrArray *pools; /* Of struct case_pool. The first is the baseline. */
};

static inline struct case_pool *case_pool_at(const struct plan_case *plan_case, guint index)
{
    return plan_case->pools->pdata[index];
}

/* 0 or NULL for the default. */
struct case_options {
    int rounds;
    int64_t time_ns;
    bool time_is_set; /* If not, time_ns is the horizon. */
    const struct section *pinned_by;
    bool explain, timeline;
};

/* The case for one combination, from 0, of the values of `axes`, which are struct sweep_axis. It
 * has no pools or placement yet, and its workload is not prepared. */
struct plan_case *plan_case_new(struct case_options options,
                                const struct resolved_workload *workload, const GPtrArray *axes,
                                int64_t combination, int cpus);
void plan_case_free(void *plan_case);
/* What its widest pool needs. */
struct thread_needs plan_case_threads(const struct plan_case *plan_case);

#endif
