/* Starts, parks, wakes and retires the workers. A busy pool runs none of this code. */
#include "pools/designs/steal/steal.h"

#include <string.h>

static struct deque *take_deque(struct steal *pool)
{
    struct deque *deque = pool->unused;
    if (deque) {
        pool->unused = deque->next_unused;
        return deque;
    }
    deque = platform_alloc_lines(sizeof *deque);
    if (!deque)
        return NULL;
    memset(deque, 0, sizeof *deque);
    if (!ring_make_room(&deque->ring)) {
        platform_free(deque);
        return NULL;
    }
    join_stack_init(&deque->joins, &pool->base.pool);
    deque->number = MOST_LANES + pool->deque_count;
    return pool->deques[pool->deque_count++] = deque;
}

static void recycle_deque(struct steal *pool, struct deque *deque)
{
    deque->next_unused = pool->unused;
    pool->unused = deque;
}

static void remove_parked(struct steal *pool, struct steal_worker *worker)
{
    *(worker->above ? &worker->above->below : &pool->parked) = worker->below;
    if (worker->below)
        worker->below->above = worker->above;
    worker->parked = false;
}

/* Takes the worker that parked last, because its caches are warmest, and counts it as a searcher.
 * The caller must unpark the returned parker. */
static struct parker *take_parked(struct steal *pool)
{
    struct steal_worker *worker = pool->parked;
    remove_parked(pool, worker);
    atomic_fetch_add(&pool->idle, ONE_SEARCHER - ONE_SPARE);
    return &worker->wakeup;
}

static bool has_terminated(struct steal *pool)
{
    return atomic_load(&pool->gate) & GATE_TERMINATED;
}

static bool launch(struct steal *pool, struct worker *worker)
{
    pool->in_start = true;
    bool launched =
        worker_make_thread(worker) && !has_terminated(pool) && worker_start_thread(worker);
    pool->in_start = false;
    return launched;
}

/* A new worker does not count as a searcher until it runs, so submitters go on starting workers
 * meanwhile. A burst of tasks thus starts its threads at once, as in the JDK's pools. Otherwise
 * each new thread would have to run before the next could start. */
bool steal_start_worker(struct steal *pool)
{
    struct executor *base = &pool->base;
    if (base->set_size == base->config.max || pool->in_start || has_terminated(pool))
        return false;
    struct deque *deque = take_deque(pool);
    struct steal_worker *worker = deque ? platform_alloc_lines(sizeof *worker) : NULL;
    if (worker) {
        *worker = (struct steal_worker){.base.executor = base,
                                        .deque = deque,
                                        .batch = 1,
                                        .shrink_at = FOREVER,
                                        .deque_cursor = deque->number};
        /* Lower the count of spare workers before the worker runs, or the worker could count itself
         * as spare. If the start fails, a submitter may have seen the lowered count and woken
         * nobody. That submitter's task waits for the next attempt, as any task does when the
         * system refuses threads. */
        atomic_fetch_sub(&pool->idle, ONE_SPARE);
        atomic_fetch_add(&pool->starting, 1);
        if (launch(pool, &worker->base)) {
            executor_enter_set(base, &worker->base);
            executor_note_size(base, base->set_size);
            atomic_fetch_and(&pool->gate, ~(unsigned)GATE_NO_WORKER);
            return true;
        }
        atomic_fetch_sub(&pool->starting, 1);
        atomic_fetch_add(&pool->idle, ONE_SPARE);
        worker_abandon(&worker->base);
        /* A searcher may have counted on the failed worker to take its leftover tasks, so wake a
         * parked worker in its place. */
        if (pool->parked)
            parker_unpark(take_parked(pool));
    }
    if (deque)
        recycle_deque(pool, deque);
    return false;
}

void steal_add_searcher(struct steal *pool)
{
    struct parker *woken = NULL;
    reentrant_acquire(&pool->base.main_lock);
    if (needs_searcher(atomic_load(&pool->idle))) {
        if (pool->parked)
            woken = take_parked(pool);
        else
            steal_start_worker(pool);
    }
    reentrant_release(&pool->base.main_lock);
    if (woken)
        parker_unpark(woken);
}

void steal_wake_all(struct steal *pool)
{
    while (pool->parked)
        parker_unpark(take_parked(pool));
}

void steal_try_terminate(struct steal *pool)
{
    struct executor *base = &pool->base;
    if (!pool->drained || base->set_size > 0 ||
        (atomic_fetch_or(&pool->gate, GATE_TERMINATED) & GATE_TERMINATED))
        return;
    executor_call_terminated_hook(base);
    condition_signal_all(&base->termination, &base->main_lock.lock);
}

