/* Which CPU each thread gets under a pin policy. */
#ifndef HARNESS_MACHINE_PLACEMENT_H
#define HARNESS_MACHINE_PLACEMENT_H

#include "harness/machine/topology.h"

#include <stdbool.h>

#define MAX_PRODUCERS 1024
#define MAX_WORKERS 4096

struct placement {
    char *policy; /* As applied: none, compact, cores, spread or a CPU list. */
    /* Of int: one OS CPU index for each thread, or -1 for any. Both are empty under none. */
    GArray *producers;
    GArray *workers;
    bool producers_alone; /* Each producer is pinned to a CPU that no other thread gets. */
};

struct thread_needs {
    int producers, workers;
    /* The workers compute for as long as there are tasks, and no producer has a schedule to keep.
     * Surplus workers then use the producers' CPUs too. */
    bool always_busy;
    /* A producer computes in the place of one worker. That worker may be any of them, so the one
     * that would share its CPU is left unpinned, to go wherever another is idle. */
    bool producers_compute;
};

const char *placement_default(const struct topology *topology, struct thread_needs needs);
/* A NULL policy means the default. */
struct placement *placement_new(const struct topology *topology, const char *policy,
                                struct thread_needs needs, GError **error);
void placement_free(struct placement *placement);

#endif
