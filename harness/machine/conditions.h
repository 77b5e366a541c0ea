/* Reads the kernel's view of the conditions that affect measurements, such as CPU frequency
 * settings and load. */
#ifndef HARNESS_MACHINE_CONDITIONS_H
#define HARNESS_MACHINE_CONDITIONS_H

#include "harness/machine/kernel_files.h"
#include "harness/machine/topology.h"

/* A value that the kernel does not offer is "", -1 or NAN. Times are in seconds from an arbitrary
 * start, so only their differences are meaningful. */
struct conditions {
    /* The frequency governor of the allowed CPUs. It reads "performance" only if no allowed CPU has
     * another governor. */
    char governor[32];
    int turbo; /* Turbo boost is on (1) or off (0). */
    struct quota quota;
    double now;
    double busy, not_busy, stolen; /* Each of these times is summed over the allowed CPUs. */
    double own;                    /* The CPU time of this process and its children. */
};

/* Reads ROOT/proc and ROOT/sys. root is "" except in tests. */
struct conditions conditions_read(const char *root, const struct topology *topology);

#endif
