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

/* Returns the counting build of a design, or NULL for an unknown name. The copy always has a join
 * and a loop, so ask the library's design whether those are its own. */
const struct pool_design *pool_counting_design(const char *name);

/* The total over every counting pool and thread since the process began. */
int64_t pool_counting_total(enum pool_event event);

#endif
