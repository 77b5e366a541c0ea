/* A worker's loop. It prefers its own newest task, then a batch from a lane, then the oldest task
 * of another worker, then a half of a join.
 *
 * A worker runs tasks in stretches and reads the clock between them. A turn is about
 * BATCHES_PER_TURN batches. After each turn the worker serves another ring, so that none
 * starves. */
#include "pools/designs/steal/steal.h"

PLATFORM_THREAD_LOCAL struct deque *steal_own_deque;

enum ring_state steal_survey(struct steal *pool)
{
    enum ring_state fullest = RING_EMPTY;
    int end = 64 * pool->map_words;
    for (int at = 0; fullest != RING_FILLED && (at = steal_next_ring(pool, at, end)) < end; at++) {
        enum ring_state state = ring_state(steal_ring(pool, at));
        fullest = state > fullest ? state : fullest;
    }
    return fullest != RING_FILLED && steal_has_open_half(pool) ? RING_FILLED : fullest;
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
    ring_open_own(own);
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

/* Looks for a task in the lanes, then in the other deques. The worker's own deque is empty. */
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

/* Each look at a lane pulls its tail out of the submitter's cache, which stalls the submitter's
 * next barrier. So a worker that has emptied a fast-filling lane pauses while a batch gathers. */
static void let_stream_gather(struct steal_worker *worker)
{
    worker->in_stream = false;
    for (int64_t until = platform_now() + STREAM_PAUSE_NS; platform_now() < until;)
        platform_pause();
}

static bool take_half(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    return steal_has_joins(pool) && steal_take_half(pool, NULL, &worker->theft);
}

bool steal_spin_on(struct spin *spin, int64_t limit_ns)
{
    if (spin->rounds == 0) {
        spin->rounds = 1;
        return true;
    }
    int64_t now = platform_now();
    if (spin->rounds == 1)
        *spin = (struct spin){2, now, now};
    if (now - spin->began >= limit_ns)
        return false;
    if (now - spin->yielded >= YIELD_NS) {
        platform_yield();
        spin->yielded = now;
    }
    return true;
}

static bool spin(struct steal_worker *worker, struct pool_task *task, int64_t spin_ns,
                 int most_spinners)
{
    struct steal *pool = steal_of(worker);
    /* Relaxed: the limit need not be exact. */
    unsigned idle = atomic_load_explicit(&pool->idle, memory_order_relaxed);
    if ((int)(idle / ONE_SEARCHER) > most_spinners)
        return false;
    int awake = pool->base.config.max - (int)(idle % ONE_SEARCHER);
    /* Each look visits every worker that is not parked, so look less often when there are many. */
    int looks = awake > 0 && awake < LOOKS_PER_CLOCK ? LOOKS_PER_CLOCK / awake : 1;
    for (struct spin spin = {0}; steal_spin_on(&spin, spin_ns);) {
        for (int i = 0; i < looks; i++) {
            if (atomic_load(&pool->gate) & GATE_CLOSED)
                return false;
            if (look(worker, task) || take_half(worker))
                return true;
            platform_pause();
        }
    }
    return false;
}

/* A guest's next loop needs every CPU, and may end before a parked worker could wake. So a worker
 * that has helped a guest spins longer, by at most the time that it spent helping. */
static bool spin_as_earned(struct steal_worker *worker, struct pool_task *task)
{
    int most_spinners = steal_of(worker)->most_spinners;
    if (worker->earned_spin_ns <= 0)
        return spin(worker, task, worker->spin_ns, most_spinners);
    int64_t began = platform_now();
    bool found = spin(worker, task, worker->spin_ns + worker->earned_spin_ns, 2 * most_spinners);
    int64_t left = worker->earned_spin_ns - (platform_now() - began);
    worker->earned_spin_ns = left > 0 ? left : 0;
    return found;
}

/* Finds a task, or a half in worker->theft. The worker counts as a searcher before and after.
 * Returns false if the worker has retired instead. */
static bool search(struct steal_worker *worker, struct pool_task *task)
{
    struct steal *pool = steal_of(worker);
    int64_t full_spin_ns = pool->base.config.spin_ns;
    for (int64_t nap_ns = 0;;) {
        unsigned gate = atomic_load(&pool->gate);
        if (!(gate & GATE_STOPPED) && (look(worker, task) || take_half(worker)))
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
        if (spin_as_earned(worker, task)) {
            worker->spin_ns = full_spin_ns;
            return true;
        }
        int64_t parked = platform_now();
        if (!steal_park(worker))
            return false;
        /* A long sleep means that tasks come far apart, so spinning would only burn CPU. */
        bool slept_long = platform_now() - parked > LONG_SLEEP_SPINS * full_spin_ns;
        worker->spin_ns = slept_long ? worker->spin_ns / 2 : full_spin_ns;
    }
}

static void start_searching(struct steal_worker *worker)
{
    bias_give_up(&worker->deque->ring.bias);
    atomic_store_explicit(&worker->busy, false, memory_order_relaxed);
    atomic_fetch_add(&steal_of(worker)->idle, ONE_SEARCHER);
}

static void stop_searching(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    atomic_store_explicit(&worker->busy, true, memory_order_relaxed);
    /* Submitters that saw this searcher woke nobody, and the task that it found may block. So the
     * last searcher calls another if work remains. Skip that if a worker is starting: the new
     * worker will search, and the thread that starts it may hold main_lock for a long time. */
    unsigned idle = atomic_fetch_sub(&pool->idle, ONE_SEARCHER) - ONE_SEARCHER;
    if (needs_searcher(idle) && atomic_load(&pool->starting) == 0 &&
        steal_survey(pool) != RING_EMPTY)
        steal_add_searcher(pool);
}

/* Drops any interrupt that was meant for the last task. shutdown_now sets the gate before it
 * interrupts, so either we see STOPPED here, or its interrupt stays set for the next task. */
static inline bool is_stopped_after_task(struct steal_worker *worker)
{
    parker_take_interrupt(&worker->base.thread.parker);
    return atomic_load(&steal_of(worker)->gate) & GATE_STOPPED;
}

/* Runs the stolen half. The worker becomes a searcher again before it releases the joiner, or the
 * joiner's next join would wake another worker. Returns true with a task that the half queued. */
static bool run_half(struct steal_worker *worker, struct pool_task *task)
{
    int64_t began = platform_now();
    steal_run_half(&worker->deque->joins, &worker->theft);
    start_searching(worker);
    steal_finish_half(&worker->theft);
    worker->theft.half = NULL;
    if (worker->theft.holds_place) {
        int64_t earned = worker->earned_spin_ns + platform_now() - began;
        worker->earned_spin_ns = earned < GUEST_SPIN_NS ? earned : GUEST_SPIN_NS;
    }
    return !is_stopped_after_task(worker) && ring_pop(&worker->deque->ring, task);
}

/* Finds a task, running any halves that it steals on the way. False if the worker has retired. */
static bool find_task(struct steal_worker *worker, struct pool_task *task, bool must_search)
{
    if (!must_search && !worker->in_stream && look(worker, task))
        return true;
    start_searching(worker);
    if (worker->in_stream)
        let_stream_gather(worker);
    for (bool has_task = false;; has_task = run_half(worker, task)) {
        if (!has_task && !search(worker, task))
            return false;
        stop_searching(worker);
        if (!worker->theft.half)
            return true;
    }
}

static int tasks_until_clock(const struct steal_worker *worker)
{
    int turn = BATCHES_PER_TURN * worker->batch;
    return turn < TASKS_PER_CLOCK ? turn : TASKS_PER_CLOCK;
}

/* Returns whether the turn has used up its tasks or its time. If so, resizes the batch to take
 * about BATCH_NS, and starts the next turn. */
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

/* Runs one offered half, so that joins get help even while tasks keep every worker busy. */
static void give_half_a_turn(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    if (!steal_has_open_half(pool) || is_stopped_after_task(worker))
        return;
    if (take_half(worker)) {
        steal_run_half(&worker->deque->joins, &worker->theft);
        steal_finish_half(&worker->theft);
        worker->theft.half = NULL;
    }
    if (steal_has_open_half(pool))
        steal_notify(pool);
}

/* Takes the oldest task of the next ring that has one, so that new tasks cannot starve any ring. */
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

/* Runs between stretches, and ends the turn if it is due. Returns true if it took a task. */
static bool look_at_clock(struct steal_worker *worker, struct pool_task *task)
{
    if (!turn_has_ended(worker))
        return false;
    bias_give_up(&worker->deque->ring.bias);
    give_half_a_turn(worker);
    return !is_stopped_after_task(worker) && take_turn(worker, task);
}

/* A bias pays off only for short tasks, and only if no searcher is about to revoke it. */
static void consider_bias(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    struct ring *own = &worker->deque->ring;
    if (worker->batch >= BIASED_BATCH && atomic_load(&pool->idle) < ONE_SEARCHER &&
        steal_enable_fence(pool))
        bias_take(&own->bias);
}

static inline void run_task(struct steal *pool, struct steal_worker *worker, struct pool_task task)
{
    steal_count_out(pool);
    if (!worker_run_task(&worker->base, task))
        worker->base.failure = (struct executor_failure){0};
    worker_count_task(&worker->base);
}

/* Runs `tasks` tasks without reading the clock. Returns false if the worker has retired. */
static bool run_stretch(struct steal_worker *worker, int tasks)
{
    struct steal *pool = steal_of(worker);
    struct ring *own = &worker->deque->ring;
    for (; tasks > 0; tasks--) {
        bool stopped = is_stopped_after_task(worker);
        struct pool_task task;
        if (__builtin_expect(stopped || !ring_pop(own, &task), 0)) {
            struct pool_task found; /* A separate variable lets `task` stay in registers. */
            if (!find_task(worker, &found, stopped))
                return false;
            task = found;
        }
        run_task(pool, worker, task);
    }
    return true;
}

void steal_run_worker(struct worker *base)
{
    struct steal_worker *worker = (struct steal_worker *)base;
    struct steal *pool = steal_of(worker);
    steal_own_deque = worker->deque;
    steal_own_joins = &worker->deque->joins;
    atomic_store(&base->started, true);
    steal_map_add(pool, worker->deque->number);
    worker->turn_began = platform_now();
    worker->spin_ns = pool->base.config.spin_ns;
    atomic_fetch_sub(&pool->starting, 1);
    struct pool_task task;
    bool goes_on = find_task(worker, &task, true);
    for (bool has_task = true; goes_on; has_task = goes_on && look_at_clock(worker, &task)) {
        consider_bias(worker);
        if (has_task)
            run_task(pool, worker, task);
        goes_on = run_stretch(worker, tasks_until_clock(worker) - has_task);
    }
    steal_own_deque = NULL;
    steal_own_joins = NULL;
}
