/* Lets one thread at a time wait for a change that others make. It listens, looks whether it has to
 * wait, and only then sleeps; a notification from the listening on ends that sleep or prevents it.
 *
 * Notifying takes no lock and never parks, so a thread may notify while it holds any lock or is
 * listed as a waiter. Looking may park, because no permit is owed until the listener says that it
 * sleeps.
 *
 * The word is sequentially consistent: the listener writes it and then looks, against a thread that
 * makes its change and then reads it. One of the two must see the other. */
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

/* What the listener does itself is no news to it. */
__attribute__((cold, noinline, unused)) static void notifier_wake(struct notifier *notifier,
                                                                  uintptr_t seen)
{
    if (seen == (uintptr_t)parker_self())
        return;
    uintptr_t word = atomic_exchange(&notifier->word, 0);
    if (word & NOTIFIER_ASLEEP)
        parker_unpark((struct parker *)(word & ~NOTIFIER_ASLEEP));
}

/* One load if nobody listens. */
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
