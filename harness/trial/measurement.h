/* Warms a pool up, times it, and fills in the trial's reply. */
#ifndef HARNESS_TRIAL_MEASUREMENT_H
#define HARNESS_TRIAL_MEASUREMENT_H

#include "harness/trial/trial_state.h"

void measurement_run(struct trial *trial);

#endif
