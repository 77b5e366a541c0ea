/* FutureTask as designed in JDK 6: one state word and a queue of waiters. jdk8_future.c has the
 * same sections in the same order.
 *
 * Invariants
 * - The state leaves READY and RUNNING by CAS, so either the running thread or a canceller ends the
 *   future, never both.
 * - A worker does not wait for a cancel's interrupt, so that interrupt can hit the worker's next
 *   task.
 * - The running thread and a canceller race to empty the `runner` slot. If the canceller wins, the
 *   running thread stays alive until the interrupt has arrived.
 *
 * Lock order: the future's lock is taken last, and nothing is called under it.
 *
 * state and runner are sequentially consistent: the runner fills the slot and then reads the state,
 * while a cancel writes the state and then empties the slot. At least one side must see the
 * other. */
#include "pools/designs/designs.h"
#include "pools/executor/future_base.h"
#include "pools/sync/lock.h"

/* State */

enum { READY, RUNNING, RAN, CANCELLED };

struct jdk6_future {
    struct future base;
    atomic_int state;
    _Atomic(struct parker *) runner;
    struct lock lock;
    /* The waiters queue here. Each waiter wakes the next when it releases the lock. */
    struct condition ended;
};

static int state_of(struct jdk6_future *future)
{
    return atomic_load(&future->state);
}

static bool change_state(struct jdk6_future *future, int seen, int wanted)
{
    return atomic_compare_exchange_strong(&future->state, &seen, wanted);
}

static bool jdk6_is_done(struct future *base)
{
    return state_of((struct jdk6_future *)base) >= RAN;
}

static bool jdk6_is_cancelled(struct future *base)
{
    return state_of((struct jdk6_future *)base) == CANCELLED;
}

/* Waiters */

static bool has_ended(struct future *base)
{
    return jdk6_is_done(base) || future_is_dropped(base);
}

static void jdk6_wake_waiters(struct future *base)
{
    struct jdk6_future *future = (struct jdk6_future *)base;
    lock_acquire(&future->lock);
    condition_signal_all(&future->ended, &future->lock);
    lock_release(&future->lock);
}

/* As in JDK 6, a pending interrupt is reported even if the future has already ended. */
static enum wait_result jdk6_await(struct future *base, int64_t timeout_ns)
{
    struct jdk6_future *future = (struct jdk6_future *)base;
    if (parker_take_interrupt(parker_self()))
        return WAIT_INTERRUPTED;
    if (has_ended(base))
        return WAIT_DONE;
    if (timeout_ns <= 0)
        return WAIT_TIMED_OUT;

    int64_t deadline = parker_deadline(timeout_ns);
    lock_acquire(&future->lock);
    enum wait_result result =
        has_ended(base) ? WAIT_DONE : condition_await(&future->ended, &future->lock, deadline);
    lock_release(&future->lock);
    return result == WAIT_TIMED_OUT && has_ended(base) ? WAIT_DONE : result;
}

/* Running and cancelling */

static bool jdk6_run(struct future *base)
{
    struct jdk6_future *future = (struct jdk6_future *)base;
    if (!change_state(future, READY, RUNNING))
        return false;
    atomic_store(&future->runner, parker_self());
    bool runs = state_of(future) == RUNNING;
    if (runs) {
        /* No thread reads the outcome unless the state becomes RAN. */
        base->outcome = future_compute(base);
        if (change_state(future, RUNNING, RAN))
            jdk6_wake_waiters(base);
    }
    if (!atomic_exchange(&future->runner, NULL))
        parker_expect_late_interrupt();
    return runs;
}

static bool jdk6_cancel(struct future *base, bool interrupt)
{
    struct jdk6_future *future = (struct jdk6_future *)base;
    int state;
    do {
        state = state_of(future);
        if (state >= RAN)
            return false;
    } while (!change_state(future, state, CANCELLED));

    struct parker *runner = interrupt ? atomic_exchange(&future->runner, NULL) : NULL;
    if (runner)
        parker_interrupt_late(runner);
    jdk6_wake_waiters(base);
    return true;
}

const struct future_ops jdk6_future_ops = {
    .size = sizeof(struct jdk6_future),
    .run = jdk6_run,
    .cancel = jdk6_cancel,
    .await = jdk6_await,
    .wake_waiters = jdk6_wake_waiters,
    .is_done = jdk6_is_done,
    .is_cancelled = jdk6_is_cancelled,
};
