/* Lets one thread at a time wait for a change that others make. It listens, looks whether it has to
 * wait, and only then sleeps; a ring from the listening on ends that sleep or prevents it.
 *
 * Ringing takes no lock and never parks, so a thread may ring while it holds any lock or is listed
 * as a waiter. Looking may park, because no permit is owed until the listener says that it sleeps.
 *
 * The word is sequentially consistent: the listener writes it and then looks, against a ringer that
 * makes its change and then reads it. One of the two must see the other. */
#ifndef POOLS_SYNC_BELL_H
#define POOLS_SYNC_BELL_H

#include "pools/sync/parker.h"

#define BELL_ASLEEP ((uintptr_t)1)

/* All zero is a new bell. */
struct bell {
    atomic_uintptr_t word; /* The listener's parker, and ASLEEP. A ring clears it. */
};

static inline void bell_listen(struct bell *bell)
{
    atomic_store(&bell->word, (uintptr_t)parker_self());
}

static inline void bell_stop_listening(struct bell *bell)
{
    atomic_store(&bell->word, 0);
}

/* What the listener does itself is no news to it. */
__attribute__((cold, noinline, unused)) static void bell_wake(struct bell *bell, uintptr_t seen)
{
    if (seen == (uintptr_t)parker_self())
        return;
    uintptr_t word = atomic_exchange(&bell->word, 0);
    if (word & BELL_ASLEEP)
        parker_unpark((struct parker *)(word & ~BELL_ASLEEP));
}

/* One load if nobody listens. */
static inline void bell_ring(struct bell *bell)
{
    uintptr_t word = atomic_load(&bell->word);
    if (word)
        bell_wake(bell, word);
}

/* Ends the listening. A ring beats an interrupt; WAIT_INTERRUPTED clears the flag. */
static inline enum wait_result bell_await(struct bell *bell)
{
    struct parker *self = parker_self();
    uintptr_t awake = (uintptr_t)self;
    if (!atomic_compare_exchange_strong(&bell->word, &awake, awake | BELL_ASLEEP) ||
        parker_park_until(self, FOREVER) == WAIT_DONE)
        return WAIT_DONE;
    if (!atomic_exchange(&bell->word, 0)) {
        parker_park(self); /* A ring won, so a permit is on its way. */
        return WAIT_DONE;
    }
    parker_take_interrupt(self);
    return WAIT_INTERRUPTED;
}

#endif