static void remove_worker(struct steal *pool, struct steal_worker *worker)
{
    executor_leave_set(&pool->base, &worker->base);
    recycle_deque(pool, worker->deque);
    if (pool->base.set_size == 0) {
        atomic_fetch_or(&pool->gate, GATE_NO_WORKER);
        /* Wake any blocked submitter, which must now start a worker. */
        notifier_notify(&pool->as_queue.room);
    }
}

void steal_retire(struct steal_worker *worker, bool drained)
{
    struct steal *pool = steal_of(worker);
    reentrant_acquire(&pool->base.main_lock);
    atomic_fetch_sub(&pool->idle, ONE_SEARCHER - ONE_SPARE);
    if (drained)
        steal_map_remove(pool, worker->deque->number);
    remove_worker(pool, worker);
    pool->drained |= drained;
    /* A running task may have offered a half and woken nobody, because it saw this worker
     * searching. Start a replacement to steal that half. */
    if (drained && steal_has_stealable_half(pool))
        steal_start_worker(pool);
    steal_try_terminate(pool);
    reentrant_release(&pool->base.main_lock);
}

/* Pushes the worker on the stack of parked workers. Returns false if the pool has closed, in which
 * case the worker must go on searching. */
static bool push_parked(struct steal *pool, struct steal_worker *worker)
{
    reentrant_acquire(&pool->base.main_lock);
    bool parks = !(atomic_load(&pool->gate) & GATE_CLOSED);
    if (parks) {
        worker->parked = true;
        worker->above = NULL;
        worker->below = pool->parked;
        if (pool->parked)
            pool->parked->above = worker;
        pool->parked = worker;
        steal_map_remove(pool, worker->deque->number);
        atomic_fetch_sub(&pool->idle, ONE_SEARCHER - ONE_SPARE);
    }
    reentrant_release(&pool->base.main_lock);
    return parks;
}

/* Retires a parked worker, unless it was woken at the last moment. The spare count does not change,
 * since another worker can start in its place. */
static bool retire_if_parked(struct steal *pool, struct steal_worker *worker)
{
    reentrant_acquire(&pool->base.main_lock);
    bool leaves = worker->parked;
    if (leaves) {
        remove_parked(pool, worker);
        remove_worker(pool, worker);
    }
    reentrant_release(&pool->base.main_lock);
    return leaves;
}

static bool sees_grown_ring(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    for (int at = 0; (at = steal_next_ring(pool, at, MOST_LANES)) < MOST_LANES; at++)
        if (ring_has_grown(&pool->lanes[at]))
            return true;
    return ring_has_grown(&worker->deque->ring);
}

/* Shrinks the worker's own deque, and each lane that no submitter has open. */
static void shrink_rings(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    for (struct ring *lane = pool->lanes; lane < pool->lanes + pool->lane_count; lane++) {
        if (ring_has_grown(lane) && ring_try_open(lane)) {
            ring_shrink(lane);
            ring_close(lane);
        }
    }
    ring_shrink(&worker->deque->ring);
    worker->shrink_at = FOREVER;
}

static int64_t earlier(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Returns false if the keep-alive runs out before a wake-up comes. */
static bool await_wakeup(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    int64_t leave_at = parker_deadline(
        atomic_load(&pool->base.core_timeout) ? atomic_load(&pool->base.keepalive_ns) : FOREVER);
    for (int64_t nap_ns = 0;;) {
        /* A submitter that saw this worker searching woke nobody, so check the rings again. The
         * worker that steal_notify wakes may be this one. */
        enum ring_state found = steal_scan_for_work(pool);
        if (found == RING_FILLED)
            steal_notify(pool);
        if (worker->shrink_at == FOREVER && sees_grown_ring(worker))
            worker->shrink_at = parker_deadline(SHRINK_NS);
        int64_t deadline = found == RING_OPEN ? parker_deadline(steal_next_nap(&nap_ns))
                                              : earlier(leave_at, worker->shrink_at);
        if (parker_park_until(&worker->wakeup, deadline) == WAIT_DONE)
            return true;
        if (found == RING_OPEN)
            continue;
        shrink_rings(worker);
        if (deadline == leave_at)
            return false;
    }
}

bool steal_park(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    if (!push_parked(pool, worker))
        return true;
    if (!await_wakeup(worker)) {
        if (retire_if_parked(pool, worker))
            return false;
        parker_park(&worker->wakeup);
    }
    atomic_store_explicit(&worker->deque->position, platform_position(), memory_order_relaxed);
    return true;
}
