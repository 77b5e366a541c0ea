/* Which workers exist, and which of them sleep. Nothing here is on the path of a busy pool. */
#include "pools/designs/steal/steal.h"

#include <string.h>

static struct seat *take_seat(struct steal *pool)
{
    struct seat *seat = pool->vacant;
    if (seat) {
        pool->vacant = seat->next_vacant;
        return seat;
    }
    seat = platform_alloc_lines(sizeof *seat);
    if (!seat)
        return NULL;
    memset(seat, 0, sizeof *seat);
    if (!ring_make_room(&seat->deque)) {
        platform_free(seat);
        return NULL;
    }
    seat->number = MOST_LANES + pool->seat_count;
    return pool->seats[pool->seat_count++] = seat;
}

static void vacate(struct steal *pool, struct seat *seat)
{
    seat->next_vacant = pool->vacant;
    pool->vacant = seat;
}

static void unstack(struct steal *pool, struct steal_worker *worker)
{
    *(worker->above ? &worker->above->below : &pool->parked) = worker->below;
    if (worker->below)
        worker->below->above = worker->above;
    worker->parked = false;
}

/* The one that parked last, whose caches are warmest. The caller owes it a permit. */
static struct parker *rouse(struct steal *pool)
{
    struct steal_worker *worker = pool->parked;
    unstack(pool, worker);
    atomic_fetch_add(&pool->staff, ONE_SEARCHER - ONE_SPARE);
    return &worker->bell;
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

/* A starting worker does not count as searching until it runs. So tasks that come faster than
 * threads start get a thread each, as in the JDK's pools, and need not wait for a chain. */
bool staff_start(struct steal *pool)
{
    struct executor *base = &pool->base;
    if (base->set_size == base->config.max || pool->in_start || has_terminated(pool))
        return false;
    struct seat *seat = take_seat(pool);
    struct steal_worker *worker = seat ? platform_alloc_lines(sizeof *worker) : NULL;
    if (worker) {
        *worker = (struct steal_worker){
            .base.executor = base, .seat = seat, .batch = 1, .deque_cursor = seat->number};
        /* Before it runs, or it could take itself for spare. A submitter that this misleads is
         * served by the next attempt, like any other when there are no threads to be had. */
        atomic_fetch_sub(&pool->staff, ONE_SPARE);
        atomic_fetch_add(&pool->starting, 1);
        if (launch(pool, &worker->base)) {
            executor_enter_set(base, &worker->base);
            executor_note_size(base, base->set_size);
            atomic_fetch_and(&pool->gate, ~(unsigned)GATE_NO_WORKER);
            return true;
        }
        atomic_fetch_sub(&pool->starting, 1);
        atomic_fetch_add(&pool->staff, ONE_SPARE);
        worker_abandon(&worker->base);
        /* A searcher may have left its tasks to this one. */
        if (pool->parked)
            parker_unpark(rouse(pool));
    }
    if (seat)
        vacate(pool, seat);
    return false;
}

void staff_call(struct steal *pool)
{
    struct parker *roused = NULL;
    reentrant_acquire(&pool->base.main_lock);
    if (staff_is_short(atomic_load(&pool->staff))) {
        if (pool->parked)
            roused = rouse(pool);
        else
            staff_start(pool);
    }
    reentrant_release(&pool->base.main_lock);
    if (roused)
        parker_unpark(roused);
}

void staff_wake_all(struct steal *pool)
{
    while (pool->parked)
        parker_unpark(rouse(pool));
}

void staff_try_terminate(struct steal *pool)
{
    struct executor *base = &pool->base;
    if (!pool->drained || base->set_size > 0 ||
        (atomic_fetch_or(&pool->gate, GATE_TERMINATED) & GATE_TERMINATED))
        return;
    executor_call_terminated_hook(base);
    condition_signal_all(&base->termination, &base->main_lock.lock);
}

static void leave(struct steal *pool, struct steal_worker *worker)
{
    executor_leave_set(&pool->base, &worker->base);
    vacate(pool, worker->seat);
    if (pool->base.set_size == 0)
        atomic_fetch_or(&pool->gate, GATE_NO_WORKER);
}

void staff_retire(struct steal_worker *worker, bool drained)
{
    struct steal *pool = steal_of(worker);
    reentrant_acquire(&pool->base.main_lock);
    atomic_fetch_sub(&pool->staff, ONE_SEARCHER - ONE_SPARE);
    if (drained)
        steal_map_remove(pool, worker->seat->number);
    leave(pool, worker);
    pool->drained |= drained;
    staff_try_terminate(pool);
    reentrant_release(&pool->base.main_lock);
}

/* False if the pool has closed, so that the worker has to go on searching. */
static bool stack(struct steal *pool, struct steal_worker *worker)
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
        steal_map_remove(pool, worker->seat->number);
        atomic_fetch_sub(&pool->staff, ONE_SEARCHER - ONE_SPARE);
    }
    reentrant_release(&pool->base.main_lock);
    return parks;
}

/* False if it was roused at the last moment. It stays spare, since another can start in its place.
 */
static bool time_out(struct steal *pool, struct steal_worker *worker)
{
    reentrant_acquire(&pool->base.main_lock);
    bool leaves = worker->parked;
    if (leaves) {
        unstack(pool, worker);
        leave(pool, worker);
    }
    reentrant_release(&pool->base.main_lock);
    return leaves;
}

bool staff_park(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    if (!stack(pool, worker))
        return true;
    for (int64_t nap_ns = 0;;) {
        /* A submitter may have seen this worker searching. The call may well rouse this one. */
        enum ring_state found = steal_survey(pool);
        if (found == RING_FILLED)
            staff_notify(pool);
        int64_t timeout_ns = found == RING_OPEN ? steal_next_nap(&nap_ns)
                             : atomic_load(&pool->base.core_timeout)
                                 ? atomic_load(&pool->base.keepalive_ns)
                                 : FOREVER;
        if (parker_park_until(&worker->bell, parker_deadline(timeout_ns)) == WAIT_DONE)
            break;
        if (found == RING_OPEN)
            continue;
        if (time_out(pool, worker))
            return false;
        parker_park(&worker->bell);
        break;
    }
    steal_map_add(pool, worker->seat->number);
    return true;
}
