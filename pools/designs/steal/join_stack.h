/* The halves that one thread's joins have on offer, linked through its call stack. The owner pushes
 * and pops the newest half with no barrier and no atomic read-modify-write. Thieves take the
 * oldest. pools/join.h has the owner's side, because pool_join is inline.
 *
 * The owner writes `depth`, reads `bound`, and takes the lock only if `bound` reaches the half that
 * it pushed or popped. A thief takes the lock and raises `bound` above every depth. The thief must
 * then see the owner's last write, so it waits a moment for the owner to arrive at the lock. If the
 * owner is too busy to come, the thief has the kernel run a barrier on the owner's CPU. On a kernel
 * without that barrier, `bound` stays raised and the owner always takes the lock.
 *
 * Where thieves are expected, the owner marks its halves as shared: those of a loop, and the first
 * that a stack offers. `bound` stays above shared halves, so the owner always locks to pop one, and
 * a thief can take one without disturbing the owner. Work that is forecast to be brief is offered
 * but not shared (see forecast.h). */
#ifndef POOLS_DESIGNS_STEAL_JOIN_STACK_H
#define POOLS_DESIGNS_STEAL_JOIN_STACK_H

#include "pools/designs/steal/forecast.h"
#include "pools/executor.h"
#include "pools/sync/platform.h"

enum { HALF_RUNNING, HALF_JOINER_ASLEEP, HALF_DONE };

struct half {
    struct pool_offer offer;
    /* Loops only: the first item that the owner has not begun. The owner writes it and then reads
     * `bound`, as it does for `depth`. */
    _Atomic(uint64_t) next;

    /* The rest is valid only in a stolen half. The thief sets it up under the victim's lock. */
    uint64_t stolen_from; /* The value of `next` at the theft. */
    struct half *parent;  /* The stolen half whose code offered this one, or NULL. */
    unsigned generation;  /* The length of the chain of parents. */
    atomic_uint state;    /* A futex. Sequentially consistent; HALF_DONE publishes the failure. */
    struct executor_failure failure;
};

_Static_assert(sizeof(struct half) <= sizeof(struct pool_offer) + 5 * sizeof(uint64_t),
               "pool_join_inline must leave room for a whole half");

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): keeps thieves off the owner's line. */
struct join_stack {
    /* The lock guards writes to `bound`. Between thefts it is the larger of `stolen` and `shared`.
     */
    alignas(CACHE_LINE) struct pool_offers offers;

    alignas(CACHE_LINE) atomic_bool locked; /* Guards the next five. */
    /* How many of the oldest halves are stolen. Also read without the lock. */
    atomic_uint stolen;
    /* How many of the oldest halves are shared. Relaxed: without the lock, it is only a hint. */
    atomic_uint shared;
    struct half *last_stolen; /* `base` if no half is stolen. */
    struct half *running;     /* The stolen half that the owner is running, or NULL. */
    /* If the offers descend from a guest's join, points to that guest's free places; else NULL. */
    _Atomic(atomic_int *) places;
    atomic_bool owner_waits; /* The owner is waiting for the lock. Cleared under the lock. */
    /* Counts the owner's announcements, so that a thief can tell one offer from the next. Relaxed:
     * it is only a hint. */
    atomic_uint announced;
    struct half base;

    alignas(CACHE_LINE) struct forecast forecast;
};

void join_stack_init(struct join_stack *stack, struct pool *pool);

/* A spin lock: a thief holds it for less time than it takes to park. */
void join_stack_lock(struct join_stack *stack);
void join_stack_lock_as_owner(struct join_stack *stack);
/* `fenceless` means that platform_fence_others does not work, so `bound` must stay raised. */
void join_stack_unlock(struct join_stack *stack, bool fenceless);

/* Steals the oldest half. The thief holds the lock. Returns NULL if the owner popped it first. */
struct half *join_stack_take(struct join_stack *stack, bool fenceless);

/* The first offer on a stack is followed by a barrier (steal_announce), so a thief cannot miss it.
 * The answer may be a stale true after a pop. */
static inline bool join_stack_has_offer(struct join_stack *stack)
{
    unsigned stolen = atomic_load(&stack->stolen);
    return __atomic_load_n(&stack->offers.depth, __ATOMIC_SEQ_CST) > stolen;
}

static inline bool join_stack_has_shared(struct join_stack *stack)
{
    return atomic_load_explicit(&stack->shared, memory_order_relaxed) > atomic_load(&stack->stolen);
}

static inline unsigned join_stack_depth(struct join_stack *stack)
{
    return pool_offers_depth(&stack->offers);
}

#endif
