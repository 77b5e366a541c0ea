/* A second build of every design, which counts what it does. It is for explaining a result, never
 * for timing; the library itself contains none of this. */
#ifndef POOLS_COUNTING_EVENTS_H
#define POOLS_COUNTING_EVENTS_H

#include "pools/future_calls.h"

enum pool_event {
    POOL_MAIN_LOCK,
    POOL_MAIN_LOCK_CONTENDED,
    POOL_MAIN_LOCK_HELD_NS,
    POOL_MAIN_LOCK_WAITED_NS,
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

extern const struct future_calls pool_counting_futures;

/* Told of each span that a thread has just spent, on that thread. `event` is POOL_PARK or one of
 * the main lock's two times. */
typedef void pool_span_observer(enum pool_event event, int64_t start, int64_t end);
/* Call it before the first counting pool exists. */
void pool_counting_observe(pool_span_observer *observer);

#endif
