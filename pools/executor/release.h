#ifndef POOLS_EXECUTOR_RELEASE_H
#define POOLS_EXECUTOR_RELEASE_H

#include "pools/queues/task.h"

/* Gives up an accepted task that will never run. */
static inline void pool_release(const struct pool_config *config, struct pool_task task)
{
    if (config->release)
        config->release(config->context, task.fn, task.arg);
}

#endif
