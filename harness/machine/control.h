/* The controls are fixed pieces of work that every run times beside its trials. They use no pool,
 * so a difference between two runs comes from the machine. Do not change the work: comparisons with
 * older result files would show false drift. */
#ifndef HARNESS_MACHINE_CONTROL_H
#define HARNESS_MACHINE_CONTROL_H

#include "harness/machine/topology.h"
#include "results/model/facts.h"

/* Returns the ns that a cache line takes to pass between the first two allowed cores. Every
 * hand-over of a task pays this latency, which changes when a hypervisor moves a virtual CPU.
 * Returns NAN if there is only one core, or if the two were too busy to run at once. */
double core_latency_measure(const struct topology *topology);
/* Adds the control metrics and the latency between cores to `figures`. It takes about a
 * millisecond. */
void control_measure(const struct topology *topology, struct facts *figures);

#endif
