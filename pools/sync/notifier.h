/* Lets one thread at a time wait for a change that others make. The thread starts listening, checks
 * its condition, and only then sleeps. Any notification after it starts listening ends or prevents
 * the sleep.
 *
 * Notifying takes no lock and never parks, so a thread may notify while it holds any lock or is
 * listed as a waiter. The listener may park elsewhere during its check, because no permit is owed
 * to it until it sets NOTIFIER_ASLEEP.
 *
 * The word is sequentially consistent: the listener writes it and then checks, while a notifying
 * thread makes its change and then reads the word. One of the two must see the other. */
#ifndef POOLS_SYNC_NOTIFIER_H
#define POOLS_SYNC_NOTIFIER_H

#include "pools/sync/parker.h"

#define NOTIFIER_ASLEEP ((uintptr_t)1)

/* All zero is a new notifier. */
struct notifier {
    atomic_uintptr_t word; /* The listener's parker, and ASLEEP. A notification clears it. */
};

static inline void notifier_listen(struct notifier *notifier)
{
    atomic_store(&notifier->word, (uintptr_t)parker_self());
}

static inline void notifier_stop_listening(struct notifier *notifier)
{
    atomic_store(&notifier->word, 0);
}

/* Ignores the listener's own notifications, since it already knows about its own changes. */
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

/* Ends the listening. A notification beats an interrupt; WAIT_INTERRUPTED clears the flag. */
static inline enum wait_result notifier_await(struct notifier *notifier)
{
    struct parker *self = parker_self();
    uintptr_t awake = (uintptr_t)self;
    if (!atomic_compare_exchange_strong(&notifier->word, &awake, awake | NOTIFIER_ASLEEP) ||
        parker_park_until(self, FOREVER) == WAIT_DONE)
        return WAIT_DONE;
    if (!atomic_exchange(&notifier->word, 0)) {
        parker_park(self); /* A notification won, so a permit is on its way. */
        return WAIT_DONE;
    }
    parker_take_interrupt(self);
    return WAIT_INTERRUPTED;
}

#endif
