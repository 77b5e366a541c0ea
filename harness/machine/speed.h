/* Measures how fast this machine's cores do a task's work. */
#ifndef HARNESS_MACHINE_SPEED_H
#define HARNESS_MACHINE_SPEED_H

#include "harness/machine/topology.h"

struct speed {
    /* The speed of the fastest kind of core. A task's `work` is its time on such a core. */
    double steps_per_us;
    /* The speed of each kind of core, as a share of steps_per_us. All entries are 0 if the cores
     * are alike. */
    double of_kind[MAX_CPU_KINDS];
};

/* Measures the speeds by pinning the calling thread to a core of each kind in turn. Restores the
 * thread's CPU mask afterwards. */
struct speed speed_measure(const struct topology *topology);

/* These functions write the speeds to a result file's "calibration" object, and read them back. */
void speed_record(struct speed speed, struct facts *calibration);
struct speed speed_recall(const struct facts *calibration);

#endif
