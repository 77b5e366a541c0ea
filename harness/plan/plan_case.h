/* A case is one workload at one point of the sweeps, together with the pools that run it. */
#ifndef HARNESS_PLAN_PLAN_CASE_H
#define HARNESS_PLAN_PLAN_CASE_H

#include "harness/machine/placement.h"
#include "harness/plan/case_pool.h"
#include "harness/plan/section.h"

struct plan_case {
    struct case_id id;
    char *name; /* The id, formatted as one string. */
    struct traits traits;
    const struct workload *workload;
    /* The settings that all the case's pools share. The pool-specific fields are not set. */
    struct workload_setting setting;
    GArray *swept; /* Each element is a struct assignment: one sweep's key and value, as typed. */
    struct swept_pool_keys pool_keys;
    int rounds;
    bool rounds_is_set;
    int max_rounds; /* Greater than `rounds` if the case may get extra rounds. */
    /* Cases that come from sweeping the same workload share this number. */
    int sweep;
    /* The section that sets the pin policy, or NULL for the default policy. */
    const struct section *pinned_by;
    /* Each of these flags gives every pool one more trial, which is not timed. */
    bool explain, timeline;
    struct placement *placement;
    GPtrArray *pools; /* Each element is a struct case_pool. The first is the baseline. */
};

static inline struct case_pool *case_pool_at(const struct plan_case *plan_case, guint index)
{
    return plan_case->pools->pdata[index];
}

/* An axis is a sweep applied to one workload and its pools. */
struct sweep_axis {
    const struct sweep *sweep;
    /* True if the swept key belongs to the pools, and false if it belongs to the workload. */
    bool of_pools;
    bool is_text; /* Letter case and spaces matter in the values. */
    /* The array has an entry for each value of the sweep. An entry's key is NULL if only a plug-in
     * can parse the value. */
    struct value *values;
};

/* The swept key must belong to `pools` or to the workload. */
struct sweep_axis *axis_new(const struct resolved_sweep *resolved, const struct workload *workload,
                            const GPtrArray *pools, GError **error);
void axis_free(void *axis);
#define axis_at(axes, i) ((struct sweep_axis *)(axes)->pdata[i])

/* In each field, 0 or NULL selects the default. */
struct case_options {
    int rounds;
    int64_t time_ns;
    /* If this is set, every trial lasts time_ns. Otherwise only the long trials do. */
    bool time_is_set;
    const struct section *pinned_by;
    bool explain, timeline;
};

/* Makes the case for one combination of the axes' values; combinations are numbered from 0. Each
 * element of `axes` is a struct sweep_axis. The case has no pools or placement yet, and its
 * workload is not prepared. */
struct plan_case *plan_case_new(struct case_options options,
                                const struct resolved_workload *workload, const GPtrArray *axes,
                                int64_t combination, int cpus);
/* Sets the worker count from which the keys `load` and `workers-per-producer` are computed. */
void plan_case_set_size(struct plan_case *plan_case, int workers);
void plan_case_free(void *plan_case);
/* Returns the threads that the case needs for its largest pool. */
struct thread_needs plan_case_threads(const struct plan_case *plan_case);

#endif
