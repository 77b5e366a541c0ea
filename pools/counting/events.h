/* A second build of every design, which counts what it does. It is for explaining a result, never
 * for timing; the library itself contains none of this. */
#ifndef POOLS_COUNTING_EVENTS_H
#define POOLS_COUNTING_EVENTS_H

#include "pools/pool.h"

enum pool_event {
    POOL_MAIN_LOCK,
    POOL_MAIN_LOCK_CONTENDED,
    POOL_QUEUE_LOCK,
    POOL_QUEUE_LOCK_CONTENDED,
    POOL_CAS_RETRY,
    POOL_PARK,   /* A system call to sleep. */
    POOL_WAKEUP, /* A system call to wake a sleeper. */
    POOL_ALLOCATION,
    POOL_STEAL,
    POOL_EVENTS,
};

/* NULL if the library has no design of that name. Ask the library's design, not this one, whether
 * it has its own join or for. */
const struct pool_design *pool_counting_design(const char *name);

/* Over every counting pool and thread, since the process began. */
int64_t pool_counting_total(enum pool_event event);

#endif
