/* A task as a value: what a queue holds. */
#ifndef POOLS_QUEUES_TASK_H
#define POOLS_QUEUES_TASK_H

#include "pools/pool.h"

struct pool_task {
    pool_task_fn fn; /* NULL for "no task". */
    void *arg;
};

#endif
