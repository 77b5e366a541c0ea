/* pool_join and pool_for for a pool that has none of its own. */
#ifndef POOLS_EXECUTOR_STAND_IN_H
#define POOLS_EXECUTOR_STAND_IN_H

#include "pools/pool.h"

/* The most halves queued or running in one pool. Past this, a join runs both halves itself. */
enum { STAND_IN_MOST_TASKS = 1024 };

void stand_in_join(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg);
/* count and grain are at least 1. */
void stand_in_for(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg);

#endif
