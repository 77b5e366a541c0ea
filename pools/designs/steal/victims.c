/* Chooses the ring that a worker takes tasks from. A victim is the deque of another worker.
 *
 * Workers visit only the deques that are listed, which means that their bit in the pool's map is
 * set. A worker lists its deque when it queues a task or offers a half, and unlists it when it
 * parks. If many deques are listed, searchers also unlist the empty deques of blocked workers,
 * because visiting those would slow every search. */
#include "pools/designs/steal/steal.h"

enum ring_state steal_scan_for_work(struct steal *pool)
{
    enum ring_state fullest = RING_EMPTY;
    int end = 64 * pool->map_words;
    for (int at = 0; fullest != RING_FILLED && (at = steal_next_ring(pool, at, end)) < end; at++) {
        enum ring_state state = ring_state(steal_ring(pool, at));
        fullest = state > fullest ? state : fullest;
    }
    return fullest != RING_FILLED && steal_has_stealable_half(pool) ? RING_FILLED : fullest;
}

/* Returns the first lane after *cursor that has a task, wrapping round, or NULL if none has. */
static struct ring *next_filled_lane(struct steal *pool, int *cursor)
{
    int from = *cursor + 1, until = MOST_LANES;
    for (int lap = 0; lap < 2; lap++, until = *cursor + 1, from = 0) {
        for (int at = from; (at = steal_next_ring(pool, at, until)) < until; at++) {
            if (ring_size(&pool->lanes[at]) > 0) {
                *cursor = at;
                return &pool->lanes[at];
            }
        }
    }
    return NULL;
}

/* A worker stays with a lane until the tasks that it found there on arrival are gone. If it took
 * one task from each lane in turn, submitters that share a lane would wait longer than the
 * others. */
struct ring *steal_next_lane(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    struct ring *lane = &pool->lanes[worker->lane_cursor];
    if (atomic_load(&lane->head) < worker->lane_until)
        return lane;
    lane = next_filled_lane(pool, &worker->lane_cursor);
    if (lane)
        worker->lane_until = atomic_load(&lane->tail);
    return lane;
}

static bool claim(struct steal_worker *worker, struct ring *lane, struct pool_task *task)
{
    struct ring *own = &worker->deque->ring;
    int count = 0;
    steal_open_own(worker->deque);
    if (!(atomic_load(&steal_of(worker)->gate) & GATE_STOPPED))
        count = ring_claim(lane, worker->batch, task, own);
    ring_close(own);
    worker->claimed_until = own->own_tail;
    worker->outside = OUTSIDE_UNKNOWN;
    worker->lane_fills_fast = count >= STREAM_BATCH && count < worker->batch;
    return count > 0;
}

bool steal_take_from_lane(struct steal_worker *worker, struct ring *lane, struct pool_task *task)
{
    if (ring_take_lone(lane, task))
        return true;
    return worker->batch > 1 && ring_size(lane) > 1 ? claim(worker, lane, task)
                                                    : ring_take(lane, task);
}

/* Clears the deque's bit in the map, and then checks the deque for work. The owner does the
 * reverse: it writes to the deque and then checks the bit. So if the owner adds work, one of the
 * two sees the other's write and lists the deque again. */
static void unlist_if_empty(struct steal *pool, struct deque *deque)
{
    if (join_stack_has_offer(&deque->joins))
        return;
    steal_map_remove(pool, deque->number);
    if (ring_state(&deque->ring) == RING_EMPTY && !join_stack_has_offer(&deque->joins))
        return;
    steal_map_add(pool, deque->number);
    /* A thread that searched while the bit was clear has missed the work, and may be asleep. */
    if (atomic_load(&pool->sleeping_joiners) > 0) {
        join_stack_lock(&deque->joins);
        steal_wake_joiners(deque->joins.running);
        join_stack_unlock(&deque->joins, steal_is_fenceless(pool));
    }
    if (!(atomic_load(&pool->gate) & GATE_STOPPED))
        steal_notify(pool);
}

/* Only the deque of a blocked worker is worth unlisting. Every worker reads the map, so the map
 * must not change each time that a busy worker's deque runs empty. */
static bool looks_blocked(struct deque *deque)
{
    return platform_now() - atomic_load_explicit(&deque->turn_began, memory_order_relaxed) >=
           BLOCKED_NS;
}

static int distance_between(struct deque *one, struct deque *other)
{
    return abs(atomic_load_explicit(&one->position, memory_order_relaxed) -
               atomic_load_explicit(&other->position, memory_order_relaxed));
}

/* Visits up to MOST_VICTIMS listed deques, and returns one that has a task, or NULL. Stops at the
 * first whose worker is on a nearby CPU. If none is nearby, returns the nearest. */
static struct deque *choose_victim(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    struct deque *own = worker->deque, *nearest = NULL;
    int start = worker->deque_cursor + 1, from = start, until = 64 * pool->map_words, visits = 0;
    for (int lap = 0; lap < 2; lap++, from = MOST_LANES, until = start) {
        for (int at = from;
             visits < MOST_VICTIMS && (at = steal_next_ring(pool, at, until)) < until;
             at++, visits++) {
            struct deque *deque = pool->deques[at - MOST_LANES];
            worker->deque_cursor = at;
            if (ring_size(&deque->ring) <= 0) {
                if (worker->has_many_victims && looks_blocked(deque))
                    unlist_if_empty(pool, deque);
            } else if (distance_between(own, deque) < NEAR_CPUS) {
                return deque;
            } else if (!nearest || distance_between(own, deque) < distance_between(own, nearest)) {
                nearest = deque;
            }
        }
    }
    worker->has_many_victims = visits == MOST_VICTIMS;
    return nearest;
}

/* If the victim has many tasks, moves half of them to the worker's own deque. Later thieves then
 * have two deques to steal from. */
static void steal_more_from(struct steal_worker *worker, struct ring *victim)
{
    struct steal *pool = steal_of(worker);
    struct ring *own = &worker->deque->ring;
    int64_t size = ring_size(victim);
    if (size < FEWEST_TO_HALVE)
        return;
    steal_open_own(worker->deque);
    if (!atomic_load(&pool->gate))
        ring_move(victim, size / 2, own);
    ring_close(own);
    if (!(atomic_load(&pool->gate) & GATE_STOPPED))
        steal_notify(pool);
}

bool steal_take_task(struct steal_worker *worker, struct pool_task *task)
{
    struct ring *lane = steal_next_lane(worker);
    if (lane)
        return steal_take_from_lane(worker, lane, task);
    struct deque *victim = choose_victim(worker);
    if (!victim || !ring_take(&victim->ring, task))
        return false;
    STEAL_NOTE();
    steal_more_from(worker, &victim->ring);
    return true;
}
