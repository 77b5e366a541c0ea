/* A worker's loop: its own newest task first, then a batch from a lane, then another's oldest. */
#include "pools/designs/steal/steal.h"

PLATFORM_THREAD_LOCAL struct steal_worker *steal_self;

enum ring_state steal_survey(struct steal *pool)
{
    enum ring_state fullest = RING_EMPTY;
    int end = 64 * pool->map_words;
    for (int at = 0; fullest != RING_FILLED && (at = steal_next_ring(pool, at, end)) < end; at++) {
        enum ring_state state = ring_state(steal_ring(pool, at));
        fullest = state > fullest ? state : fullest;
    }
    return fullest;
}

/* The first ring with a task in [first, end), going round from just after *cursor; or NULL. */
static struct ring *next_filled(struct steal *pool, int first, int end, int *cursor)
{
    int from = *cursor + 1, until = end;
    for (int lap = 0; lap < 2; lap++, until = *cursor + 1, from = first) {
        for (int at = from; (at = steal_next_ring(pool, at, until)) < until; at++) {
            struct ring *ring = steal_ring(pool, at);
            if (ring_size(ring) > 0) {
                *cursor = at;
                return ring;
            }
        }
    }
    return NULL;
}

static bool claim(struct steal_worker *worker, struct ring *lane, struct pool_task *task)
{
    struct ring *own = &worker->deque->ring;
    int count = 0;
    ring_try_open(own); /* Nobody else opens it. */
    if (!(atomic_load(&steal_of(worker)->gate) & GATE_STOPPED))
        count = ring_claim(lane, worker->batch, task, own);
    ring_close(own);
    worker->in_stream = count >= STREAM_BATCH && count < worker->batch;
    return count > 0;
}

static bool take_from_lane(struct steal_worker *worker, struct ring *lane, struct pool_task *task)
{
    if (ring_take_lone(lane, task))
        return true;
    return worker->batch > 1 && ring_size(lane) > 1 ? claim(worker, lane, task)
                                                    : ring_take(lane, task);
}

/* With its own deque empty. */
static bool look(struct steal_worker *worker, struct pool_task *task)
{
    struct steal *pool = steal_of(worker);
    struct ring *ring = next_filled(pool, 0, MOST_LANES, &worker->lane_cursor);
    if (ring)
        return take_from_lane(worker, ring, task);
    ring = next_filled(pool, MOST_LANES, 64 * pool->map_words, &worker->deque_cursor);
    if (!ring || !ring_take(ring, task))
        return false;
    STEAL_NOTE();
    return true;
}

/* Each look at a lane takes its tail out of the submitter's cache, and the submitter's next barrier
 * waits to get it back. So a worker that has caught up with a stream lets a batch gather. */
static void let_stream_gather(struct steal_worker *worker)
{
    worker->in_stream = false;
    for (int64_t until = platform_now() + STREAM_PAUSE_NS; platform_now() < until;)
        platform_pause();
}

/* It yields now and then, in case the thread that it waits for needs its CPU. */
static bool spin(struct steal_worker *worker, struct pool_task *task, int awake)
{
    struct steal *pool = steal_of(worker);
    /* A look visits every worker that is awake, the blocked ones too. */
    int looks = awake > 0 && awake < LOOKS_PER_CLOCK ? LOOKS_PER_CLOCK / awake : 1;
    for (int64_t began = -1, yielded = 0;;) {
        for (int i = 0; i < looks; i++) {
            if (atomic_load(&pool->gate) & GATE_CLOSED)
                return false;
            if (look(worker, task))
                return true;
            platform_pause();
        }
        int64_t now = platform_now();
        if (began < 0)
            began = yielded = now;
        if (now - began >= worker->spin_ns)
            return false;
        if (now - yielded >= YIELD_NS) {
            platform_yield();
            yielded = now;
        }
    }
}

/* For a searcher, which stays one. False if it has retired. */
static bool search(struct steal_worker *worker, struct pool_task *task)
{
    struct steal *pool = steal_of(worker);
    for (int64_t nap_ns = 0;;) {
        unsigned gate = atomic_load(&pool->gate);
        if (!(gate & GATE_STOPPED) && look(worker, task))
            return true;
        if (gate & GATE_CLOSED) {
            enum ring_state found = gate & GATE_STOPPED ? RING_EMPTY : steal_survey(pool);
            if (found == RING_EMPTY) {
                steal_retire(worker, !(gate & GATE_STOPPED));
                return false;
            }
            if (found == RING_OPEN)
                steal_nap(&nap_ns);
            continue;
        }
        /* Relaxed: the limit need not be exact. */
        unsigned idle = atomic_load_explicit(&pool->idle, memory_order_relaxed);
        int awake = pool->base.config.max - (int)(idle % ONE_SEARCHER);
        if ((int)(idle / ONE_SEARCHER) <= pool->most_spinners && spin(worker, task, awake)) {
            worker->spin_ns = SPIN_NS;
            return true;
        }
        int64_t parked = platform_now();
        if (!steal_park(worker))
            return false;
        /* Where tasks come far apart, a spin only burns CPU. */
        worker->spin_ns = platform_now() - parked > LONG_SLEEP_NS ? worker->spin_ns / 2 : SPIN_NS;
    }
}

