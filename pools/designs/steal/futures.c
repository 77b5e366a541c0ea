/* What a thread does before it sleeps on a future of a steal pool. The futures are jdk8's. */
#include "pools/designs/steal/steal.h"
#include "pools/executor/future_base.h"

bool steal_is_spent(struct pool_task task)
{
    struct future *future = future_of(task.fn, task.arg);
    return future && atomic_load(&future->taken);
}

/* Pops the worker's newest task if it is a future that has already been run. A task can be examined
 * only once it is popped, so any other task moves back, as if it were being claimed. */
static bool pop_spent(struct steal_worker *worker, struct pool_task *task)
{
    struct ring *own = &worker->deque->ring;
    if (ring_size(own) <= 0)
        return false;
    steal_open_own(worker->deque);
    bool popped = !(atomic_load(&steal_of(worker)->gate) & GATE_STOPPED) && ring_pop(own, task);
    bool spent = popped && steal_is_spent(*task);
    /* The pop has freed a slot, so making room allocates nothing and cannot fail. */
    if (popped && !spent && (ring_has_room(own) || ring_make_room(own)))
        ring_push(own, *task);
    ring_close(own);
    return spent;
}

/* Runs the future between the pool's hooks, while its entry stays in whichever ring holds it. */
static void run_inside_task(struct steal_worker *worker, struct future *future)
{
    struct executor_failure own_failure = worker->base.failure;
    struct executor_failure *outer = failure_redirect(&worker->base.failure);
    worker->base.failure = (struct executor_failure){0};
    worker_run_task(&worker->base, (struct pool_task){future_run, future_ref(future)});
    /* Without this, a recursion would leave an entry behind for each of its calls. */
    for (struct pool_task task; pop_spent(worker, &task);)
        steal_run_task(worker, task);
    worker->base.failure = own_failure;
    failure_redirect(outer);
}

bool steal_help_future(struct future *future)
{
    struct deque *own = steal_own_deque;
    if (!own || own->joins.offers.pool != future->batch->pool)
        return false;
    struct steal *pool = steal_of(own->worker);
    struct parker *self = parker_self();
    if (atomic_load(&future->taken) || parker_is_interrupted(self) ||
        (atomic_load(&pool->gate) & GATE_STOPPED))
        return false;
    run_inside_task(own->worker, future);
    /* An interrupt that cancelled the inner task is not meant for the one that waits. */
    if (future_is_cancelled(future) && steal_is_stopped_after_task(own->worker))
        parker_interrupt(self);
    return true;
}

/* The runner writes to a future several times, and a waiter that polled it would take the cache
 * line away between the writes. So the waiter for a lone future mostly polls the count of
 * references, which the runner lowers once, at the end. Relaxed: the count is only a hint. */
void steal_spin_for_future(struct future *future, int64_t timeout_ns)
{
    struct parker *self = parker_self();
    struct batch *batch = future->batch;
    const struct future_ops *ops = batch->ops;
    bool is_lone = !batch->finished && batch->size == 1;
    int64_t limit_ns = timeout_ns < batch->spin_ns ? timeout_ns : batch->spin_ns;
    for (struct spin spin = {0}; limit_ns > 0 && steal_spin_on(&spin, limit_ns);) {
        for (int looks = 0; looks < LOOKS_PER_CLOCK; looks++, platform_relax())
            if (is_lone ? atomic_load_explicit(&batch->references, memory_order_relaxed) == 1
                        : ops->is_done(future))
                return;
        if (future_is_done(future) || parker_is_interrupted(self))
            return;
    }
}
