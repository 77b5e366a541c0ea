/* The meters count what a trial costs besides time. They always count context switches and memory.
 * Under --explain they also count the pool's own events and read the CPU's counters. */
#ifndef HARNESS_TRIAL_METERS_H
#define HARNESS_TRIAL_METERS_H

#include "harness/catalog/plugin.h"
#include "pools/counting/events.h"
#include "results/model/row.h"

enum {
    METER_VOLUNTARY,
    METER_INVOLUNTARY,
    METER_HARDWARE,
    HARDWARE_COUNTERS = 4,
    METER_POOL = METER_HARDWARE + HARDWARE_COUNTERS,
    METER_PLUGIN = METER_POOL + POOL_EVENTS,
    METERS = METER_PLUGIN + MAX_PLUGIN_COUNTERS,
};

/* A zeroed struct is valid, and counts only context switches and memory. */
struct meters {
    double totals[METERS];
    bool counts_pool_events;
    const struct poolbench_description *plugin;
    int plugin_counters;
    int hardware_fds[HARDWARE_COUNTERS]; /* An entry is 0 if its counter is not open. */
    int hardware_error;
    /* The anonymous memory in use before the pool was created, or 0 if the pool's memory is not
     * measured. */
    double bytes_before_pool;
    bool user_only; /* The hardware counters exclude kernel code. */
};

/* Opens the CPU's counters. They also count every thread that the caller starts from now on. */
void meters_open_hardware(struct meters *meters);
/* Returns the variant of the design that counts events. A plug-in's design is returned unchanged,
 * and the plug-in's own counters are read instead. */
const struct pool_design *meters_instrument(struct meters *meters,
                                            const struct pool_design *design);

/* From now on, whatever memory the process gains counts as the pool's. */
void meters_watch_pool_memory(struct meters *meters);

/* The totals grow by what happens between a start and a stop. */
void meters_start(struct meters *meters);
void meters_stop(struct meters *meters);

void meters_report(const struct meters *meters, struct facts *figures);
void meters_explain(const struct meters *meters, int64_t operations,
                    struct explanation *explanation);

#endif
