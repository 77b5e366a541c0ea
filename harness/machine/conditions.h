/* What the kernel says about the conditions for measuring. */
#ifndef HARNESS_MACHINE_CONDITIONS_H
#define HARNESS_MACHINE_CONDITIONS_H

#include "harness/machine/topology.h"

/* Whatever the kernel does not offer is "", -1 or NAN. Times are in seconds, and count from some
 * moment in the past, so only differences mean anything. */
struct conditions {
    char governor[32]; /* Of the allowed CPUs: any other stands before "performance". */
    int turbo;         /* 1 if on, 0 if off. */
    double quota;      /* In CPUs: the tightest of this cgroup and those above it. */
    double throttled_periods, throttled;
    double now;
    double busy, not_busy, stolen; /* Summed over the allowed CPUs. */
    double own;                    /* The CPU time of this process and its children. */
};

/* Reads ROOT/proc and ROOT/sys; root is "" but in tests. */
struct conditions conditions_read(const char *root, const struct topology *topology);

#endif
