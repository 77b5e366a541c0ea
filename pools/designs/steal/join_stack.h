/* The halves that one thread's joins have on offer, linked through its call stack. The owner pushes
 * and pops at the new end with no barrier and no atomic read-modify-write; thieves take the oldest.
 *
 * The owner writes `depth` and then reads `bound`, and takes the lock if it has reached that. A
 * thief, with the lock, raises `bound` above every depth. It then needs to see the owner's last
 * write, so it waits a moment for the owner to arrive at the lock. An owner that is busy or blocked
 * does not come, and the thief has the kernel run a barrier on its CPU instead. Where the kernel
 * cannot, `bound` stays raised, and the owner always takes the lock.
 *
 * A loop expects thieves, so it shares its halves: it keeps `bound` above them, pays for the lock
 * itself, and is not disturbed when one is taken. */
#ifndef POOLS_DESIGNS_STEAL_JOIN_STACK_H
#define POOLS_DESIGNS_STEAL_JOIN_STACK_H

#include "pools/designs/steal/tuning.h"
#include "pools/executor.h"
#include "pools/queues/task.h"
#include "pools/sync/platform.h"

enum { HALF_RUNNING, HALF_JOINER_ASLEEP, HALF_DONE };

struct half {
    struct pool_task task;
    struct half *newer; /* Valid while the stack is deeper than this. */
    /* For a run of a loop's pieces: the first that the owner has not begun. Written like `depth`.
     */
    _Atomic(uint64_t) next;

    /* Only once it is stolen. The thief sets these up, under the victim's lock. */
    uint64_t stolen_from; /* What `next` was. */
    struct half *parent;  /* The stolen half that it is part of, or NULL. */
    unsigned generation;  /* How many parents it has. */
    atomic_uint state;    /* A futex. Sequentially consistent; HALF_DONE publishes the failure. */
    struct executor_failure failure;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): keeps thieves off the owner's line. */
struct join_stack {
    alignas(CACHE_LINE) struct pool *pool; /* Constant. */
    struct half *newest;                   /* The owner's own. */
    atomic_uint depth;                     /* Written by the owner. */
    atomic_uint bound; /* Written under the lock. At rest, `stolen` or `shared`. */

    alignas(CACHE_LINE) atomic_bool locked; /* Guards the next five. */
    atomic_uint stolen;                     /* The oldest so many. Also read with no lock. */
    atomic_uint shared;       /* Likewise. Relaxed: without the lock, it is only a hint. */
    struct half *last_stolen; /* Or `base`. */
    struct half *running;     /* The stolen half that the offers are part of. */
    /* If they are part of an outside thread's join: how many more workers may take part. */
    _Atomic(atomic_int *) places;
    atomic_bool owner_waits; /* For the lock. Cleared under it. */
    struct half base;
};

void join_stack_init(struct join_stack *stack, struct pool *pool);

/* A spin lock: a thief holds it for less time than it takes to park. */
void join_stack_lock(struct join_stack *stack);
void join_stack_lock_as_owner(struct join_stack *stack);
/* `fenceless` says that the kernel has no barrier to offer. */
void join_stack_unlock(struct join_stack *stack, bool fenceless);

/* For a thief with the lock. NULL if the owner was quicker. */
struct half *join_stack_take(struct join_stack *stack, bool fenceless);

/* A push onto a stack with no offers ends in a barrier, so only a pop can make this stale. */
static inline bool join_stack_has_offer(struct join_stack *stack)
{
    unsigned stolen = atomic_load(&stack->stolen);
    return atomic_load(&stack->depth) > stolen;
}

static inline bool join_stack_has_shared(struct join_stack *stack)
{
    return atomic_load_explicit(&stack->shared, memory_order_relaxed) > atomic_load(&stack->stolen);
}

/* For the owner, after a write that a thief must see. Only the compiler is held to that order; the
 * thief sees to the CPU's. */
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

/* Returns the half before it. Release, paired with join_stack_take: publishes the half. */
static inline struct half *join_stack_push(struct join_stack *stack, struct half *half,
                                           unsigned depth)
{
    struct half *older = stack->newest;
    stack->newest = older->newer = half;
    atomic_store_explicit(&stack->depth, depth + 1, memory_order_release);
    return older;
}

/* False if a thief may have taken the half. Release: a thief may read the older ones. */
static inline bool join_stack_pop(struct join_stack *stack, struct half *older)
{
    unsigned depth = join_stack_depth(stack);
    stack->newest = older;
    atomic_store_explicit(&stack->depth, depth - 1, memory_order_release);
    return join_stack_bound(stack) < depth;
}

#endif
