/* A join stack holds the halves that one thread's joins have on offer. The halves live on that
 * thread's call stack, and the thread is called the owner. The owner pushes and pops the newest
 * half with no barrier and no atomic read-modify-write. Thieves take the oldest half. The owner's
 * side is in pools/join.h, because pool_join is inline.
 *
 * To push or pop, the owner writes `depth` and then reads `bound`. It takes the lock only if
 * `bound` has reached the half that it pushed or popped. A thief takes the lock and raises `bound`
 * to its maximum. The thief must then see the owner's last write, so it waits a moment for the
 * owner to arrive at the lock. If the owner does not arrive, the thief has the kernel run a barrier
 * on the owner's CPU. On a kernel without that barrier, `bound` stays raised and the owner always
 * locks.
 *
 * That handshake is slow, so the owner marks as shared the halves that will probably be stolen: the
 * halves of a loop, and the first half that the stack offers. `bound` always covers the shared
 * halves, so the owner locks to pop one, and a thief can take one with no handshake. Work that is
 * forecast to be brief is offered but not shared (see struct forecast). */
#ifndef POOLS_DESIGNS_STEAL_JOIN_STACK_H
#define POOLS_DESIGNS_STEAL_JOIN_STACK_H

#include "pools/designs/steal/tuning.h"
#include "pools/executor.h"
#include "pools/sync/platform.h"

enum { HALF_RUNNING, HALF_JOINER_ASLEEP, HALF_DONE };

struct half {
    struct pool_offer offer;
    /* In a loop, `next` is the first item that the owner has not begun. The owner writes `next` and
     * then reads `bound`, just as it does after writing `depth`. */
    _Atomic(uint64_t) next;

    /* The remaining fields are valid only in a stolen half. The thief sets them while it holds the
     * lock of the owner's stack. */
    uint64_t stolen_from; /* The value that `next` had when the half was stolen. */
    struct half *parent;  /* The stolen half whose code offered this one, or NULL. */
    unsigned generation;  /* The length of the chain of parents. */
    /* A futex word that holds a HALF_ value. Accesses are sequentially consistent. Storing
     * HALF_DONE publishes `failure`. */
    atomic_uint state;
    struct executor_failure failure;
};

_Static_assert(sizeof(struct half) <= sizeof(struct pool_offer) + 5 * sizeof(uint64_t),
               "pool_join_inline must leave room for a whole half");

/* Predicts whether a thread's next join or loop will be brief, which means that it ends before
 * another thread could usefully help. Handing work to another core costs several cache misses, and
 * brief work takes less time than those. A zeroed struct predicts that nothing is brief.
 *
 * Work is predicted to be brief if the same function was brief last time. That work is not shared
 * but is still offered, so a wrong forecast only makes the theft slower. The thief then sets
 * was_wrong. If a forecast goes wrong soon after it was made, the owner ignores the next brief join
 * or loop. The number that it ignores about doubles with each such mistake in a row. */
struct forecast {
    /* A thief sets this flag when an unshared half has stayed on offer for PATIENCE_NS. Relaxed: it
     * is only a hint. */
    atomic_bool was_wrong;

    /* Only the owner of the join stack uses the rest. */
    uintptr_t function; /* The address of the function that was brief, or 0. */
    uint64_t items;     /* The size of the loop that was brief, or 0 for a join. */
    unsigned hits;      /* How often the present forecast has been used. */
    /* How many brief joins or loops to ignore after the last mistake, and how many are left. */
    unsigned penalty, to_ignore;
    const void *timed_half; /* The shared half whose time on offer is being measured, or NULL. */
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

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct join_stack {
    /* `locked` guards writes to offers.bound. Between thefts, the bound is the larger of `stolen`
     * and `shared`. */
    alignas(CACHE_LINE) struct pool_offers offers;

    alignas(CACHE_LINE) atomic_bool locked; /* This lock guards the next five fields. */
    /* How many of the oldest halves are stolen. Also read without the lock. */
    atomic_uint stolen;
    /* How many of the oldest halves are shared. Relaxed: without the lock, it is only a hint. */
    atomic_uint shared;
    struct half *last_stolen; /* The most recently stolen half, or `base` if no half is stolen. */
    struct half *running;     /* The stolen half that the owner is running, or NULL. */
    /* If these offers descend from a guest's join, this points to the guest's count of free permits
     * (see steal.h). Otherwise it is NULL. */
    _Atomic(atomic_int *) permits;
    atomic_bool owner_waits; /* The owner is waiting for the lock. Cleared under the lock. */
    /* Counts the owner's calls to steal_announce, so that a thief can tell one offer from the next.
     * Relaxed: the count is only a hint. */
    atomic_uint announced;
    /* A dummy half at the bottom of the stack. */
    struct half base;

    alignas(CACHE_LINE) struct forecast forecast;
};

void join_stack_init(struct join_stack *stack, struct pool *pool);

/* The lock is a spin lock, because a thief holds it for less time than parking would take. */
void join_stack_lock(struct join_stack *stack);
void join_stack_lock_as_owner(struct join_stack *stack);
/* `fenceless` means that platform_fence_others does not work, so `bound` must stay raised. */
void join_stack_unlock(struct join_stack *stack, bool fenceless);

/* Steals the oldest half. The thief holds the lock. Returns NULL if the owner popped it first. */
struct half *join_stack_take(struct join_stack *stack, bool fenceless);

/* Returns whether the stack has a half to steal. Just after a pop, the result may wrongly be true.
 * A thief cannot miss the stack's first offer, because steal_announce runs a barrier after it. */
static inline bool join_stack_has_offer(struct join_stack *stack)
{
    unsigned stolen = atomic_load(&stack->stolen);
    return __atomic_load_n(&stack->offers.depth, __ATOMIC_SEQ_CST) > stolen;
}

static inline bool join_stack_has_shared(struct join_stack *stack)
{
    return atomic_load_explicit(&stack->shared, memory_order_relaxed) > atomic_load(&stack->stolen);
}

static inline unsigned join_stack_depth(struct join_stack *stack)
{
    return pool_offers_depth(&stack->offers);
}

#endif
