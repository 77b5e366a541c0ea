/* How far the machine itself may have moved a figure between two runs. */
#ifndef RESULTS_ANALYSIS_DRIFT_H
#define RESULTS_ANALYSIS_DRIFT_H

#include "results/analysis/compared_pool.h"

/* The drift factor to assume if none was measured. Identical runs have given intervals that missed
 * 1 by a factor of up to 1.67. */
#define DRIFT_WITHOUT_CONTROLS 1.7

/* Returns the drift as a factor of 1 or more. It comes from the controls, which are fixed jobs
 * timed before each round. Returns 1 if the metric is not a time or a rate, and NAN if the files
 * have no controls that apply. */
double drift_between(const struct compared_pool *old, const struct compared_pool *now,
                     struct metric metric);

#endif
