/* What a trial counts besides time: context switches and memory always, and under --explain the
 * pool's own events and the CPU's counters. */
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
    int hardware_fds[HARDWARE_COUNTERS]; /* 0 where the counter is not open. */
    int hardware_error;
    double bytes_before_pool; /* 0 unless the pool's own memory is watched. */
    bool user_only;           /* The counters leave the kernel out. */
};

/* Opens the CPU's counters. They also count every thread that the caller starts from now on. */
void meters_open_hardware(struct meters *meters);
/* Returns the design's build that counts events. A plug-in is returned unchanged, and its own
 * counters are read instead. */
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
