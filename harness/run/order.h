/* The order of the trials in a round, and their seeds. */
#ifndef HARNESS_RUN_ORDER_H
#define HARNESS_RUN_ORDER_H

#include "harness/plan/plan.h"
#include "harness/run/pool_state.h"

/* Before round 0 come the one that finds iteration counts, and the instrumented one. The timings of
 * both are discarded. */
enum { CALIBRATION_ROUND = -2, EXPLAIN_ROUND = -1 };

/* The same for every pool of the round, so that all get the same arrivals and task sizes. */
uint64_t order_seed(uint64_t run_seed, const struct plan_case *plan_case, int round);

/* The pools that can still run, in the order of the round. Over as many rounds as there are pools,
 * each comes once in every position. The array borrows them. */
GPtrArray *order_round(uint64_t run_seed, const struct plan_case *plan_case, int round,
                       GHashTable *states);

#endif
