/* An axis is a sweep applied to one workload and its pools. It records whether the swept key
 * belongs to the pools or to the workload, and holds the parsed values. */
#ifndef HARNESS_PLAN_AXIS_H
#define HARNESS_PLAN_AXIS_H

#include "harness/plan/resolve.h"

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

#endif
