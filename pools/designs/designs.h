/* The registry of designs, and what they all need. */
#ifndef POOLS_DESIGNS_DESIGNS_H
#define POOLS_DESIGNS_DESIGNS_H

#include "pools/executor/task.h"

#define POOL_DESIGNS(DESIGN) \
    DESIGN(pool_jdk6)        \
    DESIGN(pool_jdk8)        \
    DESIGN(pool_single)      \
    DESIGN(pool_spawn)       \
    DESIGN(pool_inline)      \
    DESIGN(pool_steal)

#define POOL_DECLARE(name) extern const struct pool_design name;
POOL_DESIGNS(POOL_DECLARE)

/* Gives up an accepted task that will never run. */
static inline void pool_release(const struct pool_config *config, struct pool_task task)
{
    if (config->release)
        config->release(config->context, task.fn, task.arg);
}

#endif
