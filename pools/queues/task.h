/* A task as a value: what a queue holds. */
#ifndef POOLS_QUEUES_TASK_H
#define POOLS_QUEUES_TASK_H

#include "pools/pool.h"

struct pool_task {
    pool_task_fn fn; /* A NULL function means that there is no task. */
    void *arg;
};

/* `count` tasks with one function, whose arguments lie `stride` bytes apart. */
struct task_series {
    pool_task_fn fn;
    char *first;
    size_t stride;
    int count;
};

#endif
