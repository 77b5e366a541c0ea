/* Lets one thread at a time wait for a change that others make. The thread starts listening, checks
 * its condition, and only then sleeps. Any notification after it starts listening ends or prevents
 * the sleep.
 *
 * Notifying takes no lock and never parks, so a thread may notify while it holds any lock or is
 * listed as a waiter. The listener may park elsewhere during its check, because no thread unparks
 * the listener until it has set NOTIFIER_ASLEEP.
 *
 * The word is sequentially consistent: the listener writes the word and then checks its condition,
 * while a notifying thread makes its change and then reads the word. At least one side must see the
 * other. */
#ifndef POOLS_SYNC_NOTIFIER_H
#define POOLS_SYNC_NOTIFIER_H

#include "pools/sync/parker.h"

#define NOTIFIER_ASLEEP ((uintptr_t)1)

/* A zeroed struct is ready to use. */
struct notifier {
    /* Holds the address of the listener's parker, and the NOTIFIER_ASLEEP bit. A notification
     * clears the word. */
    atomic_uintptr_t word;
};

static inline void notifier_listen(struct notifier *notifier)
{
    atomic_store(&notifier->word, (uintptr_t)parker_self());
}

static inline void notifier_stop_listening(struct notifier *notifier)
{
    atomic_store(&notifier->word, 0);
}

/* Wakes the listener. Does nothing if the caller is the listener, which already knows about its own
 * changes. */
__attribute__((cold, noinline, unused)) static void notifier_wake(struct notifier *notifier,
                                                                  uintptr_t seen)
{
    if (seen == (uintptr_t)parker_self())
        return;
    uintptr_t word = atomic_exchange(&notifier->word, 0);
    if (word & NOTIFIER_ASLEEP)
        parker_unpark((struct parker *)(word & ~NOTIFIER_ASLEEP));
}

/* Costs one load if nobody is listening. */
static inline void notifier_notify(struct notifier *notifier)
{
    uintptr_t word = atomic_load(&notifier->word);
    if (word)
        notifier_wake(notifier, word);
}

/* Sleeps until notified or interrupted, and then stops listening. If both happen, the result is
 * WAIT_DONE. Returning WAIT_INTERRUPTED clears the thread's interrupt flag. */
static inline enum wait_result notifier_await(struct notifier *notifier)
{
    struct parker *self = parker_self();
    uintptr_t awake = (uintptr_t)self;
    if (!atomic_compare_exchange_strong(&notifier->word, &awake, awake | NOTIFIER_ASLEEP) ||
        parker_park_until(self, FOREVER) == WAIT_DONE)
        return WAIT_DONE;
    if (!atomic_exchange(&notifier->word, 0)) {
        parker_park(self); /* A notification came first, so consume the permit that it will send. */
        return WAIT_DONE;
    }
    parker_take_interrupt(self);
    return WAIT_INTERRUPTED;
}

#endif
