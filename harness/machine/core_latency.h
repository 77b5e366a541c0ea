/* Measures how long a cache line takes to pass from one core to another. Every hand-over of a task
 * pays this latency, which changes when a hypervisor moves a virtual CPU. */
#ifndef HARNESS_MACHINE_CORE_LATENCY_H
#define HARNESS_MACHINE_CORE_LATENCY_H

#include "harness/machine/topology.h"

/* Returns the one-way latency in ns between the first two allowed cores. It takes about a
 * millisecond. Returns NAN if there is only one core, or if the two were too busy to run at
 * once. */
double core_latency_measure(const struct topology *topology);

#endif
