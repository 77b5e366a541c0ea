/* FutureTask as designed in JDK 8: transient states, a runner slot and a lock-free stack of
 * waiters. jdk6_future.c has the same sections in the same order.
 *
 * Invariants
 * - The state leaves NEW by CAS, so either the running thread or a canceller ends the future, never
 *   both.
 * - The runner does not return while the state is INTERRUPTING. So the interrupt cannot hit a later
 *   task, and the runner's parker outlives the interrupt.
 * - C has no garbage collector, so a node stays in the stack until the future is freed. A waiter
 *   that gives up leaves its node vacant for the next waiter, so the number of nodes is about the
 *   peak number of waiters.
 *
 * There is no lock.
 *
 * Every atomic is sequentially consistent: the runner and the waiters fill a slot and then read the
 * state, while whoever ends the future writes the state and then reads the slots. */
#include "pools/designs/designs.h"
#include "pools/executor/future_base.h"

/* State */

/* INTERRUPT_AWAITED is like INTERRUPTING, but the thread that ran the task is asleep until the
 * interrupt has been sent. Java has no such state, and yields in a loop instead. */
enum { NEW, COMPLETING, RAN, CANCELLED, INTERRUPTING, INTERRUPT_AWAITED, INTERRUPTED };
enum { MEMORY_RETRY_NS = 1000000 };

struct wait_node {
    /* If another thread empties this slot, that thread must unpark the waiter. */
    _Atomic(struct parker *) waiter;
    struct wait_node *next; /* This link never changes once the node is in the stack. */
};

struct jdk8_future {
    struct future base;
    atomic_uint state;
    _Atomic(struct parker *) runner;
    _Atomic(struct wait_node *) waiters;
};

static unsigned state_of(struct jdk8_future *future)
{
    return atomic_load(&future->state);
}

static bool change_state(struct jdk8_future *future, unsigned seen, unsigned wanted)
{
    return atomic_compare_exchange_strong(&future->state, &seen, wanted);
}

static bool jdk8_is_done(struct future *base)
{
    return state_of((struct jdk8_future *)base) != NEW;
}

static bool jdk8_is_cancelled(struct future *base)
{
    return state_of((struct jdk8_future *)base) >= CANCELLED;
}

enum cancel_interrupt jdk8_future_interrupt(struct future *future)
{
    unsigned state = state_of((struct jdk8_future *)future);
    return state == INTERRUPTED    ? CANCEL_INTERRUPT_SENT
           : state >= INTERRUPTING ? CANCEL_INTERRUPT_COMING
                                   : CANCEL_INTERRUPT_NONE;
}

/* Waiters */

static bool has_ended(struct jdk8_future *future, unsigned state)
{
    return state > COMPLETING || future_is_dropped(&future->base);
}

static bool change_slot(_Atomic(struct parker *) *slot, struct parker *seen, struct parker *wanted)
{
    return atomic_compare_exchange_strong(slot, &seen, wanted);
}

static void jdk8_wake_waiters(struct future *base)
{
    struct jdk8_future *future = (struct jdk8_future *)base;
    for (struct wait_node *node = atomic_load(&future->waiters); node; node = node->next) {
        struct parker *waiter = atomic_exchange(&node->waiter, NULL);
        if (waiter)
            parker_unpark(waiter);
    }
}

/* Registers the caller as a waiter, in a vacant node or a new one. Returns NULL if memory is
 * short. */
static struct wait_node *enlist(struct jdk8_future *future, struct parker *self)
{
    struct wait_node *top = atomic_load(&future->waiters), *node;
    for (node = top; node; node = node->next)
        if (change_slot(&node->waiter, NULL, self))
            return node;
    node = platform_alloc(sizeof *node);
    if (!node)
        return NULL;
    atomic_init(&node->waiter, self);
    do
        node->next = top;
    while (!atomic_compare_exchange_weak(&future->waiters, &top, node));
    return node;
}

/* Parks the caller once, and may return before the future has ended. If no node can be allocated,
 * it sleeps only briefly, so that the caller polls. */
static void park_once(struct jdk8_future *future, struct parker *self, int64_t deadline)
{
    struct wait_node *node = enlist(future, self);
    if (!node) {
        int64_t retry = parker_deadline(MEMORY_RETRY_NS);
        parker_park_until(self, retry < deadline ? retry : deadline);
        return;
    }
    if (!has_ended(future, state_of(future)) && parker_park_until(self, deadline) == WAIT_DONE)
        return;
    if (!change_slot(&node->waiter, self, NULL))
        parker_park(self);
}

/* As in JDK 8, if the future has already ended, its outcome is reported even when an interrupt is
 * pending. A wait on a future that is done never times out. */
static enum wait_result jdk8_await(struct future *base, int64_t timeout_ns)
{
    struct jdk8_future *future = (struct jdk8_future *)base;
    if (has_ended(future, state_of(future)))
        return WAIT_DONE;
    struct parker *self = parker_self();
    int64_t deadline = parker_deadline(timeout_ns);
    while (!parker_take_interrupt(self)) {
        unsigned state = state_of(future);
        if (has_ended(future, state))
            return WAIT_DONE;
        if (state == NEW && parker_has_passed(deadline))
            return WAIT_TIMED_OUT;
        park_once(future, self, state == NEW ? deadline : FOREVER);
    }
    return WAIT_INTERRUPTED;
}

static void jdk8_destroy(struct future *base)
{
    struct jdk8_future *future = (struct jdk8_future *)base;
    for (struct wait_node *node = atomic_load(&future->waiters), *next; node; node = next) {
        next = node->next;
        platform_free(node);
    }
}

/* Running and cancelling */

static void complete(struct jdk8_future *future, struct future_outcome outcome)
{
    if (!change_state(future, NEW, COMPLETING))
        return;
    future->base.outcome = outcome;
    atomic_store(&future->state, RAN);
    jdk8_wake_waiters(&future->base);
}

static bool jdk8_run(struct future *base)
{
    struct jdk8_future *future = (struct jdk8_future *)base;
    if (state_of(future) != NEW || !change_slot(&future->runner, NULL, parker_self()))
        return false;
    bool runs = state_of(future) == NEW;
    if (runs)
        complete(future, future_compute(base));
    atomic_store(&future->runner, NULL);
    if (state_of(future) == INTERRUPTING)
        change_state(future, INTERRUPTING, INTERRUPT_AWAITED);
    while (state_of(future) == INTERRUPT_AWAITED)
        platform_futex_wait(&future->state, INTERRUPT_AWAITED, FOREVER);
    return runs;
}

static bool jdk8_cancel(struct future *base, bool interrupt)
{
    struct jdk8_future *future = (struct jdk8_future *)base;
    if (!change_state(future, NEW, interrupt ? INTERRUPTING : CANCELLED))
        return false;
    if (interrupt) {
        struct parker *runner = atomic_load(&future->runner);
        if (runner)
            parker_interrupt(runner);
        if (atomic_exchange(&future->state, INTERRUPTED) == INTERRUPT_AWAITED)
            platform_futex_wake(&future->state);
    }
    jdk8_wake_waiters(base);
    return true;
}

const struct future_ops jdk8_future_ops = {
    .size = sizeof(struct jdk8_future),
    .run = jdk8_run,
    .cancel = jdk8_cancel,
    .await = jdk8_await,
    .wake_waiters = jdk8_wake_waiters,
    .is_done = jdk8_is_done,
    .is_cancelled = jdk8_is_cancelled,
    .destroy = jdk8_destroy,
};
