/* A busy worker's loop. The worker runs the newest task of its deque, and searches once the deque
 * is empty.
 *
 * A batch is the number of tasks that run in about BATCH_NS, and a turn is about BATCHES_PER_TURN
 * batches. After each turn the worker takes the oldest task of the next ring, so that no ring
 * starves. To save time, the worker reads the clock only after a stretch of up to TASKS_PER_CLOCK
 * tasks. A turn can therefore be long if the tasks suddenly get longer. Tasks from outside the pool
 * should not wait that long, so run_stretch checks for them between tasks. */
#include "pools/designs/steal/steal.h"

PLATFORM_THREAD_LOCAL struct deque *steal_own_deque;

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
    worker->turn_ns += (elapsed - worker->turn_ns) / 4;
    worker->turn_began = now;
    worker->turn_tasks = 0;
    return true;
}

/* Runs one offered half, so that joins get help even while tasks keep every worker busy. */
static void run_one_half(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    if (!steal_has_stealable_half(pool) || steal_is_stopped_after_task(worker))
        return;
    if (steal_take_any_half(worker)) {
        steal_run_half(&worker->deque->joins, &worker->theft);
        steal_finish_half(&worker->theft);
        worker->theft.half = NULL;
    }
    if (steal_has_stealable_half(pool))
        steal_notify(pool);
}

/* Takes the oldest task of the next ring, so that new tasks cannot starve old ones. Skips the deque
 * of a worker that began a turn after stalled_since, because that worker serves its own oldest task
 * in the same way. */
static bool take_from_next_ring(struct steal_worker *worker, int64_t stalled_since,
                                struct pool_task *task)
{
    struct steal *pool = steal_of(worker);
    int end = 64 * pool->map_words, at = steal_next_ring(pool, worker->turn_cursor + 1, end);
    if (at == end || at < MOST_LANES) {
        /* All the lanes together get one visit, at the start of each pass over the rings. */
        worker->turn_cursor = MOST_LANES - 1;
        struct ring *lane = steal_next_lane(worker);
        if (lane)
            return steal_take_from_lane(worker, lane, task);
        if ((at = steal_next_ring(pool, MOST_LANES, end)) == end)
            return false;
    }
    worker->turn_cursor = at;
    struct deque *deque = pool->deques[at - MOST_LANES];
    if (deque == worker->deque)
        return ring_take(&deque->ring, task);
    if (atomic_load_explicit(&deque->turn_began, memory_order_relaxed) > stalled_since ||
        ring_size(&deque->ring) <= 0 || !ring_take(&deque->ring, task))
        return false;
    STEAL_NOTE();
    return true;
}

/* Ends the turn if it is due, and then serves other work. Returns true if it stored a task in
 * *task. */
static bool end_turn_if_due(struct steal_worker *worker, struct pool_task *task)
{
    if (!turn_has_ended(worker))
        return false;
    atomic_store_explicit(&worker->deque->turn_began, worker->turn_began, memory_order_relaxed);
    int64_t stalled_since = worker->turn_began - STALLED_TURNS * worker->turn_ns;
    bias_give_up(&worker->deque->ring.bias);
    run_one_half(worker);
    return !steal_is_stopped_after_task(worker) && take_from_next_ring(worker, stalled_since, task);
}

/* Lets the worker skip its deque's barriers (see bias.h). That pays only if the tasks are short and
 * no idle worker is about to look at the deque. */
static void consider_bias(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    struct ring *own = &worker->deque->ring;
    if (worker->batch >= BIASED_BATCH && atomic_load(&pool->idle) < ONE_SEARCHER &&
        steal_enable_fence(pool)) {
        bias_take(&own->bias);
        steal_list_deque(worker->deque);
    }
}

/* Returns a ring that holds a task from outside the pool, or NULL. Prefers the tasks that the
 * worker has claimed into its own deque, because they arrived earlier than those in the lanes. */
static struct ring *outside_ring(struct steal_worker *worker)
{
    struct ring *own = &worker->deque->ring;
    return atomic_load(&own->head) < worker->claimed_until ? own : steal_next_lane(worker);
}

/* Takes a task from outside the pool, to run before the tasks that the worker has submitted itself.
 * Takes at most one in every BATCH_NS. Without that limit, a flood of outside tasks would all
 * start, and the tasks that they submit would never run. */
