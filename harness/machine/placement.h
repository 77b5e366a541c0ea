/* Which CPU each thread gets under a pin policy. */
#ifndef HARNESS_MACHINE_PLACEMENT_H
#define HARNESS_MACHINE_PLACEMENT_H

#include "harness/machine/topology.h"

#include <stdbool.h>

#define MAX_PRODUCERS 1024
#define MAX_WORKERS 4096

struct placement {
    char *policy; /* As applied: none, compact, cores, spread, slow or a CPU list. */
    /* Each holds an int per thread: an OS CPU index, or -1 for any CPU. Both are empty under the
     * policy "none". */
    GArray *producers;
    GArray *workers;
    bool producers_alone; /* Each producer is pinned to a CPU that no other thread gets. */
};

struct thread_needs {
    int producers, workers;
    /* True if the workers compute for as long as there are tasks, and no producer has a schedule to
     * keep. Workers that have no CPU of their own may then share the producers' CPUs. */
    bool always_busy;
    /* True if a producer does the work of one worker, which then stays idle. Any worker may be the
     * idle one, so a worker that would share the producer's CPU is left unpinned, free to move to
     * the idle CPU. */
    bool producers_compute;
};

const char *placement_default(const struct topology *topology, struct thread_needs needs);
/* The names of the policy `cores`, and of each policy that means something else on this machine. */
GPtrArray *placement_contrasts(const struct topology *topology);
/* A NULL policy means the default. */
struct placement *placement_new(const struct topology *topology, const char *policy,
                                struct thread_needs needs, GError **error);
void placement_free(struct placement *placement);

#endif
