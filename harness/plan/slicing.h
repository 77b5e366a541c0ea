/* Decides which cases are measured in slices: short turns that the pools of a round take, so that
 * all of them meet the same machine. */
#ifndef HARNESS_PLAN_SLICING_H
#define HARNESS_PLAN_SLICING_H

#include "harness/plan/plan.h"

/* The last step in making a plan. Without it, every trial is whole. */
void slicing_apply(struct plan *plan);

#endif
