/* Predicts whether a thread's next join or loop will end before another thread could usefully help.
 * Handing work to another core costs several cache misses, which is more than brief work takes.
 *
 * Work is expected to be brief if the same function was brief last time. Such work is still
 * offered, so a wrong forecast costs only a slower theft. The thief then reports the mistake. If
 * mistakes come often, the next brief runs are ignored, and twice as many after each further
 * mistake. */
#ifndef POOLS_DESIGNS_STEAL_FORECAST_H
#define POOLS_DESIGNS_STEAL_FORECAST_H

#include "pools/designs/steal/tuning.h"
#include "pools/sync/platform.h"

/* A zeroed struct expects nothing to be brief. */
struct forecast {
    /* A thief sets this when an unshared offer has lasted. Relaxed: it is only a hint. */
    atomic_bool was_wrong;

    /* Only the owner of the join stack uses the rest. */
    uintptr_t function; /* The address of the function that was brief, or 0. */
    uint64_t items;     /* The size of the loop that was brief, or 0 for a join. */
    unsigned hits;      /* How often the present forecast has been used. */
    unsigned penalty, to_ignore;
    const void *timed_half; /* The join's half whose offer is being timed, or NULL. */
    int64_t timed_since;
};

static inline bool forecast_is_brief(struct forecast *self, uintptr_t function, uint64_t items)
{
    if (atomic_load_explicit(&self->was_wrong, memory_order_relaxed)) {
        atomic_store_explicit(&self->was_wrong, false, memory_order_relaxed);
        if (self->function) {
            self->penalty = self->hits < FEWEST_HITS ? (2 * self->penalty + 1) % MOST_IGNORED : 0;
            self->to_ignore = self->penalty;
        }
        self->function = 0;
    }
    bool is_brief = function == self->function && items <= self->items;
    self->hits += is_brief && self->hits < FEWEST_HITS;
    return is_brief;
}

/* Records that shared work turned out to be brief. */
static inline void forecast_note_brief(struct forecast *self, uintptr_t function, uint64_t items)
{
    if (self->to_ignore > 0) {
        self->to_ignore--;
        return;
    }
    atomic_store_explicit(&self->was_wrong, false, memory_order_relaxed);
    self->function = function;
    self->items = items;
    self->hits = 0;
}

#endif
