/* The halves that one thread's joins have on offer, linked through its call stack. The owner pushes
 * and pops the newest half with no barrier and no atomic read-modify-write. Thieves take the
 * oldest.
 *
 * The owner writes `depth`, reads `bound`, and takes the lock only if `bound` reaches the half that
 * it pushed or popped. A thief takes the lock and raises `bound` above every depth. The thief must
 * then see the owner's last write, so it waits a moment for the owner to arrive at the lock. If the
 * owner is too busy to come, the thief has the kernel run a barrier on the owner's CPU. On a kernel
 * without that barrier, `bound` stays raised and the owner always takes the lock.
 *
 * A loop expects thieves, so it marks its halves as shared. `bound` stays above shared halves, so
 * the owner always locks to pop one, and a thief can take one without disturbing the owner. */
#ifndef POOLS_DESIGNS_STEAL_JOIN_STACK_H
#define POOLS_DESIGNS_STEAL_JOIN_STACK_H

#include "pools/designs/steal/tuning.h"
#include "pools/executor.h"
#include "pools/queues/task.h"
#include "pools/sync/platform.h"

enum { HALF_RUNNING, HALF_JOINER_ASLEEP, HALF_DONE };

struct half {
    struct pool_task task;
    struct half *newer; /* The next half up. Valid only while one is pushed above this one. */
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

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): keeps thieves off the owner's line. */
struct join_stack {
    alignas(CACHE_LINE) struct pool *pool; /* Constant. */
    struct half *newest;                   /* Only the owner uses it. */
    atomic_uint depth;                     /* Written by the owner. */
    /* Written under the lock. Between thefts, the larger of `stolen` and `shared`. */
    atomic_uint bound;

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
    struct half base;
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
    return atomic_load(&stack->depth) > stolen;
}

static inline bool join_stack_has_shared(struct join_stack *stack)
{
    return atomic_load_explicit(&stack->shared, memory_order_relaxed) > atomic_load(&stack->stolen);
}

/* The owner calls this after a write that a thief must see. The signal fence only restrains the
 * compiler; the thief makes up for the CPU's reordering in owner_is_seen. */
static inline unsigned join_stack_bound(struct join_stack *stack)
{
    atomic_signal_fence(memory_order_seq_cst);
    return atomic_load_explicit(&stack->bound, memory_order_relaxed);
}

/* Relaxed: only the owner calls it. */
static inline unsigned join_stack_depth(struct join_stack *stack)
{
    return atomic_load_explicit(&stack->depth, memory_order_relaxed);
}

/* Returns the previous newest half. Release, paired with join_stack_take: publishes the half. */
static inline struct half *join_stack_push(struct join_stack *stack, struct half *half,
                                           unsigned depth)
{
    struct half *older = stack->newest;
    stack->newest = older->newer = half;
    atomic_store_explicit(&stack->depth, depth + 1, memory_order_release);
    return older;
}

/* Returns false if a thief may have taken the half. Release, paired with join_stack_take: a thief
 * that reads this depth may take an older half. */
static inline bool join_stack_pop(struct join_stack *stack, struct half *older)
{
    unsigned depth = join_stack_depth(stack);
    stack->newest = older;
    atomic_store_explicit(&stack->depth, depth - 1, memory_order_release);
    return join_stack_bound(stack) < depth;
}

#endif
