/* Submitting: a worker pushes a task to its own deque, and any other thread to a lane. */
#include "pools/designs/steal/steal.h"
#include "pools/executor/admission.h"

/* The lane that this thread uses. The thread moves to the next lane only when it finds this one
 * open. Submitters therefore spread out without registering, and need no clean-up when they
 * exit. */
static PLATFORM_THREAD_LOCAL unsigned own_lane;

static struct ring *open_another_lane(struct steal *pool)
{
    int64_t nap_ns = 0;
    for (int tries = 1;; tries++) {
        struct ring *lane = &pool->lanes[++own_lane & (unsigned)(pool->lane_count - 1)];
        if (ring_try_open(lane))
            return lane;
        if (tries % pool->lane_count == 0)
            steal_nap(&nap_ns);
    }
}

/* Starts a worker if the pool is running and has none. Returns false if the worker fails to
 * start. */
static bool ensure_a_worker(struct steal *pool, bool *started)
{
    reentrant_acquire(&pool->base.main_lock);
    *started =
        pool->base.set_size == 0 && !executor_is_shutdown(&pool->base) && steal_start_worker(pool);
    bool served = pool->base.set_size > 0 || executor_is_shutdown(&pool->base);
    reentrant_release(&pool->base.main_lock);
    return served;
}

/* Tells busy workers that a lane has a task. Reads the flag first, so that a stream of submissions
 * does not keep writing its cache line. */
static inline void flag_lane_task(struct steal *pool)
{
    if (!atomic_load_explicit(&pool->lane_task_arrived, memory_order_relaxed))
        atomic_store_explicit(&pool->lane_task_arrived, true, memory_order_relaxed);
}

/* The slow path of a submission, kept out of line so that the fast path stays short. `ring` is a
 * ring that the caller has open, or NULL. Returns the same statuses as executor_ops.admit. */
__attribute__((noinline)) static int push_slowly(struct steal *pool, struct pool_task task,
                                                 struct ring *ring)
{
    bool started = false;
    if (atomic_load(&pool->gate) == GATE_NO_WORKER) {
        if (ring)
            ring_close(ring);
        if (!ensure_a_worker(pool, &started))
            return ADMIT_NO_THREAD;
        /* A new worker can get here too, before the thread that started it clears
         * GATE_NO_WORKER. */
        if (steal_own_deque && ring == &steal_own_deque->ring)
            steal_open_own(steal_own_deque);
        else if (ring && !ring_try_open(ring))
            ring = NULL;
    }
    if (!ring)
        ring = open_another_lane(pool);
    if (!ring->own_array)
        steal_map_add(pool, (int)(ring - pool->lanes));
    if (atomic_load(&pool->gate) & GATE_CLOSED) {
        ring_close(ring);
        return ADMIT_REFUSED;
    }
    bool fits = (ring->own_array && ring_has_room(ring)) || ring_make_room(ring);
    if (fits)
        /* The copy in `newest` is harmless if the ring is a deque. */
        ring_push_to_lane(ring, task);
    ring_close(ring);
    if (fits && !(steal_own_deque && ring == &steal_own_deque->ring))
        flag_lane_task(pool);
    /* If the worker that we started is still starting, it will find the task, so wake no other. */
    if (fits && !(started && atomic_load(&pool->starting) > 0))
        steal_notify(pool);
    return fits ? 0 : -ENOMEM;
}

/* Checks for a shutdown before opening a ring. Otherwise rejected submissions would keep rings
 * open, and the shutdown must wait for open rings. Relaxed: `gate` is read again once the ring is
 * open. */
static bool looks_closed(struct steal *pool)
{
    return atomic_load_explicit(&pool->gate, memory_order_relaxed) & GATE_CLOSED;
}

static inline bool can_push_quickly(struct steal *pool, struct ring *ring)
{
    return ring_has_room(ring) && !atomic_load(&pool->gate);
}

