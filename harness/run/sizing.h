/* Decides how many operations a trial has, and estimates how long they take.
 *
 * A long trial lasts for the case's horizon, or for the time that the user gave. A short trial
 * differs only in length. Short trials exist because precision comes from many rounds. */
#ifndef HARNESS_RUN_SIZING_H
#define HARNESS_RUN_SIZING_H

#include "harness/plan/plan_case.h"

/* Returns whether the case's rounds after the first may use short trials. */
bool sizing_has_short_trials(const struct plan_case *plan_case);

/* Returns the operations in a trial, given that each takes operation_ns. A workload with a schedule
 * ignores operation_ns. */
int64_t sizing_operations(const struct case_pool *case_pool, bool is_short, double operation_ns);
/* Estimates the wall time of a trial's timed part from the keys alone, without measuring. */
double sizing_timed_ns(const struct case_pool *case_pool, bool is_short);
/* Returns how long to run a pool to measure the time of one operation. */
int64_t sizing_calibration_ns(const struct case_pool *case_pool);
/* Returns the minimum wall time of a long trial, or 0 if there is no minimum. A trial whose
 * operations finish sooner runs more of them. */
int64_t sizing_least_ns(const struct case_pool *case_pool);

#endif
