/* Chooses the order of the trials in a round, and their seeds. */
#ifndef HARNESS_RUN_ORDER_H
#define HARNESS_RUN_ORDER_H

#include "harness/plan/plan.h"
#include "harness/run/pool_state.h"

/* Two rounds come before round 0. CALIBRATION_ROUND finds each pool's operation count, and
 * EXPLAIN_ROUND runs the trials of --explain and --timeline. Neither round saves a row. */
enum { CALIBRATION_ROUND = -2, EXPLAIN_ROUND = -1 };

/* All pools in a round share this seed, so that they get the same arrivals and task sizes. */
uint64_t order_seed(uint64_t run_seed, const struct plan_case *plan_case, int round);

/* Returns the pools that can still run, in this round's order. In a block of as many rounds as
 * there are pools, each pool takes every position once. The array does not own the pools. */
GPtrArray *order_round(uint64_t run_seed, const struct plan_case *plan_case, int round,
                       GHashTable *states);
#define round_pool_at(pools, i) ((struct case_pool *)(pools)->pdata[i])

#endif
