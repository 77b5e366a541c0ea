/* A sweep applied to one workload and its pools: whose key it sets, and its parsed values. */
#ifndef HARNESS_PLAN_AXIS_H
#define HARNESS_PLAN_AXIS_H

#include "harness/plan/resolve.h"

struct sweep_axis {
    const struct sweep *sweep;
    bool of_pools; /* The key is the pools'; if false, it is the workload's. */
    bool is_text;  /* Letter case and spaces matter in the values. */
    /* One for each value of the sweep. A value's key is NULL if only a plug-in can parse it. */
    struct value *values;
};

/* The swept key must belong to `pools` or to the workload. */
struct sweep_axis *axis_new(const struct resolved_sweep *resolved, const struct workload *workload,
                            const GPtrArray *pools, GError **error);
void axis_free(void *axis);

#endif
