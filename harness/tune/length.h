/* How long a trial must be for its figures to stand for the traffic. */
#ifndef HARNESS_TUNE_LENGTH_H
#define HARNESS_TUNE_LENGTH_H

#include "harness/tune/swept_pool.h"

/* Before the run. Lengthens the trials unless the user set their time, and refuses those that
 * would be too short for the target's percentile. */
bool length_fit(struct swept_pool *pool, const struct target *target, GError **error);
/* The same for a workload whose count of tasks is only known once it has been calibrated. */
void length_fit_calibrated(struct case_pool *case_pool, const struct target *target);

#endif
