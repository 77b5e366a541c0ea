/* The counting build is a second copy of every design, compiled to count events such as lock
 * acquisitions. It is used to explain a result, never for timing. The library itself contains no
 * counting code. */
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
    POOL_PARK,   /* A thread made a system call to sleep. */
    POOL_WAKEUP, /* A thread made a system call to wake a sleeper. */
    POOL_ALLOCATION,
    POOL_STEAL,
    POOL_EVENTS,
};

/* Returns the counting build of a design, or NULL for an unknown name. The copy always has a join
 * and a loop, so check the library's design to learn whether it implements them itself. */
const struct pool_design *pool_counting_design(const char *name);

/* Returns the event's total over all counting pools and threads since the process began. */
int64_t pool_counting_total(enum pool_event event);

/* Turns on the model of the caches in lines.c. It slows every atomic access, so it must be off
 * while locks are timed. Call this before the first counting pool is created. */
void pool_counting_follow_lines(void);
/* Returns how many atomic accesses have moved a cache line between threads in that model. */
int64_t pool_counting_line_transfers(void);

extern const struct future_calls pool_counting_futures;

/* A thread calls the observer just after it has parked, waited for the main lock or held that lock.
 * `event` is POOL_PARK, POOL_MAIN_LOCK_WAITED_NS or POOL_MAIN_LOCK_HELD_NS. */
typedef void pool_span_observer(enum pool_event event, int64_t start, int64_t end);
/* Sets the observer. Call this before the first counting pool is created. */
void pool_counting_observe(pool_span_observer *given);

#endif
