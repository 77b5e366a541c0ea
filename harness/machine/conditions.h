/* What the kernel says about the conditions for measuring. */
#ifndef HARNESS_MACHINE_CONDITIONS_H
#define HARNESS_MACHINE_CONDITIONS_H

#include "harness/machine/quota.h"
#include "harness/machine/topology.h"

/* A value that the kernel does not offer is "", -1 or NAN. Times are in seconds from an arbitrary
 * start, so only their differences are meaningful. */
struct conditions {
    /* The allowed CPUs' governor. It is "performance" only if none of them has another. */
    char governor[32];
    int turbo; /* 1 if on, 0 if off. */
    struct quota quota;
    double now;
    double busy, not_busy, stolen; /* Summed over the allowed CPUs. */
    double own;                    /* The CPU time of this process and its children. */
};

/* Reads ROOT/proc and ROOT/sys. root is "" except in tests. */
struct conditions conditions_read(const char *root, const struct topology *topology);

#endif