__attribute__((noinline)) static bool take_outside_task(struct steal_worker *worker,
                                                        struct pool_task *task)
{
    atomic_bool *lane_task_arrived = &steal_of(worker)->lane_task_arrived;
    if (worker->outside != OUTSIDE_WAITING && !outside_ring(worker)) {
        /* Look again after clearing the flag, in case a task came in between. */
        worker->outside = OUTSIDE_NONE;
        worker->own_tasks_left = 0; /* The next outside task can then run at once. */
        if (!atomic_load_explicit(lane_task_arrived, memory_order_relaxed) ||
            !atomic_exchange(lane_task_arrived, false) || !outside_ring(worker))
            return false;
    }
    worker->outside = OUTSIDE_WAITING;
    int64_t now = platform_now();
    if (now < worker->next_outside_at) {
        /* It is too soon for another outside task. Check the clock half as often each time. */
        worker->own_tasks_left = worker->clock_interval = worker->clock_interval < TASKS_PER_CLOCK
                                                              ? 2 * worker->clock_interval + 1
                                                              : worker->clock_interval;
        return false;
    }
    worker->clock_interval = 0;
    worker->next_outside_at = now + BATCH_NS;
    worker->outside = OUTSIDE_UNKNOWN;
    struct ring *ring = outside_ring(worker);
    if (ring == &worker->deque->ring)
        bias_give_up(&ring->bias);
    return ring && ring_take(ring, task);
}

static inline bool may_have_outside_task(struct steal *pool, struct steal_worker *worker)
{
    return worker->outside != OUTSIDE_NONE ||
           atomic_load_explicit(&pool->lane_task_arrived, memory_order_relaxed);
}

/* Returns true if an outside task should run next. That is so once the worker has run OWN_IN_A_ROW
 * of its own tasks, unless the next pop gives an outside task anyway. Call this before each pop
 * while an outside task may be waiting. */
static inline bool is_outside_task_due(struct steal_worker *worker, struct ring *own)
{
    int64_t tail = own->own_tail;
    if (tail <= worker->claimed_until) {
        worker->claimed_until = tail - 1;
        worker->own_tasks_left = OWN_IN_A_ROW;
        return false;
    }
    if (worker->own_tasks_left-- > 0)
        return false;
    worker->own_tasks_left = OWN_IN_A_ROW;
    return true;
}

static inline void run_task(struct steal *pool, struct steal_worker *worker, struct pool_task task)
{
    steal_release_capacity(pool);
    if (!worker_run_task(&worker->base, task))
        worker->base.failure = (struct executor_failure){0};
    worker_count_task(&worker->base);
}

void steal_run_task(struct steal_worker *worker, struct pool_task task)
{
    run_task(steal_of(worker), worker, task);
}

/* Runs `tasks` tasks without reading the clock. Returns false if the worker has retired. */
static bool run_stretch(struct steal_worker *worker, int tasks)
{
    struct steal *pool = steal_of(worker);
    struct ring *own = &worker->deque->ring;
    for (; tasks > 0; tasks--) {
        bool stopped = steal_is_stopped_after_task(worker);
        struct pool_task task, found; /* A separate variable lets `task` stay in registers. */
        if (may_have_outside_task(pool, worker) && is_outside_task_due(worker, own) && !stopped &&
            take_outside_task(worker, &found)) {
            task = found;
        } else if (__builtin_expect(stopped || !ring_pop(own, &task), 0)) {
            worker->own_tasks_left = OWN_IN_A_ROW;
            if (!steal_find_task(worker, &found, stopped))
                return false;
            task = found;
            worker->claimed_until = own->own_tail;
            worker->outside = OUTSIDE_UNKNOWN;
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
    worker->deque->worker = worker;
    worker->stack_top = (uintptr_t)__builtin_frame_address(0);
    pool_own_offers = &worker->deque->joins.offers;
    atomic_store(&base->started, true);
    atomic_store_explicit(&worker->deque->position, platform_position(), memory_order_relaxed);
    worker->turn_began = platform_now();
    atomic_store_explicit(&worker->deque->turn_began, worker->turn_began, memory_order_relaxed);
    worker->spin_ns = pool->base.config.spin_ns;
    atomic_fetch_sub(&pool->starting, 1);
    struct pool_task task;
    bool goes_on = steal_find_task(worker, &task, true);
    for (bool has_task = true; goes_on; has_task = goes_on && end_turn_if_due(worker, &task)) {
        consider_bias(worker);
        if (has_task)
            run_task(pool, worker, task);
        goes_on = run_stretch(worker, tasks_until_clock(worker) - has_task);
    }
    steal_own_deque = NULL;
    pool_own_offers = NULL;
}
