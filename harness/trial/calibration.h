/* Finds what one operation costs a pool, so that its trials can be sized. */
#ifndef HARNESS_TRIAL_CALIBRATION_H
#define HARNESS_TRIAL_CALIBRATION_H

#include "harness/trial/trial_state.h"

void calibration_run(struct trial *trial);

#endif
