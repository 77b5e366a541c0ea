#include "pools/tests/explore/sim/order.h"

static struct order {
    struct thread_views {
        struct view now;
        /* The thread's view at its last release fence. Every later store carries this view. */
        struct view fenced;
        /* What the thread's relaxed loads have read. Its next acquire fence acquires this view. */
        struct view unacquired;
    } threads[FIBERS];
    /* All that happens before any light fence so far, and before any heavy fence. */
    struct view light, heavy;
    uint32_t fences;
} state;

void order_reset(void)
{
    state = (struct order){0};
    for (int id = 0; id < FIBERS; id++)
        state.threads[id].now.epochs[id] = 1;
}

static struct thread_views *self(void)
{
    return &state.threads[sim_thread_self()];
}

const struct view *order_view(void)
{
    return &self()->now;
}

static void merge(struct view *restrict into, const struct view *restrict from)
{
    for (int id = 0; id < FIBERS; id++)
        into->epochs[id] =
            from->epochs[id] > into->epochs[id] ? from->epochs[id] : into->epochs[id];
    if (from->fence > into->fence)
        into->fence = from->fence;
}

static void release(int id, struct view *into)
{
    merge(into, &state.threads[id].now);
    state.threads[id].now.epochs[id]++;
}

/* Compilers treat consume as acquire. */
static bool acquires(int order)
{
    return order != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}

static bool releases(int order)
{
    return order == __ATOMIC_RELEASE || order == __ATOMIC_ACQ_REL || order == __ATOMIC_SEQ_CST;
}

void order_read(const struct view *released, int order)
{
    merge(acquires(order) ? &self()->now : &self()->unacquired, released);
}

void order_write(struct view *released, int order)
{
    if (releases(order))
        release(sim_thread_self(), released);
    else
        merge(released, &self()->fenced);
}

void order_fence(int order)
{
    if (acquires(order))
        merge(&self()->now, &self()->unacquired);
    if (releases(order))
        release(sim_thread_self(), &self()->fenced);
}

void order_count_fence(void)
{
    self()->now.fence = ++state.fences;
}

uint32_t order_next_fence(void)
{
    return state.fences + 1;
}

void order_light_fence(void)
{
    release(sim_thread_self(), &state.light);
    merge(&self()->now, &state.heavy);
}

void order_heavy_fence(void)
{
    release(sim_thread_self(), &state.heavy);
    merge(&self()->now, &state.light);
}

void order_hand_over(int from, int to)
{
    if (from != to)
        release(from, &state.threads[to].now);
}
