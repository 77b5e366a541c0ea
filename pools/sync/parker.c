#include "pools/sync/parker.h"

PLATFORM_THREAD_LOCAL struct thread_record parker_thread_record;

int64_t parker_deadline(int64_t timeout_ns)
{
    if (timeout_ns == FOREVER)
        return FOREVER;
    int64_t now = platform_now();
    return timeout_ns < FOREVER - now ? now + timeout_ns : FOREVER;
}

/* Returns once the word has one of the wanted bits, or the deadline has passed. */
static void sleep_until(struct parker *self, unsigned wanted, int64_t deadline)
{
    /* Relaxed throughout: leave() does the acquiring. */
    for (;;) {
        unsigned word = atomic_load_explicit(&self->word, memory_order_relaxed);
        if ((word & wanted) || (deadline != FOREVER && platform_now() >= deadline))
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
