/* The designs that pool.c lists, and what they all need from it. */
#ifndef POOLS_DESIGNS_H
#define POOLS_DESIGNS_H

#include "pools/task.h"

extern const struct pool_design pool_jdk6;
extern const struct pool_design pool_jdk8;
extern const struct pool_design pool_steal;
extern const struct pool_design pool_single;
extern const struct pool_design pool_spawn;
extern const struct pool_design pool_inline;

/* Gives up an accepted task that will never run. */
static inline void pool_release(const struct pool_config *config, struct pool_task task)
{
    if (config->release)
        config->release(config->context, task.fn, task.arg);
}

#endif
