/* Estimates how long a plan's trials will take, and how many bytes they will save. */
#ifndef HARNESS_RUN_ESTIMATE_H
#define HARNESS_RUN_ESTIMATE_H

#include "harness/plan/plan.h"

#include <stdio.h>

/* Both estimates include starting the trial's process. */
double estimate_trial_ns(const struct case_pool *case_pool, bool is_short);
double estimate_calibration_ns(const struct case_pool *case_pool);
/* Returns the time after which a trial counts as hung. The deadline lies far past the estimate, so
 * that a busy machine does not cause a false alarm. */
double estimate_deadline_ns(const struct case_pool *case_pool, int64_t operations);

struct estimate_total {
    int64_t trials;
    double estimate_ns;
};

/* Estimates the initial rounds, which every pool must run. */
struct estimate_total estimate_total(const struct plan *plan);
/* Refuses a plan whose journal would be too large to read again. */
bool estimate_check_size(const struct plan *plan, GError **error);
/* Lists the trials, for --dry-run. */
void estimate_print(const struct plan *plan, FILE *out);

#endif
