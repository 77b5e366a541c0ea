/* How long a trial must be for its figures to stand for the traffic. */
#ifndef HARNESS_TUNE_LENGTH_H
#define HARNESS_TUNE_LENGTH_H

#include "harness/tune/candidate.h"

/* Before the run. Lengthens the trials unless the user set their time, and refuses those that
 * would be too short for the target's percentile. */
bool length_fit(struct candidate *pool, const struct target *target, GError **error);
/* The same for a workload whose count of tasks is only known once it has been calibrated. Returns
 * the operations of each trial from now on. */
int64_t length_fit_calibrated(struct candidate *pool, int64_t operations,
                              const struct target *target);
/* For a pool that is not simulated, and whose workers have that many CPUs. Sets its settling_tasks
 * and settles. */
void length_fit_settling(struct candidate *pool, int cpus);

#endif
