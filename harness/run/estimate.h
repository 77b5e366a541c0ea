/* How long a plan's trials should take, and how much they should save. */
#ifndef HARNESS_RUN_ESTIMATE_H
#define HARNESS_RUN_ESTIMATE_H

#include "harness/plan/plan.h"
#include "harness/run/pool_state.h"

#include <stdio.h>

/* Each of these two covers the whole process. */
double estimate_trial_ns(const struct case_pool *case_pool, bool is_short);
double estimate_calibration_ns(const struct case_pool *case_pool);
/* Far enough past the estimate that a busy machine does not look like a hang. */
double estimate_deadline_ns(const struct case_pool *case_pool, int64_t operations);

struct estimate_total {
    int rounds; /* Of the case that has most. */
    int64_t trials;
    double estimate_ns;
};

/* What is left of the rounds that every case gets. `states` may be NULL. */
struct estimate_total estimate_total(const struct plan *plan, GHashTable *states);
/* Refuses a plan whose journal would be too large to read again. */
bool estimate_check_size(const struct plan *plan, GError **error);
/* Lists the trials, for --dry-run. */
void estimate_print(const struct plan *plan, FILE *out);

#endif
