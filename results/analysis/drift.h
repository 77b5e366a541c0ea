/* How far the machine itself may have moved a figure between two runs. */
#ifndef RESULTS_ANALYSIS_DRIFT_H
#define RESULTS_ANALYSIS_DRIFT_H

#include "results/analysis/compared_pool.h"

/* Past the farthest that identical runs' intervals have stood from 1, which is 1.67. */
#define DRIFT_WITHOUT_CONTROLS 1.7

/* A factor of 1 or more, from the controls that were timed beside the two pools' rounds. 1 for a
 * metric that is no time or rate, and NAN if the files have no controls that apply. */
double drift_between(const struct compared_pool *old, const struct compared_pool *now,
                     struct metric metric);

#endif