/* The fast path of a submission. If it returns false, the caller must pass *ring to push_slowly. */
__attribute__((always_inline)) static inline bool
try_push(struct steal *pool, struct pool_task task, struct ring **ring)
{
    struct deque *deque = steal_own_deque;
    if (deque && deque->joins.offers.pool == &pool->base.pool) {
        *ring = steal_open_own(deque);
        if (!can_push_quickly(pool, *ring))
            return false;
        ring_push(*ring, task);
    } else {
        struct ring *lane = &pool->lanes[own_lane & (unsigned)(pool->lane_count - 1)];
        *ring = ring_try_open(lane) ? lane : NULL;
        if (!*ring || !can_push_quickly(pool, lane))
            return false;
        ring_push_to_lane(lane, task);
        flag_lane_task(pool);
    }
    ring_close(*ring);
    steal_notify(pool);
    return true;
}

int steal_execute(struct pool *handle, pool_task_fn fn, void *arg)
{
    struct steal *pool = (struct steal *)handle;
    struct pool_task task = {fn, arg};
    struct ring *ring;
    if (!fn)
        return -EINVAL;
    if (looks_closed(pool))
        return executor_reject(&pool->base, task);
    if (__builtin_expect(try_push(pool, task, &ring), 1))
        return 0;
    return admission_conclude(&pool->base, task, push_slowly(pool, task, ring));
}

int steal_queue_series(struct executor *base, struct task_series series)
{
    struct steal *pool = (struct steal *)base;
    if (steal_is_bounded(pool) || looks_closed(pool))
        return 0;
    struct deque *deque = steal_own_deque;
    bool is_worker = deque && deque->joins.offers.pool == &base->pool;
    struct ring *ring = is_worker ? steal_open_own(deque)
                                  : &pool->lanes[own_lane & (unsigned)(pool->lane_count - 1)];
    if (!is_worker && !ring_try_open(ring))
        return 0;
    int count = can_push_quickly(pool, ring) ? ring_push_series(ring, series) : 0;
    ring_close(ring);
    if (count > 0 && !is_worker)
        flag_lane_task(pool);
    if (count > 0)
        steal_notify(pool);
    return count;
}

/* Pools with a capacity */

/* Reserves room for one task. Workers keep writing `left`, so read it only when the room cached in
 * enter_until has run out. */
static bool reserve_capacity(struct steal *pool)
{
    int64_t entered = atomic_load(&pool->entered);
    do {
        if (entered < atomic_load(&pool->enter_until))
            continue;
        int64_t until = atomic_load(&pool->left) + pool->base.config.capacity;
        if (entered >= until)
            return false;
        atomic_store(&pool->enter_until, until);
    } while (!atomic_compare_exchange_strong(&pool->entered, &entered, entered + 1));
    return true;
}

/* Refuses a task because the pool is full. Also starts a worker if there is none, because the pool
 * would otherwise stay full. */
static int refuse_as_full(struct steal *pool)
{
    bool started;
    return atomic_load(&pool->gate) == GATE_NO_WORKER && !ensure_a_worker(pool, &started)
               ? ADMIT_NO_THREAD
               : ADMIT_REFUSED;
}

int steal_admit(struct executor *base, struct pool_task task)
{
    struct steal *pool = (struct steal *)base;
    struct ring *ring;
    if (looks_closed(pool))
        return ADMIT_REFUSED;
    if (steal_is_bounded(pool) && !reserve_capacity(pool))
        return refuse_as_full(pool);
    int status = try_push(pool, task, &ring) ? 0 : push_slowly(pool, task, ring);
    if (status != 0)
        steal_release_capacity(pool);
    return status;
}

int steal_execute_bounded(struct pool *handle, pool_task_fn fn, void *arg)
{
    struct executor *base = (struct executor *)handle;
    struct pool_task task = {fn, arg};
    return fn ? admission_conclude(base, task, steal_admit(base, task)) : -EINVAL;
}
