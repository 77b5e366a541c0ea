/* What a thread does before it sleeps on a future of a steal pool. The futures themselves are those
 * of jdk8_future.c.
 *
 * A worker that waits for a future runs the future's task itself, if no thread has taken it. The
 * future's entry stays in its ring, and is then called spent: running the entry only drops the
 * pool's reference to the future. */
#include "pools/designs/designs.h"
#include "pools/designs/steal/steal.h"
#include "pools/executor/future_base.h"

/* `sweep` stops popping once it has found this many tasks that are not spent. */
enum { MOST_LIVE = 2 };

/* If the task is a spent entry, disposes of it and returns true. */
static bool discard_if_spent(struct steal_worker *worker, struct pool_task task)
{
    struct future *future = future_of(task.fn, task.arg);
    bool is_spent = future && atomic_load(&future->claim) == FUTURE_TAKEN;
    if (is_spent)
        steal_run_task(worker, task);
    return is_spent;
}

/* Removes spent entries from both ends of the worker's deque. A recursion leaves them at the tail,
 * and a pipeline leaves them at the head. A thief could take and free any future that is still in
 * the ring, so this function takes each task out before it examines the task. It then pushes back
 * the tasks that are not spent. */
static void sweep(struct steal_worker *worker, struct future *just_run)
{
    struct steal *pool = steal_of(worker);
    struct ring *own = steal_open_own(worker->deque);
    struct pool_task live[MOST_LIVE + 1];
    int count = 0;
    while (!(atomic_load(&pool->gate) & GATE_CLOSED) && count < MOST_LIVE &&
           ring_pop(own, &live[count]))
        count += !discard_if_spent(worker, live[count]);
    if (count == MOST_LIVE && ring_size(own) > 0 &&
        ring_read(ring_own_slot(own, atomic_load(&own->head))).arg == just_run) {
        bias_give_up(&own->bias);
        if (ring_take(own, &live[count]))
            count += !discard_if_spent(worker, live[count]);
    }
    /* The tasks go back into slots that they have just left, so ring_make_room cannot fail. */
    for (int i = count; i-- > 0 && (ring_has_room(own) || ring_make_room(own));)
        ring_push(own, live[i]);
    ring_close(own);
    if (count > 0 && !(atomic_load(&pool->gate) & GATE_STOPPED))
        steal_notify(pool);
}

/* Runs the future's task, with the pool's hooks, inside the task that waits for it. The waiting
 * task's own failure is saved and restored. */
static void run_inside_task(struct steal_worker *worker, struct future *future)
{
    struct executor_failure own_failure = worker->base.failure;
    struct executor_failure *outer = failure_redirect(&worker->base.failure);
    worker->base.failure = (struct executor_failure){0};
    worker_run_between_hooks(&worker->base, (struct pool_task){future_run, future});
    sweep(worker, future);
    worker->base.failure = own_failure;
    failure_redirect(outer);
}

/* Returns whether over half of the worker's stack is free. Without this check, a long chain of
 * futures that each wait for the next would overflow the stack. */
static bool has_stack_to_spare(struct steal_worker *worker)
{
    if (!worker->stack_end)
        worker->stack_end = platform_stack_end();
    return (uintptr_t)__builtin_frame_address(0) > worker->stack_end / 2 + worker->stack_top / 2;
}

static enum cancel_interrupt interrupt_of(struct future *future)
{
    return future && future->batch->ops == &jdk8_future_ops ? jdk8_future_interrupt(future)
                                                            : CANCEL_INTERRUPT_NONE;
}

bool steal_help_future(struct future *future)
{
    struct deque *own = steal_own_deque;
    if (!own || own->joins.offers.pool != future->batch->pool)
        return false;
    struct steal_worker *worker = own->worker;
    struct parker *self = parker_self();
    struct future *waiting = parker_thread_record.future;
    bool knew_of_cancel = interrupt_of(waiting) == CANCEL_INTERRUPT_SENT;
    if (parker_is_interrupted(self) || (atomic_load(&steal_of(worker)->gate) & GATE_STOPPED) ||
        !has_stack_to_spare(worker) || !future_claim(future, FUTURE_TAKEN))
        return false;
    run_inside_task(worker, future);
    /* The inner task and the waiting task share the thread's interrupt flag. Clear the flag, and
     * set it again only if the pool was stopped or the waiting task was cancelled with an
     * interrupt. */
    if (steal_is_stopped_after_task(worker) ||
        (!knew_of_cancel && interrupt_of(waiting) != CANCEL_INTERRUPT_NONE))
        parker_interrupt(self);
    return true;
}

/* The thread that runs a future writes to it several times. A waiter that polled the future would
 * take its cache line away between those writes. So if the batch has only this future, the waiter
 * mostly polls the batch's reference count, which drops once, at the end. Relaxed: the count is
 * only a hint. */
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
