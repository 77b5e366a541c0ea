/* Lists the value of every key of a pool on a case, for the rows of a result file. */
#ifndef HARNESS_PLAN_SETTINGS_H
#define HARNESS_PLAN_SETTINGS_H

#include "harness/plan/case_pool.h"
#include "results/model/facts.h"

/* Adds the workload's keys to `facts`, for a row's "params". */
void settings_of_workload(const struct case_pool *case_pool, struct facts *facts);
/* Adds the pool's keys to `facts`, for a row's "pool_params". */
void settings_of_pool(const struct case_pool *case_pool, struct facts *facts);

#endif
