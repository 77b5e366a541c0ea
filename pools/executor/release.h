#ifndef POOLS_EXECUTOR_RELEASE_H
#define POOLS_EXECUTOR_RELEASE_H

#include "pools/executor/stand_in.h"

/* Gives up an accepted task that will never run. The callback sees only the user's own. */
static inline void pool_release(const struct pool_config *config, struct pool_task task)
{
    if (!stand_in_release(task) && config->release)
        config->release(config->context, task.fn, task.arg);
}

#endif
