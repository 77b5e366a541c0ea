/* How fast this machine's cores do a task's work. */
#ifndef HARNESS_MACHINE_SPEED_H
#define HARNESS_MACHINE_SPEED_H

#include "harness/machine/topology.h"

struct speed {
    double steps_per_us; /* On the fastest kind of core, which is what `work` is counted in. */
    /* Each kind's speed as a share of that. All are 0 where the cores are alike. */
    double of_kind[MAX_CPU_KINDS];
};

/* Pins the calling thread to a core of each kind in turn, and then restores its mask. */
struct speed speed_measure(const struct topology *topology);

/* To and from a result file's "calibration". */
void speed_record(struct speed speed, struct facts *calibration);
struct speed speed_recall(const struct facts *calibration);

#endif
