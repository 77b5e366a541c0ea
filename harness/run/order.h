/* The order of the trials in a round, their seeds, and how long they should take. */
#ifndef HARNESS_RUN_ORDER_H
#define HARNESS_RUN_ORDER_H

#include "harness/plan/plan.h"
#include "harness/run/pool_state.h"

#include <stdio.h>

/* Before round 0 come the one that finds iteration counts, and the instrumented one. The timings of
 * both are discarded. */
enum { CALIBRATION_ROUND = -2, EXPLAIN_ROUND = -1 };

/* The same for every pool of the round, so that all get the same arrivals and task sizes. */
uint64_t order_seed(uint64_t run_seed, const struct plan_case *plan_case, int round);

/* The pools that can still run, in the order of the round. Over as many rounds as there are pools,
 * each comes once in every position. The array borrows them. */
GPtrArray *order_round(uint64_t run_seed, const struct plan_case *plan_case, int round,
                       GHashTable *states);

/* Each of these two covers the whole process. */
double order_estimate_ns(const struct case_pool *case_pool, bool is_short);
double order_calibration_ns(const struct case_pool *case_pool);
/* Far enough past the estimate that a busy machine does not look like a hang. */
double order_deadline_ns(const struct case_pool *case_pool, int64_t operations);

struct order_total {
    int rounds; /* Of the case that has most. */
    int64_t trials;
    double estimate_ns;
};

/* What is left of the rounds that every case gets. `states` may be NULL. */
struct order_total order_total(const struct plan *plan, GHashTable *states);
/* Refuses a plan whose journal would be too large to read again. */
bool order_check_size(const struct plan *plan, GError **error);
/* Lists the trials, for --dry-run. */
void order_print(const struct plan *plan, FILE *out);

#endif
