/* Describes the CPUs of the machine on which a result file was measured. */
#ifndef RESULTS_MODEL_MACHINE_H
#define RESULTS_MODEL_MACHINE_H

#include "results/model/context.h"

/* Returns the number of CPUs that the run was allowed, or its CPU quota if that is smaller. Returns
 * NAN if the file does not record the number. */
double machine_cpus(const struct run_context *run);
/* The work that this many threads can do, with the fastest kind of CPU counting as 1. The threads
 * get the fastest CPUs first. */
double machine_capacity(const struct run_context *run, double threads);
/* The mean speed of these CPUs, on the same scale. Each is a number, and there is at least one. */
double machine_mean_speed(const struct run_context *run, GStrv cpus);

#endif
