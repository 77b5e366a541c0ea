/* Describes the CPUs of the machine on which a result file was measured. */
#ifndef RESULTS_MODEL_MACHINE_H
#define RESULTS_MODEL_MACHINE_H

#include "results/model/context.h"

/* Returns the number of CPUs that the run was allowed, or its CPU quota if that is smaller. Returns
 * NAN if the file does not record the number. */
double machine_cpus(const struct run_context *run);
/* Returns the total speed of the CPUs that this many threads would use, taking the fastest CPUs
 * first. A CPU of the fastest kind counts as 1. */
double machine_capacity(const struct run_context *run, double threads);
/* Returns the mean speed of `cpus`, where a CPU of the fastest kind counts as 1. Each string is one
 * CPU number, and the list must not be empty. */
double machine_mean_speed(const struct run_context *run, GStrv cpus);

#endif
