/* Decides which CPU each thread gets under a pin policy. */
#ifndef HARNESS_MACHINE_PLACEMENT_H
#define HARNESS_MACHINE_PLACEMENT_H

#include "harness/machine/topology.h"

#include <stdbool.h>

#define MAX_PRODUCERS 1024
#define MAX_WORKERS 4096

struct placement {
    /* The policy that was applied: none, compact, cores, spread, slow or a CPU list. */
    char *policy;
    /* Each element is one thread's OS CPU index, as an int, or -1 for any CPU. Both arrays are
     * empty under the policy "none". */
    GArray *producers;
    GArray *workers;
    bool producers_alone; /* Each producer is pinned to a CPU that no other thread gets. */
};

struct thread_needs {
    int producers, workers;
    /* True if the workers compute for as long as there are tasks, and no producer has a schedule to
     * keep. Workers that have no CPU of their own may then share the producers' CPUs. */
    bool always_busy;
    /* True if the producer runs tasks in place of one worker, which then stays idle. Which worker
     * stays idle is not known in advance. So the worker that would share the producer's CPU is left
     * unpinned, and the kernel can move it to the free CPU. */
    bool producers_compute;
};

const char *placement_default(const struct topology *topology, struct thread_needs needs);
/* Returns the names of the pin policies worth comparing on this machine: `cores`, and each policy
 * that places threads differently from `cores` here. */
GPtrArray *placement_contrasts(const struct topology *topology);
/* A NULL policy means the default. */
struct placement *placement_new(const struct topology *topology, const char *policy,
                                struct thread_needs needs, GError **error);
void placement_free(struct placement *placement);

#endif
