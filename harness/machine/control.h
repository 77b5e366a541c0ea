/* Fixed work that every run times beside its trials. It involves no pool, so whatever moves it
 * between two runs is the machine. Changing it would make older files look like drift. */
#ifndef HARNESS_MACHINE_CONTROL_H
#define HARNESS_MACHINE_CONTROL_H

#include "harness/machine/topology.h"
#include "results/model/facts.h"

/* Puts the control metrics and the latency between cores. It takes about a millisecond. */
void control_measure(const struct topology *topology, struct facts *figures);

#endif