/* False if the worker has retired. */
static bool find_task(struct steal_worker *worker, struct pool_task *task, bool must_search)
{
    struct steal *pool = steal_of(worker);
    if (!must_search && !worker->in_stream && look(worker, task))
        return true;
    atomic_store_explicit(&worker->busy, false, memory_order_relaxed);
    atomic_fetch_add(&pool->idle, ONE_SEARCHER);
    if (worker->in_stream)
        let_stream_gather(worker);
    if (!search(worker, task))
        return false;
    atomic_store_explicit(&worker->busy, true, memory_order_relaxed);
    /* Submitters have relied on this search, and the task that it found may block. A worker that
     * is starting will take over, and whoever starts it may be holding main_lock for long. */
    unsigned idle = atomic_fetch_sub(&pool->idle, ONE_SEARCHER) - ONE_SEARCHER;
    if (needs_searcher(idle) && atomic_load(&pool->starting) == 0 &&
        steal_survey(pool) != RING_EMPTY)
        steal_add_searcher(pool);
    return true;
}

static int tasks_until_clock(const struct steal_worker *worker)
{
    int turn = BATCHES_PER_TURN * worker->batch;
    return turn < TASKS_PER_CLOCK ? turn : TASKS_PER_CLOCK;
}

/* Whether a turn's tasks or its time are used up. If so, fits the batch to how long tasks take. */
static bool turn_has_ended(struct steal_worker *worker)
{
    worker->turn_tasks += tasks_until_clock(worker);
    int64_t now = platform_now(), elapsed = now - worker->turn_began;
    if (worker->turn_tasks < BATCHES_PER_TURN * worker->batch &&
        elapsed < (int64_t)BATCHES_PER_TURN * BATCH_NS)
        return false;
    int64_t fitting = worker->turn_tasks * (int64_t)BATCH_NS / (elapsed > 0 ? elapsed : 1);
    int most = 2 * worker->batch < MOST_BATCH ? 2 * worker->batch : MOST_BATCH;
    worker->batch = fitting < 1 ? 1 : fitting > most ? most : (int)fitting;
    worker->turn_began = now;
    worker->turn_tasks = 0;
    return true;
}

/* Takes the oldest of the next ring that has a task. So every ring is served, however many newer
 * tasks keep coming. */
static bool take_turn(struct steal_worker *worker, struct pool_task *task)
{
    struct steal *pool = steal_of(worker);
    struct ring *ring = next_filled(pool, 0, 64 * pool->map_words, &worker->turn_cursor);
    if (ring && worker->turn_cursor < MOST_LANES)
        return take_from_lane(worker, ring, task);
    if (!ring || !ring_take(ring, task))
        return false;
    if (ring != &worker->deque->ring)
        STEAL_NOTE();
    return true;
}

void steal_run_worker(struct worker *base)
{
    struct steal_worker *worker = (struct steal_worker *)base;
    struct steal *pool = steal_of(worker);
    struct ring *own = &worker->deque->ring;
    steal_self = worker;
    atomic_store(&base->started, true);
    steal_map_add(pool, worker->deque->number);
    worker->turn_began = platform_now();
    worker->spin_ns = SPIN_NS;
    atomic_fetch_sub(&pool->starting, 1);
    bool is_new = true;
    for (int until_clock = tasks_until_clock(worker);; until_clock--) {
        /* Drops an interrupt that was meant for the last task. shutdown_now sets the gate before it
         * interrupts, so its own is either seen here or left for the next task. */
        parker_take_interrupt(&base->thread.parker);
        bool stopped = atomic_load(&pool->gate) & GATE_STOPPED;
        struct pool_task task;
        bool found = false;
        if (until_clock == 0) {
            found = turn_has_ended(worker) && !stopped && take_turn(worker, &task);
            until_clock = tasks_until_clock(worker);
        }
        if (!found && (stopped || !ring_pop(own, &task)) &&
            !find_task(worker, &task, stopped || is_new))
            break;
        is_new = false;
        if (!worker_run_task(base, task))
            base->failure = (struct executor_failure){0};
        worker_count_task(base);
    }
    steal_self = NULL;
}
