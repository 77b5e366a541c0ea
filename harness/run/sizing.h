/* How many operations a trial has, and about how long they take.
 *
 * A long trial lasts for the case's horizon, or for the time that the user gave. A short trial is
 * the same in every way but its length, and exists because precision comes from many rounds. */
#ifndef HARNESS_RUN_SIZING_H
#define HARNESS_RUN_SIZING_H

#include "harness/plan/plan_case.h"

/* Whether the rounds after the first may be short. */
bool sizing_has_short_trials(const struct plan_case *plan_case);

/* Returns the operations in a trial, given that each takes operation_ns. A workload with a schedule
 * ignores operation_ns. */
int64_t sizing_operations(const struct case_pool *case_pool, bool is_short, double operation_ns);
/* Estimates the wall time of a trial's timed part from the keys alone, without measuring. */
double sizing_timed_ns(const struct case_pool *case_pool, bool is_short);
/* How long to run a pool to find its operation_ns. */
int64_t sizing_calibration_ns(const struct case_pool *case_pool);
/* Returns the least wall time of a long trial, or 0 if there is none. A trial whose operations
 * finish sooner keeps going until then. */
int64_t sizing_least_ns(const struct case_pool *case_pool);

#endif
