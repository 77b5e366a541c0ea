/* The value of every key of a pool on a case, as a row records it. */
#ifndef HARNESS_PLAN_SETTINGS_H
#define HARNESS_PLAN_SETTINGS_H

#include "harness/plan/case_pool.h"
#include "results/model/facts.h"

/* A row's params. */
void settings_of_workload(const struct case_pool *case_pool, struct facts *facts);
/* A row's pool_params. */
void settings_of_pool(const struct case_pool *case_pool, struct facts *facts);

#endif
