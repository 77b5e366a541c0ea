/* Locks and conditions that behave like Java's: waiters sleep in order of arrival and never spin, a
 * newcomer may barge past them unless the lock is fair, and a signal moves a waiter to the lock
 * instead of waking it. A zeroed lock is free and not fair, and a zeroed condition has no
 * waiters. */
#ifndef POOLS_SYNC_LOCK_H
#define POOLS_SYNC_LOCK_H

#include "pools/sync/parker.h"

enum {
    LOCK_HELD = 1,
    LOCK_WAKING = 2, /* The first waiter has been woken and has not yet tried the lock. */
};

/* Says what a lock guards. Only the counting build reads the role, through LOCK_NOTE. */
enum lock_role { LOCK_OTHER, LOCK_OF_POOL, LOCK_OF_QUEUE };
enum lock_step { LOCK_FOUND_HELD, LOCK_WAITS, LOCK_TAKEN, LOCK_FREED };
#ifndef LOCK_NOTE
#define LOCK_NOTE(lock, step) ((void)0)
#endif

struct waiter_list {
    struct waiter *first, *last;
};

struct lock {
    /* Holds LOCK_HELD, LOCK_WAKING and a stack of the waiters that arrived since the last release.
     * lock_try and lock_release are sequentially consistent, because of this race: a shutdown
     * writes the state and then tries a worker's run lock, while the worker releases that lock and
     * then reads the state. */
    atomic_uintptr_t word;
    struct waiter_list waiters; /* Guarded by the lock itself. */
    /* If set, a release hands the lock directly to the first waiter. This field never changes. */
    bool fair;
    enum lock_role role;
};

struct condition {
    struct waiter_list waiters; /* The lock that is used with the condition guards this list. */
};

struct reentrant_lock {
    struct lock lock;
    /* Relaxed: a thread only compares this with its own parker, which no other thread stores. */
    _Atomic(struct parker *) owner;
    int depth; /* Guarded by the lock. */
};

void lock_acquire_contended(struct lock *lock);
void lock_release_contended(struct lock *lock);
void condition_signal_waiter(struct condition *condition, struct lock *lock);

static inline bool lock_try(struct lock *lock)
{
    return !(atomic_fetch_or(&lock->word, LOCK_HELD) & LOCK_HELD);
}

static inline void lock_acquire(struct lock *lock)
{
    if (!lock_try(lock))
        lock_acquire_contended(lock);
    LOCK_NOTE(lock, LOCK_TAKEN);
}

static inline void lock_release(struct lock *lock)
{
    uintptr_t alone = LOCK_HELD;
    LOCK_NOTE(lock, LOCK_FREED);
    if (lock->waiters.first || !atomic_compare_exchange_strong(&lock->word, &alone, 0))
        lock_release_contended(lock);
}

/* The result may be out of date at once, so it is only for the pool's counters. Acquire, paired
 * with the lock's release, so that the last holder's task count is visible too. */
static inline bool lock_is_held(struct lock *lock)
{
    return atomic_load_explicit(&lock->word, memory_order_acquire) & LOCK_HELD;
}

/* Releases the lock, waits, and takes it again. A waiter that was signalled always gets WAIT_DONE,
 * so no signal is lost to a timeout or an interrupt. Returning WAIT_INTERRUPTED clears the thread's
 * interrupt flag. */
enum wait_result condition_await(struct condition *condition, struct lock *lock, int64_t deadline);

/* The caller holds the lock. */
static inline void condition_signal(struct condition *condition, struct lock *lock)
{
    if (condition->waiters.first)
        condition_signal_waiter(condition, lock);
}

static inline void condition_signal_all(struct condition *condition, struct lock *lock)
{
    while (condition->waiters.first)
        condition_signal_waiter(condition, lock);
}

static inline bool reentrant_is_mine(struct reentrant_lock *lock)
{
    return atomic_load_explicit(&lock->owner, memory_order_relaxed) == parker_self();
}

static inline void reentrant_enter(struct reentrant_lock *lock)
{
    atomic_store_explicit(&lock->owner, parker_self(), memory_order_relaxed);
    lock->depth++;
}

static inline bool reentrant_try(struct reentrant_lock *lock)
{
    if (!lock_try(&lock->lock) && !reentrant_is_mine(lock))
        return false;
    reentrant_enter(lock);
    return true;
}

static inline void reentrant_acquire(struct reentrant_lock *lock)
{
    if (!reentrant_try(lock)) {
        lock_acquire_contended(&lock->lock);
        reentrant_enter(lock);
    }
    if (lock->depth == 1)
        LOCK_NOTE(&lock->lock, LOCK_TAKEN);
}

static inline void reentrant_release(struct reentrant_lock *lock)
{
    if (--lock->depth > 0)
        return;
    atomic_store_explicit(&lock->owner, NULL, memory_order_relaxed);
    lock_release(&lock->lock);
}

/* Like condition_await, but releases every level of the lock during the wait. */
enum wait_result reentrant_await(struct condition *condition, struct reentrant_lock *lock,
                                 int64_t deadline);

#endif
