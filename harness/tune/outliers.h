/* Finds the few minutes of a trace that need far more threads than the rest, as a stall does. */
#ifndef HARNESS_TUNE_OUTLIERS_H
#define HARNESS_TUNE_OUTLIERS_H

#include "harness/simulate/scenario.h"
#include "workloads/traces/skips.h"

struct outliers {
    /* These are values for the key `skip`, and are NULL if there are no outliers. `periods` names
     * only the outliers, and `skip` adds the periods that the workload already skips. */
    char *periods, *skip;
    /* A fixed pool needs these sizes with and without the outliers. `threads` is 0 if no size meets
     * the target. */
    int threads, threads_without;
    /* The outliers' tasks last this many times as long as the others, and arrive this many times as
     * fast. */
    double longer, faster;
};

/* `periods` comes from a forecast of the scenario, whose traffic is the trace of `params`. The
 * sizes allow for `headroom_percent` more traffic. */
struct outliers outliers_find(struct scenario scenario, const GArray *periods,
                              const struct workload_params *params, int headroom_percent);
void outliers_clear(struct outliers *outliers);

/* Returns the whole seconds of the trace's file in which the span's tasks arrive. */
struct skip outliers_logged_period(const struct workload_params *params, struct span span);

#endif
