/* A sweep as it applies to one workload and its pools: whose key it sets, and the values read. */
#ifndef HARNESS_PLAN_AXIS_H
#define HARNESS_PLAN_AXIS_H

#include "harness/plan/resolve.h"

struct sweep_axis {
    const struct sweep *sweep;
    bool of_pools; /* Else of the workload. */
    bool is_text;  /* Letter case and spaces count in its values. */
    /* One for each of the sweep's. Its key is NULL if only a plug-in can read it. */
    struct value *values;
};

/* The sweep is of `pools`, or the workload has its key. */
struct sweep_axis *axis_new(const struct resolved_sweep *resolved, const struct workload *workload,
                            const GPtrArray *pools, GError **error);
void axis_free(void *axis);

#endif
