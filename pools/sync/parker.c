#include "pools/sync/parker.h"

PLATFORM_THREAD_LOCAL struct thread_record parker_thread_record;

int64_t parker_deadline(int64_t timeout_ns)
{
    if (timeout_ns == FOREVER)
        return FOREVER;
    int64_t now = platform_now();
    /* Treat a negative timeout as 0: a deadline far in the past could overflow a subtraction. */
    if (timeout_ns < 0)
        return now;
    return timeout_ns < FOREVER - now ? now + timeout_ns : FOREVER;
}

/* Returns once the word has one of the wanted bits, or the deadline has passed. */
static void sleep_until(struct parker *self, unsigned wanted, int64_t deadline)
{
    /* Every access here is relaxed, because leave() does the acquire afterwards. */
    for (;;) {
        unsigned word = atomic_load_explicit(&self->word, memory_order_relaxed);
        if ((word & wanted) || parker_has_passed(deadline))
            return;
        if (atomic_compare_exchange_strong_explicit(&self->word, &word, word | PARKER_ASLEEP,
                                                    memory_order_relaxed, memory_order_relaxed))
            platform_futex_wait(&self->word, word | PARKER_ASLEEP, deadline);
    }
}

/* Consumes the permit if there is one. Acquire, paired with the write in notify. */
static unsigned leave(struct parker *self)
{
    return atomic_fetch_and_explicit(&self->word, PARKER_INTERRUPT, memory_order_acquire);
}

void parker_park(struct parker *self)
{
    sleep_until(self, PARKER_PERMIT, FOREVER);
    leave(self);
}

enum wait_result parker_park_until(struct parker *self, int64_t deadline)
{
    sleep_until(self, PARKER_PERMIT | PARKER_INTERRUPT, deadline);
    unsigned word = leave(self);
    if (word & PARKER_PERMIT)
        return WAIT_DONE;
    return word & PARKER_INTERRUPT ? WAIT_INTERRUPTED : WAIT_TIMED_OUT;
}

static void notify(struct parker *parker, unsigned bit)
{
    unsigned before = atomic_fetch_or(&parker->word, bit);
    if ((before & PARKER_ASLEEP) && !(before & bit))
        platform_futex_wake(&parker->word);
}

void parker_unpark(struct parker *parker)
{
    notify(parker, PARKER_PERMIT);
}

void parker_interrupt(struct parker *parker)
{
    notify(parker, PARKER_INTERRUPT);
}

void parker_interrupt_late(struct parker *parker)
{
    parker_interrupt(parker);
    /* Release, paired with the load in parker_await_late_interrupts. This is our last access to the
     * parker, whose owner may then exit. */
    atomic_fetch_add_explicit(&parker->late_arrived, 1, memory_order_release);
    platform_futex_wake(&parker->late_arrived);
}

void parker_expect_late_interrupt(void)
{
    struct parker *self = parker_self();
    self->late_expected++;
    if (!parker_thread_record.adopted)
        parker_await_late_interrupts(self);
}

/* Waits until every expected late interrupt has arrived. The arrivals can be ahead of late_expected
 * if one future runs inside another. */
void parker_await_late_interrupts(struct parker *self)
{
    for (;;) {
        unsigned arrived = atomic_load_explicit(&self->late_arrived, memory_order_acquire);
        if ((int)(arrived - self->late_expected) >= 0)
            return;
        platform_futex_wait(&self->late_arrived, arrived, FOREVER);
    }
}
