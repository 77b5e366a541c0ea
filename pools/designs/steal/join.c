/* steal's pool_join, as seen by the joiner: the thread that calls it.
 *
 * A joiner whose half was stolen runs only halves that descend from the stolen one. Its call stack
 * therefore grows no deeper than the tree of joins, and any work that blocks the joiner would have
 * delayed its join anyway.
 *
 * A thread that is not a worker joins as a guest. One fewer worker may help a guest, so that a pool
 * of N workers runs a loop on N threads. */
#include "pools/designs/steal/steal.h"
#include "pools/executor/stand_in.h"

PLATFORM_THREAD_LOCAL struct join_stack *steal_own_joins;

/* Offering */

/* Wakes the sleeping joiners of `part` and its ancestors, who can help with the new offer. The walk
 * is safe because none of those halves can end while we are still running `part`. */
static void wake_joiners(struct half *part)
{
    for (; part; part = part->parent) {
        unsigned asleep = HALF_JOINER_ASLEEP;
        if (atomic_compare_exchange_strong(&part->state, &asleep, HALF_RUNNING))
            platform_futex_wake(&part->state);
    }
}

__attribute__((noinline)) void steal_announce(struct join_stack *own, unsigned shared)
{
    struct steal *pool = (struct steal *)own->pool;
    if (!steal_has_joins(pool)) {
        steal_enable_fence(pool);
        atomic_store(&pool->has_joins, true);
    }
    join_stack_lock_as_owner(own);
    if (shared > 0)
        atomic_store_explicit(&own->shared, shared, memory_order_relaxed);
    /* Full barrier: either we see a sleeper below, or its last check sees this offer. */
    atomic_fetch_add(&own->depth, 0);
    join_stack_unlock(own, steal_is_fenceless(pool));
    if (atomic_load(&pool->sleeping_joiners) > 0)
        wake_joiners(own->running);
    if (steal_has_place(own) && !(atomic_load(&pool->gate) & GATE_STOPPED))
        steal_notify(pool);
}

/* Waiting */

/* The next two wait for `half` to finish. They return true if they stole a part of it meanwhile. */
static bool spin_for_part(struct steal *pool, struct half *half, struct theft *part)
{
    for (struct spin spin = {0}; steal_spin_on(&spin, JOIN_SPIN_NS);) {
        for (int looks = 0; looks < LOOKS_PER_CLOCK; looks++) {
            if (atomic_load(&half->state) == HALF_DONE)
                return false;
            if (steal_take_half(pool, half, part))
                return true;
            platform_pause();
        }
    }
    return false;
}

static bool sleep_for_part(struct steal *pool, struct half *half, struct theft *part)
{
    unsigned state = HALF_RUNNING;
    if (atomic_load(&half->state) == HALF_DONE ||
        !atomic_compare_exchange_strong(&half->state, &state, HALF_JOINER_ASLEEP))
        return false;
    atomic_fetch_add(&pool->sleeping_joiners, 1);
    bool found = steal_take_half(pool, half, part);
    if (!found)
        platform_futex_wait(&half->state, HALF_JOINER_ASLEEP, FOREVER);
    atomic_fetch_sub(&pool->sleeping_joiners, 1);
    state = HALF_JOINER_ASLEEP;
    atomic_compare_exchange_strong(&half->state, &state, HALF_RUNNING);
    return found;
}

__attribute__((noinline)) bool steal_await_if_stolen(struct join_stack *own, struct half *half)
{
    struct steal *pool = (struct steal *)own->pool;
    join_stack_lock_as_owner(own);
    bool stolen = own->last_stolen == half;
    if (atomic_load_explicit(&own->shared, memory_order_relaxed) > join_stack_depth(own))
        atomic_store_explicit(&own->shared, join_stack_depth(own), memory_order_relaxed);
    if (stolen) {
        own->last_stolen = own->newest;
        atomic_fetch_sub(&own->stolen, 1);
    }
    join_stack_unlock(own, steal_is_fenceless(pool));
    if (!stolen)
        return false;
    while (atomic_load(&half->state) != HALF_DONE) {
        struct theft part;
        if (spin_for_part(pool, half, &part) || sleep_for_part(pool, half, &part)) {
            steal_run_half(own, &part);
            steal_finish_half(&part);
        }
    }
    failure_raise(half->failure);
    return true;
}

/* Joining */

struct guest *steal_enter_as_guest(struct steal *pool)
{
    for (struct guest *guest = pool->guests; guest < pool->guests + MOST_GUESTS; guest++) {
        if (!atomic_exchange(&guest->taken, true)) {
            guest->outer = steal_own_joins;
            steal_own_joins = &guest->joins;
            return guest;
        }
    }
    return NULL;
}

void steal_leave_as_guest(struct guest *guest)
{
    steal_own_joins = guest->outer;
    /* Release, paired with the next guest's exchange. */
    atomic_store_explicit(&guest->taken, false, memory_order_release);
}

__attribute__((noinline)) static void join_as_guest(struct pool *pool, pool_task_fn a, void *a_arg,
                                                    const struct half *b)
{
    struct guest *guest = steal_enter_as_guest((struct steal *)pool);
    (guest ? steal_join : stand_in_join)(pool, a, a_arg, b->task.fn, b->task.arg);
    if (guest)
        steal_leave_as_guest(guest);
}

/* The alignment keeps the cost of a join independent of the code that is linked before it. */
__attribute__((aligned(64))) void steal_join(struct pool *pool, pool_task_fn a, void *a_arg,
                                             pool_task_fn b, void *b_arg)
{
    struct pool_task second;
    { /* The half goes out of scope with this block, so that the call to b can be a tail call. */
        struct half half;
        /* Store the task first: the compiler spills live values around a thread-local access. */
        half.task = (struct pool_task){b, b_arg};
        atomic_signal_fence(memory_order_seq_cst);
        if (__builtin_expect(!steal_has_own_stack(pool), 0)) {
            join_as_guest(pool, a, a_arg, &half);
            return;
        }
        struct join_stack *own = steal_own_joins;
        unsigned depth = join_stack_depth(own);
        struct half *older = join_stack_push(own, &half, depth);
        if (__builtin_expect(join_stack_bound(own) >= depth, 0))
            steal_announce(own, 0);
        a(a_arg);
        if (!steal_take_back(own, &half, older))
            return;
        second = half.task;
    }
    second.fn(second.arg);
}
