/* Makes tune's trials long enough for their figures to represent the traffic. */
#ifndef HARNESS_TUNE_LENGTH_H
#define HARNESS_TUNE_LENGTH_H

#include "harness/tune/candidate.h"

/* Call this before the run. Lengthens the pool's trials unless the user set their time. Fails if a
 * trial would have too few tasks for the target's percentile. */
bool length_fit(struct candidate *pool, const struct target *target, GError **error);
/* Lengthens the trials of a workload whose task count is known only after calibration. Returns the
 * operations for each later trial. */
int64_t length_fit_calibrated(struct candidate *pool, int64_t operations,
                              const struct target *target);
/* Sets settling_tasks and settles for a pool that is not simulated. `cpus` is the number of CPUs
 * that its workers can use. */
void length_fit_settling(struct candidate *pool, const struct target *target, double cpus);

#endif
