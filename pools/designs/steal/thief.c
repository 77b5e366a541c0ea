/* Finding, stealing and running the halves of other threads' joins. */
#include "pools/designs/steal/steal.h"

/* Join stacks are numbered so that one loop can visit them all. A worker's stack has its deque's
 * number, which is MOST_LANES or more. The guests' stacks are numbered from FIRST_STACK. */
enum { FIRST_STACK = MOST_LANES - MOST_GUESTS };

/* Advances *at to the first stack in [*at, end) with an offer, and returns that stack or NULL. */
static struct join_stack *next_offer(struct steal *pool, int *at, int end)
{
    for (; *at < end; ++*at) {
        if (*at >= MOST_LANES && (*at = steal_next_ring(pool, *at, end)) == end)
            break;
        struct join_stack *stack = *at < MOST_LANES ? &pool->guests[*at - FIRST_STACK].joins
                                                    : &pool->deques[*at - MOST_LANES]->joins;
        if (join_stack_has_offer(stack))
            return stack;
    }
    return NULL;
}

bool steal_has_stealable_half(struct steal *pool)
{
    if (!steal_has_joins(pool))
        return false;
    struct join_stack *stack;
    for (int at = FIRST_STACK; (stack = next_offer(pool, &at, 64 * pool->map_words)); at++)
        if (steal_has_permit(stack))
            return true;
    return false;
}

static bool descends_from(const struct half *half, const struct half *awaited)
{
    while (half && half->generation > awaited->generation)
        half = half->parent;
    return half == awaited;
}

static bool take_permit(atomic_int *permits)
{
    int left = permits ? atomic_load(permits) : 0;
    while (left > 0 && !atomic_compare_exchange_weak(permits, &left, left - 1))
        continue;
    return !permits || left > 0;
}

/* Returns whether the victim has a half that is worth stealing. A shared half always is. Stealing
 * an unshared half stalls the owner, which may be about to pop it, so wait until the same half has
 * been on offer for PATIENCE_NS. Gives up if `awaited` finishes. */
static bool wait_for_lasting_offer(struct join_stack *victim, struct half *awaited)
{
    if (join_stack_has_shared(victim))
        return true;
    /* Without platform_fence_others the owner announces every push. `announced` then does not show
     * whether the oldest offer has changed, so ignore it. */
    bool counts = !steal_is_fenceless(steal_of_stack(victim));
    unsigned first = atomic_load_explicit(&victim->announced, memory_order_relaxed), last = first;
    for (int64_t until = platform_now() + PATIENCE_NS; platform_now() < until; platform_relax()) {
        if (join_stack_has_shared(victim))
            return true;
        /* A new announcement means a new offer. Allow one, because we may have seen the current
         * offer just before its owner announced it. */
        unsigned announced =
            counts ? atomic_load_explicit(&victim->announced, memory_order_relaxed) : first;
        if (announced - first > 1 || (awaited && atomic_load(&awaited->state) == HALF_DONE))
            return false;
        until = announced == last ? until : platform_now() + PATIENCE_NS;
        last = announced;
    }
    if (!join_stack_has_offer(victim))
        return false;
    atomic_store_explicit(&victim->forecast.was_wrong, true, memory_order_relaxed);
    return true;
}

static bool steal_from(struct steal *pool, struct join_stack *victim, struct half *awaited,
                       struct theft *theft)
{
    if (!awaited && !steal_has_permit(victim))
        return false;
    if (!wait_for_lasting_offer(victim, awaited)) {
        theft->saw_brief_offer = true;
        return false;
    }
    join_stack_lock(victim);
    bool fenceless = steal_is_fenceless(pool);
    *theft = (struct theft){.permits = atomic_load(&victim->permits)};
    if (join_stack_has_offer(victim) &&
        (awaited ? descends_from(victim->running, awaited) : take_permit(theft->permits))) {
        theft->half = join_stack_take(victim, fenceless);
        theft->holds_permit = !awaited && theft->permits;
        if (!theft->half && theft->holds_permit)
            atomic_fetch_add(theft->permits, 1);
    }
    join_stack_unlock(victim, fenceless);
    return theft->half != NULL;
}

bool steal_take_half(struct steal *pool, struct half *awaited, struct theft *theft)
{
    /* Each thread resumes after its last victim, so that thieves spread out and no offer
     * starves. */
    static PLATFORM_THREAD_LOCAL int last_victim;
    int end = 64 * pool->map_words;
    int from = last_victim >= FIRST_STACK && last_victim < end ? last_victim + 1 : FIRST_STACK;
    for (int lap = 0, at = from; lap < 2; lap++, at = FIRST_STACK, end = from) {
        for (struct join_stack *victim; (victim = next_offer(pool, &at, end)); at++) {
            if (steal_from(pool, victim, awaited, theft)) {
                STEAL_NOTE();
                last_victim = at;
                return true;
            }
        }
    }
    return false;
}

static void set_running(struct join_stack *own, struct half *half, atomic_int *permits)
{
    join_stack_lock_as_owner(own);
    own->running = half;
    atomic_store(&own->permits, permits);
    join_stack_unlock(own, steal_is_fenceless(steal_of_stack(own)));
}

void steal_run_half(struct join_stack *own, const struct theft *theft)
{
    struct half *outer = own->running, *half = theft->half;
    atomic_int *outer_permits = atomic_load(&own->permits);
    set_running(own, half, theft->permits);
    half->failure = failure_catch(half->offer.task, half->offer.arg);
    set_running(own, outer, outer_permits);
}

void steal_finish_half(const struct theft *theft)
{
    if (theft->holds_permit)
        atomic_fetch_add(theft->permits, 1);
    if (atomic_exchange(&theft->half->state, HALF_DONE) == HALF_JOINER_ASLEEP)
        platform_futex_wake(&theft->half->state);
}
