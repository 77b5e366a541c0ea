/* A thread that finds the lock held pushes itself on a stack in the lock's word. Before unlocking,
 * the holder moves that stack to the `waiters` list. Only the holder touches the list, so the list
 * needs no further guard, and a signal can append to it with plain stores. Only the first waiter in
 * the list is ever woken, and that waiter stays first until it has the lock. */
#include "pools/sync/lock.h"

#define LOCK_FLAGS ((uintptr_t)(LOCK_HELD | LOCK_WAKING))

/* Each waiter is a local variable of the thread that waits. */
struct waiter {
    struct waiter *next, *previous;
    struct parker *parker;
    /* During a wait on a condition, a signalling thread and a waiter that is giving up race to set
     * this flag. Relaxed, because the flag only picks the winner; the lock orders everything
     * else. */
    atomic_bool claimed;
    bool on_condition; /* Guarded by the lock. */
};

static void list_insert_after(struct waiter_list *list, struct waiter *place, struct waiter *waiter)
{
    struct waiter **forward = place ? &place->next : &list->first;
    waiter->previous = place;
    waiter->next = *forward;
    *(waiter->next ? &waiter->next->previous : &list->last) = waiter;
    *forward = waiter;
}

static void list_remove(struct waiter_list *list, struct waiter *waiter)
{
    *(waiter->previous ? &waiter->previous->next : &list->first) = waiter->next;
    *(waiter->next ? &waiter->next->previous : &list->last) = waiter->previous;
}

/* Moves newly arrived waiters from the stack in the lock's word to the end of the list. Only the
 * lock's holder may call this. The stack has the newest waiter on top, so inserting each at the
 * same place restores the order of arrival. */
static void admit_arrivals(struct lock *lock)
{
    if (!(atomic_load_explicit(&lock->word, memory_order_relaxed) & ~LOCK_FLAGS))
        return;
    /* Acquire, paired with each waiter's push. */
    uintptr_t word = atomic_fetch_and_explicit(&lock->word, LOCK_FLAGS, memory_order_acquire);
    struct waiter *place = lock->waiters.last;
    for (struct waiter *waiter = (struct waiter *)(word & ~LOCK_FLAGS), *older; waiter;
         waiter = older) {
        older = waiter->next;
        list_insert_after(&lock->waiters, place, waiter);
    }
}

/* The first waiter calls this after it is woken. Returns true if it took the lock. Either way it
 * clears LOCK_WAKING, so that the next release wakes the first waiter again. */
static bool retry_as_first(struct lock *lock)
{
    /* Acquire, to take the lock. Release, so that a holder that sees LOCK_WAKING cleared grants the
     * next permit only after this waiter has consumed the previous one. */
    uintptr_t word = atomic_load_explicit(&lock->word, memory_order_relaxed);
    while (!atomic_compare_exchange_weak_explicit(&lock->word, &word,
                                                  (word | LOCK_HELD) & ~(uintptr_t)LOCK_WAKING,
                                                  memory_order_acq_rel, memory_order_relaxed))
        continue;
    return !(word & LOCK_HELD);
}

/* Call this just after the waiter has consumed a permit. If the lock is fair, the waiter then
 * already holds the lock. */
static void finish_acquire(struct lock *lock, struct waiter *waiter)
{
    while (!lock->fair && !retry_as_first(lock))
        parker_park(waiter->parker);
    list_remove(&lock->waiters, waiter);
}

void lock_acquire_contended(struct lock *lock)
{
    struct waiter waiter = {.parker = parker_self()};
    uintptr_t word = atomic_load_explicit(&lock->word, memory_order_relaxed);
    uintptr_t wanted;
    LOCK_NOTE(lock, LOCK_FOUND_HELD);
    /* The CAS either takes the lock, which needs acquire, or pushes the waiter, which needs
     * release. */
    do {
        waiter.next = (struct waiter *)(word & ~LOCK_FLAGS);
        wanted = word & LOCK_HELD ? (uintptr_t)&waiter | (word & LOCK_FLAGS) : word | LOCK_HELD;
    } while (!atomic_compare_exchange_weak_explicit(&lock->word, &word, wanted,
                                                    memory_order_acq_rel, memory_order_relaxed));
    if (word & LOCK_HELD) {
        LOCK_NOTE(lock, LOCK_WAITS);
        parker_park(waiter.parker);
        finish_acquire(lock, &waiter);
    }
}

void lock_release_contended(struct lock *lock)
{
    for (;;) {
        admit_arrivals(lock);
        struct parker *first = lock->waiters.first ? lock->waiters.first->parker : NULL;
        if (first && lock->fair) {
            parker_unpark(first);
            return;
        }
        /* The CAS expects no stack of waiters, so it fails if a waiter has just arrived. Release,
         * to unlock; acquire, paired with retry_as_first. */
        uintptr_t word = atomic_load_explicit(&lock->word, memory_order_relaxed) & LOCK_FLAGS;
        if (atomic_compare_exchange_weak_explicit(&lock->word, &word, first ? LOCK_WAKING : 0,
                                                  memory_order_acq_rel, memory_order_relaxed)) {
            if (first && !(word & LOCK_WAKING))
                parker_unpark(first);
            return;
        }
    }
}

static bool claim(struct waiter *waiter)
{
    return !atomic_exchange_explicit(&waiter->claimed, true, memory_order_relaxed);
}

void condition_signal_waiter(struct condition *condition, struct lock *lock)
{
    struct waiter *waiter;
    while ((waiter = condition->waiters.first)) {
        list_remove(&condition->waiters, waiter);
        waiter->on_condition = false;
        if (claim(waiter)) {
            /* Threads that are already waiting for the lock go ahead of the signalled waiter. */
            admit_arrivals(lock);
            list_insert_after(&lock->waiters, lock->waiters.last, waiter);
            return;
        }
    }
}

enum wait_result condition_await(struct condition *condition, struct lock *lock, int64_t deadline)
{
    struct waiter waiter = {.parker = parker_self(), .on_condition = true};
    if (parker_take_interrupt(waiter.parker))
        return WAIT_INTERRUPTED;
    list_insert_after(&condition->waiters, condition->waiters.last, &waiter);
    lock_release(lock);

    enum wait_result result = parker_park_until(waiter.parker, deadline);
    if (result != WAIT_DONE && claim(&waiter)) {
        lock_acquire(lock);
        if (waiter.on_condition)
            list_remove(&condition->waiters, &waiter);
        if (result == WAIT_INTERRUPTED)
            parker_take_interrupt(waiter.parker);
        return result;
    }
    if (result != WAIT_DONE)
        parker_park(waiter.parker); /* A signal won the race, so a permit is coming. */
    finish_acquire(lock, &waiter);
    LOCK_NOTE(lock, LOCK_TAKEN);
    return WAIT_DONE;
}

enum wait_result reentrant_await(struct condition *condition, struct reentrant_lock *lock,
                                 int64_t deadline)
{
    int depth = lock->depth;
    lock->depth = 0;
    atomic_store_explicit(&lock->owner, NULL, memory_order_relaxed);
    enum wait_result result = condition_await(condition, &lock->lock, deadline);
    reentrant_enter(lock);
    lock->depth = depth;
    return result;
}
