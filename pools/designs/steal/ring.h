/* A growing ring of tasks with one writer at a time. Any thread takes from the head, by CAS. A
 * worker also pops from the tail of its own, as in Chase and Lev's deque. Indexes only ever count
 * up from the head's side, and never wrap in 64 bits, so there is no ABA.
 *
 * A writer opens the ring, pushes, and closes it. Opening is sequentially consistent, and is the
 * only barrier of a submission. So if the writer then reads some word, and another thread changes
 * that word and then calls ring_state, either the writer sees the change or the other thread sees
 * the ring open or filled. The pool's shutdown and its wake-ups both rest on this.
 *
 * A worker skips the barriers of its own ring while it holds the ring's bias. */
#ifndef POOLS_DESIGNS_STEAL_RING_H
#define POOLS_DESIGNS_STEAL_RING_H

#include "pools/designs/steal/bias.h"
#include "pools/designs/steal/tuning.h"
#include "pools/queues/task.h"
#include "pools/sync/platform.h"

/* Atomic because a taker that has fallen behind may read one while it is rewritten. In an array,
 * its CAS then fails, and relaxed is enough: the tail publishes a slot, and the head gives it back.
 * The copies in `newest` need more; see ring_take_lone. */
struct ring_slot {
    _Atomic(pool_task_fn) fn;
    _Atomic(void *) arg;
};

/* None is freed before the ring is, since a taker may still be reading it. */
struct ring_array {
    int64_t mask;
    struct ring_array *larger; /* The writer's own. */
    alignas(CACHE_LINE) struct ring_slot slots[];
};

/* All zero is an empty ring. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): each side has its own lines. */
struct ring {
    alignas(CACHE_LINE) atomic_bool open;
    /* The writer's own, guarded by `open`; a worker also uses those of its own ring to pop. They
     * spare it the lines that takers read. */
    struct ring_array *own_array, *smallest;
    int64_t own_mask, own_tail;
    int64_t free_until; /* Takers have finished with the slots before this index. */
    int64_t room_until; /* At most free_until: those before this are in the writer's cache. */

    alignas(CACHE_LINE) _Atomic(int64_t) tail;
    _Atomic(struct ring_array *) array;
    /* Copies of the last two tasks pushed, by the parity of their index. They share the tail's
     * line, so a lone task costs its taker one cache miss, and its slot stays with the writer.
     * Only lanes have them. */
    struct ring_slot newest[2];
    struct bias bias;

    alignas(CACHE_LINE) _Atomic(int64_t) head;
};

enum ring_state { RING_EMPTY, RING_OPEN, RING_FILLED };

/* For the writer: makes room for one more task. False if memory is short. */
bool ring_make_room(struct ring *ring);
/* Moves up to `most` of a ring's oldest tasks: the first to *first, and the rest to `own`, which
 * the caller has open, as far as it has room; they pop from there in order. `from`
 * must be a ring that nobody pops. Returns how many. */
int ring_claim(struct ring *from, int most, struct pool_task *first, struct ring *own);
/* Takes the oldest task. False only if the ring was seen empty. */
bool ring_take(struct ring *ring, struct pool_task *task);
/* Takes the only task of a lane, which is filled by ring_push_to_lane and never popped. False if
 * the lane holds none or several, or if another taker was quicker. */
bool ring_take_lone(struct ring *ring, struct pool_task *task);
bool ring_has_grown(struct ring *ring);
/* For the writer. If the ring is empty, goes back to its first size and returns the other pages. */
void ring_shrink(struct ring *ring);
void ring_free(struct ring *ring);

static inline bool ring_try_open(struct ring *ring)
{
    return !atomic_exchange(&ring->open, true);
}

/* For a worker, whose ring nobody else opens. Relaxed: see bias.h. */
static inline void ring_open_own(struct ring *ring)
{
    atomic_store_explicit(&ring->open, true, memory_order_relaxed);
    if (!bias_holds(&ring->bias))
        atomic_store(&ring->open, true);
}

/* Release, paired with the next opening and with ring_state. */
static inline void ring_close(struct ring *ring)
{
    atomic_store_explicit(&ring->open, false, memory_order_release);
}

/* The head first, so that a task that stays in the ring cannot be missed. Negative in a pop. */
static inline int64_t ring_size(struct ring *ring)
{
    int64_t head = atomic_load(&ring->head);
    return atomic_load(&ring->tail) - head;
}

static inline enum ring_state ring_state(struct ring *ring)
{
    bias_revoke(&ring->bias);
    bool open = atomic_load(&ring->open);
    return ring_size(ring) > 0 ? RING_FILLED : open ? RING_OPEN : RING_EMPTY;
}

/* For the writer. */
static inline struct ring_slot *ring_own_slot(struct ring *ring, int64_t index)
{
    return &ring->own_array->slots[index & ring->own_mask];
}

static inline void ring_write(struct ring_slot *slot, struct pool_task task)
{
    atomic_store_explicit(&slot->fn, task.fn, memory_order_relaxed);
    atomic_store_explicit(&slot->arg, task.arg, memory_order_relaxed);
}

static inline struct pool_task ring_read(struct ring_slot *slot)
{
    return (struct pool_task){atomic_load_explicit(&slot->fn, memory_order_relaxed),
                              atomic_load_explicit(&slot->arg, memory_order_relaxed)};
}

/* Release, paired with each taker's load: publishes the slots and the array. */
static inline void ring_publish(struct ring *ring, int64_t tail)
{
    ring->own_tail = tail;
    atomic_store_explicit(&ring->tail, tail, memory_order_release);
}

/* These three are for the writer. */
static inline bool ring_has_room(struct ring *ring)
{
    return ring->own_tail < ring->room_until;
}

static inline void ring_push(struct ring *ring, struct pool_task task)
{
    int64_t tail = ring->own_tail;
    ring_write(ring_own_slot(ring, tail), task);
    ring_publish(ring, tail + 1);
}

static inline void ring_push_to_lane(struct ring *ring, struct pool_task task)
{
    int64_t tail = ring->own_tail;
    ring_write(ring_own_slot(ring, tail), task);
    /* Release, paired with ring_take_lone: whoever reads either word then finds the tail at this
     * task's index or later, so cannot mistake it for the task two before. */
    atomic_store_explicit(&ring->newest[tail & 1].fn, task.fn, memory_order_release);
    atomic_store_explicit(&ring->newest[tail & 1].arg, task.arg, memory_order_release);
    ring_publish(ring, tail + 1);
}

/* For a worker, on its own ring: takes the newest task. */
static inline bool ring_pop(struct ring *ring, struct pool_task *task)
{
    int64_t last = ring->own_tail - 1;
    /* Relaxed: the head only rises, so a stale value can only lead to the exact test below. */
    if (atomic_load_explicit(&ring->head, memory_order_relaxed) > last)
        return false;
    /* Release, as in ring_publish. Then sequentially consistent, against ring_take's loads: one of
     * the two sees the other. */
    atomic_store_explicit(&ring->tail, last, memory_order_release);
    if (!bias_holds(&ring->bias))
        atomic_store(&ring->tail, last);
    int64_t head = atomic_load(&ring->head);
    *task = ring_read(ring_own_slot(ring, last));
    if (head < last) {
        ring->own_tail = last;
        return true;
    }
    bool won = head == last && atomic_compare_exchange_strong(&ring->head, &head, last + 1);
    ring_publish(ring, last + 1);
    return won;
}

#endif
