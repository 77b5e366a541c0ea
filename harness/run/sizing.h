/* Decides how many operations a trial has, and estimates how long they take.
 *
 * A long trial lasts for the case's horizon, or for the time that the user gave. A short trial
 * differs only in length. Short trials exist because precision comes from many rounds. */
#ifndef HARNESS_RUN_SIZING_H
#define HARNESS_RUN_SIZING_H

#include "harness/plan/plan_case.h"
#include "harness/run/pool_state.h"

/* Returns whether the case's rounds after the first may use short trials. */
bool sizing_has_short_trials(const struct plan_case *plan_case);

/* Returns the operation count for the pool's next trial. The count is matched to the other pools of
 * `plan_case`, unless `plan_case` is NULL. Size all of a round's trials before running any, because
 * a trial may change its pool's count. */
int64_t sizing_trial(GHashTable *states, bool is_short, const struct plan_case *plan_case,
                     const struct case_pool *case_pool);
/* Lowers the count for a --timeline trial, in which every task takes memory. A workload with an
 * arrival schedule keeps its full length. */
int64_t sizing_cap_recorded(const struct case_pool *case_pool, int64_t operations);

/* Sets each of the pool's counts that is still 0, given the time of one operation. */
void sizing_calibrate(struct pool_state *state, const struct case_pool *case_pool,
                      double operation_ns, int64_t least_operations);
/* Corrects the pool's count from the figures of a finished trial. */
void sizing_correct(struct pool_state *state, const struct case_pool *case_pool,
                    const struct facts *figures);

/* Estimates the wall time of a trial's timed part from the keys alone, without measuring. */
double sizing_timed_ns(const struct case_pool *case_pool, bool is_short);
/* Returns how long to run a pool to measure the time of one operation. */
int64_t sizing_calibration_ns(const struct case_pool *case_pool);
/* Returns the minimum wall time of a long trial, or 0 if there is no minimum. A trial whose
 * operations finish sooner runs more of them. */
int64_t sizing_least_ns(const struct case_pool *case_pool);

#endif
