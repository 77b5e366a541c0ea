#include "pools/designs/steal/join_stack.h"

#include <limits.h>

void join_stack_init(struct join_stack *stack, struct pool *pool)
{
    *stack = (struct join_stack){.offers = {.pool = pool, .newest = &stack->base.offer},
                                 .last_stolen = &stack->base};
}

/* After a long spin the waiter sleeps briefly, since the lock's holder may need this CPU. */
void join_stack_lock(struct join_stack *stack)
{
    atomic_uint never_woken = 0;
    /* The load can be relaxed, because the exchange that takes the lock is an acquire. */
    for (int spins = 0; atomic_load_explicit(&stack->locked, memory_order_relaxed) ||
                        atomic_exchange(&stack->locked, true);) {
        if (spins < LOCK_SPINS)
            spins++;
        else
            platform_futex_wait(&never_woken, 0, platform_now() + NAP_NS);
        platform_relax();
    }
}

void join_stack_lock_as_owner(struct join_stack *stack)
{
    /* The first store is a release, paired with sync_with_owner: it publishes the owner's writes.
     * The second store is relaxed, because the unlock publishes it. */
    atomic_store_explicit(&stack->owner_waits, true, memory_order_release);
    join_stack_lock(stack);
    atomic_store_explicit(&stack->owner_waits, false, memory_order_relaxed);
}

void join_stack_unlock(struct join_stack *stack, bool fenceless)
{
    /* Relaxed: an owner that skips the lock after reading `bound` touches no stolen half. */
    unsigned stolen = atomic_load_explicit(&stack->stolen, memory_order_relaxed);
    unsigned shared = atomic_load_explicit(&stack->shared, memory_order_relaxed);
    unsigned bound = fenceless ? UINT_MAX : stolen > shared ? stolen : shared;
    if (__atomic_load_n(&stack->offers.bound, __ATOMIC_RELAXED) != bound)
        __atomic_store_n(&stack->offers.bound, bound, __ATOMIC_RELAXED);
    atomic_store_explicit(&stack->locked, false, memory_order_release);
}

/* Synchronises a thief with the stack's owner. On success, the owner's writes so far are visible to
 * the thief, and the owner will take the lock after its next write. */
static bool sync_with_owner(struct join_stack *stack)
{
    __atomic_store_n(&stack->offers.bound, UINT_MAX, __ATOMIC_SEQ_CST);
    for (int spins = 0; spins < OWNER_SPINS; spins++) {
        if (atomic_load_explicit(&stack->owner_waits, memory_order_acquire))
            return true;
        platform_relax();
    }
    return platform_fence_others();
}

struct half *join_stack_take(struct join_stack *stack, bool fenceless)
{
    bool owner_locks = fenceless || join_stack_has_shared(stack);
    if (!(owner_locks || sync_with_owner(stack)) || !join_stack_has_offer(stack))
        return NULL;
    struct half *half = stack->last_stolen = (struct half *)stack->last_stolen->offer.newer;
    atomic_fetch_add(&stack->stolen, 1);
    half->stolen_from = atomic_load(&half->next);
    half->parent = stack->running;
    half->generation = half->parent ? half->parent->generation + 1 : 0;
    atomic_init(&half->state, HALF_RUNNING);
    return half;
}
