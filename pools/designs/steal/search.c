/* A searcher's loop. The worker first tries to claim a batch from a lane, then to steal another
 * worker's oldest task, and then to steal a half of a join. It retries for a while, and then
 * parks. */
#include "pools/designs/steal/steal.h"

/* Pauses so that more tasks can gather in a fast-filling lane. Each read of a lane's tail takes
 * that cache line from the submitter, which stalls the submitter's next barrier. */
static void wait_for_batch(struct steal_worker *worker)
{
    worker->lane_fills_fast = false;
    for (int64_t until = platform_now() + STREAM_PAUSE_NS; platform_now() < until;)
        platform_relax();
}

/* Each read of a join stack costs its owner two cache misses, which can take longer than a brief
 * join or loop. So the worker backs off for as long as it sees only brief offers. */
bool steal_take_any_half(struct steal_worker *worker)
{
    struct steal *pool = steal_of(worker);
    if (!steal_has_joins(pool) || (worker->backoff_ns && platform_now() < worker->next_theft_at))
        return false;
    worker->theft.saw_brief_offer = false;
    bool found = steal_take_half(pool, NULL, &worker->theft);
    if (!found && worker->theft.saw_brief_offer) {
        int64_t longer = 2 * worker->backoff_ns + PATIENCE_NS;
        worker->backoff_ns = longer < LONGEST_BACKOFF_NS ? longer : LONGEST_BACKOFF_NS;
        worker->next_theft_at = platform_now() + worker->backoff_ns;
    } else if (worker->backoff_ns &&
               (found || platform_now() - worker->next_theft_at >= LONGEST_BACKOFF_NS)) {
        worker->backoff_ns = 0;
    }
    return found;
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
    for (struct spin spin = {0}; steal_spin_on(&spin, spin_ns);) {
        for (int i = 0; i < LOOKS_PER_CLOCK; i++) {
            if (atomic_load(&pool->gate) & GATE_CLOSED)
                return false;
            if (steal_take_task(worker, task) || steal_take_any_half(worker))
                return true;
            platform_relax();
        }
        /* Keep spinning while brief offers continue. If the worker parked, the next offer would
         * only wake it again. */
        if (worker->backoff_ns && spin_ns > 0)
            spin.began = spin.yielded;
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

/* Finds a task, or steals a half into worker->theft. The worker is counted as a searcher both on
 * entry and on success. Returns false if the worker has retired instead. */
static bool search(struct steal_worker *worker, struct pool_task *task)
{
    struct steal *pool = steal_of(worker);
    int64_t full_spin_ns = pool->base.config.spin_ns;
    for (int64_t nap_ns = 0;;) {
        unsigned gate = atomic_load(&pool->gate);
        if (!(gate & GATE_STOPPED) &&
            (steal_take_task(worker, task) || steal_take_any_half(worker)))
            return true;
        if (gate & GATE_CLOSED) {
            enum ring_state found = gate & GATE_STOPPED ? RING_EMPTY : steal_scan_for_work(pool);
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
    /* A submitter that saw this worker searching woke nobody, and this worker may now block in its
     * task. So the last searcher wakes another if work remains. Skip that if a worker is starting:
     * the new worker will search, and the thread that starts it may hold main_lock for a long
     * time. */
    unsigned idle = atomic_fetch_sub(&pool->idle, ONE_SEARCHER) - ONE_SEARCHER;
    if (needs_searcher(idle) && atomic_load(&pool->starting) == 0 &&
        steal_scan_for_work(pool) != RING_EMPTY)
        steal_add_searcher(pool);
}

/* Runs the half of a join that this worker stole. If that queued tasks in the worker's deque, pops
 * one into *task and returns true. */
static bool run_half(struct steal_worker *worker, struct pool_task *task)
{
    int64_t began = platform_now();
    steal_run_half(&worker->deque->joins, &worker->theft);
    /* Count this worker as a searcher before it wakes the thread that waits for the half. If that
     * thread saw no searcher at its next join, it would wake a third worker for nothing. */
    start_searching(worker);
    steal_finish_half(&worker->theft);
    worker->theft.half = NULL;
    if (worker->theft.holds_permit) {
        int64_t earned = worker->earned_spin_ns + platform_now() - began;
        worker->earned_spin_ns = earned < GUEST_SPIN_NS ? earned : GUEST_SPIN_NS;
    }
    return !steal_is_stopped_after_task(worker) && ring_pop(&worker->deque->ring, task);
}

bool steal_find_task(struct steal_worker *worker, struct pool_task *task, bool must_search)
{
    if (!must_search && !worker->lane_fills_fast && steal_take_task(worker, task))
        return true;
    start_searching(worker);
    if (worker->lane_fills_fast)
        wait_for_batch(worker);
    for (bool has_task = false;; has_task = run_half(worker, task)) {
        if (!has_task && !search(worker, task))
            return false;
        stop_searching(worker);
        if (!worker->theft.half)
            return true;
    }
}
