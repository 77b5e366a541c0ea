/* The joiner's side of steal's pool_join: offering a half, and waiting for it if it is stolen.
 *
 * While a joiner waits for its stolen half, it runs only descendants of that half. Its call stack
 * therefore grows no deeper than the tree of joins. If a descendant blocks, the joiner loses
 * nothing, because the join could not have ended before that descendant anyway. */
#include "pools/designs/steal/steal.h"
#include "pools/executor/stand_in.h"

PLATFORM_THREAD_LOCAL struct pool_offers *pool_own_offers;

/* Offering */

void steal_wake_joiners(struct half *half)
{
    for (; half; half = half->parent) {
        unsigned asleep = HALF_JOINER_ASLEEP;
        if (atomic_compare_exchange_strong(&half->state, &asleep, HALF_RUNNING))
            platform_futex_wake(&half->state);
    }
}

void steal_announce(struct join_stack *own, unsigned shared)
{
    struct steal *pool = steal_of_stack(own);
    if (!steal_has_joins(pool)) {
        steal_enable_fence(pool);
        atomic_store(&pool->has_joins, true);
    }
    join_stack_lock_as_owner(own);
    if (shared > 0)
        atomic_store_explicit(&own->shared, shared, memory_order_relaxed);
    atomic_store_explicit(&own->announced,
                          atomic_load_explicit(&own->announced, memory_order_relaxed) + 1,
                          memory_order_relaxed);
    /* Full barrier: either we see a sleeper below, or its last check sees this offer. */
    __atomic_fetch_add(&own->offers.depth, 0, __ATOMIC_SEQ_CST);
    join_stack_unlock(own, steal_is_fenceless(pool));
    if (steal_own_deque && own == &steal_own_deque->joins)
        steal_list_deque(steal_own_deque);
    if (atomic_load(&pool->sleeping_joiners) > 0)
        steal_wake_joiners(own->running);
    if (steal_has_permit(own) && !(atomic_load(&pool->gate) & GATE_STOPPED))
        steal_notify(pool);
}

/* Thieves take the oldest half, so this function shares a half only if no older one is on offer.
 * Later halves mostly return to their owner. A half that is forecast to be brief is not shared. */
void pool_offers_announce(struct pool_offers *offers)
{
    struct join_stack *own = (struct join_stack *)offers;
    struct forecast *forecast = &own->forecast;
    unsigned depth = join_stack_depth(own);
    bool shares = depth == atomic_load(&own->stolen) + 1 &&
                  !forecast_is_brief(forecast, (uintptr_t)offers->newest->task, 0);
    steal_announce(own, shares ? depth : 0);
    if (shares) {
        forecast->timed_half = offers->newest;
        forecast->timed_since = platform_now();
    }
}

/* Waiting */

/* The next two functions wait for `half` to finish. They return true if they stole one of its
 * descendants instead, which the caller must run. */
static bool spin_for_descendant(struct steal *pool, struct half *half, struct theft *theft)
{
    for (struct spin spin = {0}; steal_spin_on(&spin, JOIN_SPIN_NS);) {
        for (int looks = 0; looks < LOOKS_PER_CLOCK; looks++) {
            if (atomic_load(&half->state) == HALF_DONE)
                return false;
            if (steal_take_half(pool, half, theft))
                return true;
            platform_relax();
        }
    }
    return false;
}

static bool sleep_for_descendant(struct steal *pool, struct half *half, struct theft *theft)
{
    unsigned state = HALF_RUNNING;
    if (atomic_load(&half->state) == HALF_DONE ||
        !atomic_compare_exchange_strong(&half->state, &state, HALF_JOINER_ASLEEP))
        return false;
    atomic_fetch_add(&pool->sleeping_joiners, 1);
    bool found = steal_take_half(pool, half, theft);
    if (!found)
        platform_futex_wait(&half->state, HALF_JOINER_ASLEEP, FOREVER);
    atomic_fetch_sub(&pool->sleeping_joiners, 1);
    state = HALF_JOINER_ASLEEP;
    atomic_compare_exchange_strong(&half->state, &state, HALF_RUNNING);
    return found;
}

bool pool_offers_await(struct pool_offers *offers, struct pool_offer *offer)
{
    struct join_stack *own = (struct join_stack *)offers;
    struct half *half = (struct half *)offer;
    if (own->forecast.timed_half == half) {
        own->forecast.timed_half = NULL;
        if (platform_now() - own->forecast.timed_since < BRIEF_JOIN_NS)
            forecast_note_brief(&own->forecast, (uintptr_t)offer->task, 0);
    }
    struct steal *pool = steal_of_stack(own);
    join_stack_lock_as_owner(own);
    bool stolen = own->last_stolen == half;
    if (atomic_load_explicit(&own->shared, memory_order_relaxed) > join_stack_depth(own))
        atomic_store_explicit(&own->shared, join_stack_depth(own), memory_order_relaxed);
    if (stolen) {
        own->last_stolen = (struct half *)offers->newest;
        atomic_fetch_sub(&own->stolen, 1);
    }
    join_stack_unlock(own, steal_is_fenceless(pool));
    if (!stolen)
        return false;
    while (atomic_load(&half->state) != HALF_DONE) {
        struct theft theft;
        if (spin_for_descendant(pool, half, &theft) || sleep_for_descendant(pool, half, &theft)) {
            steal_run_half(own, &theft);
            steal_finish_half(&theft);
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
            guest->outer = pool_own_offers;
            pool_own_offers = &guest->joins.offers;
            return guest;
        }
    }
    return NULL;
}

void steal_leave_as_guest(struct guest *guest)
{
    pool_own_offers = guest->outer;
    /* Release, paired with the next guest's exchange. */
    atomic_store_explicit(&guest->taken, false, memory_order_release);
}

void steal_join(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg)
{
    struct guest *guest =
        steal_has_own_stack(pool) ? NULL : steal_enter_as_guest((struct steal *)pool);
    if (steal_has_own_stack(pool))
        pool_join_inline(pool, a, a_arg, b, b_arg);
    else
        stand_in_join(pool, a, a_arg, b, b_arg);
    if (guest)
        steal_leave_as_guest(guest);
}
