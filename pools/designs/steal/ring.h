/* A growing ring buffer of tasks, with one writer at a time. Any thread may take tasks from the
 * head by CAS, and is then called a taker. A worker also pops from the tail of its own ring, as in
 * Chase and Lev's deque. The 64-bit head only rises and never wraps, so there is no ABA problem.
 *
 * A writer opens the ring, pushes, and closes the ring. Opening is sequentially consistent, and is
 * the only barrier in a submission. Suppose that the writer opens the ring and then reads the
 * pool's `gate` or `idle`, while another thread changes that word and then calls ring_state. Either
 * the writer sees the change, or the other thread sees the ring open or filled. The pool's shutdown
 * and its wake-ups both rely on this guarantee.
 *
 * A worker skips the barriers on its own ring while it holds the ring's bias (see bias.h). */
#ifndef POOLS_DESIGNS_STEAL_RING_H
#define POOLS_DESIGNS_STEAL_RING_H

#include "pools/designs/steal/bias.h"
#include "pools/designs/steal/tuning.h"
#include "pools/queues/task.h"
#include "pools/sync/platform.h"

/* The fields are atomic because a slow taker may read a slot while the writer reuses it. That
 * taker's CAS then fails. The slots of an array use relaxed accesses, because `tail` publishes a
 * slot and `head` frees it. The copies in `newest` need stronger orders; see ring_take_lone. */
struct ring_slot {
    _Atomic(pool_task_fn) fn;
    _Atomic(void *) arg;
};

/* An outgrown array lives as long as the ring, since a taker may still be reading it. */
struct ring_array {
    int64_t mask;
    struct ring_array *larger; /* Only the writer uses it. */
    alignas(CACHE_LINE) struct ring_slot slots[];
};

/* A zeroed struct is an empty ring. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct ring {
    alignas(CACHE_LINE) atomic_bool open;
    /* The next fields are private to the writer, and are guarded by `open`. A worker also uses them
     * to pop from its own ring. They save the writer from reading the cache lines that takers
     * use. */
    struct ring_array *own_array, *smallest;
    int64_t own_mask, own_tail;
    int64_t free_until; /* The writer may fill the slots before this index. */
    /* Slots before this index are in the writer's cache. The index never exceeds free_until. */
    int64_t room_until;

    alignas(CACHE_LINE) _Atomic(int64_t) tail;
    _Atomic(struct ring_array *) array;
    /* These are copies of the last two tasks pushed, indexed by parity. They share the tail's cache
     * line, so taking a lone task costs one cache miss and leaves the slot in the writer's cache.
     * Takers read the copies only in lanes, which are the rings that outside submitters fill. */
    struct ring_slot newest[2];
    struct bias bias;

    alignas(CACHE_LINE) _Atomic(int64_t) head;
};

enum ring_state { RING_EMPTY, RING_OPEN, RING_FILLED };

/* Makes room for one more task. Only the writer may call this. Returns false if memory is short. */
bool ring_make_room(struct ring *ring);
/* Takes up to `most` of the oldest tasks of the lane `from`, and returns how many. The oldest goes
 * to *first. The others go to `own`, in reverse, so that the worker pops them oldest first. Takes
 * no more than `own` has room for. The caller must have `own` open. */
int ring_claim(struct ring *from, int most, struct pool_task *first, struct ring *own);
/* Pushes tasks from the start of the series with one write to the tail, and returns how many. Only
 * the writer may call this, and the ring must have room for one task. */
int ring_push_series(struct ring *ring, struct task_series series);
/* Takes the oldest task. Returns false only if it found the ring empty. */
bool ring_take(struct ring *ring, struct pool_task *task);
/* Takes a lane's only task from its copy in `newest`. Returns false if the lane does not hold
 * exactly one task, or if another taker was quicker. Never call this on a deque. */
bool ring_take_lone(struct ring *ring, struct pool_task *task);
/* Like ring_claim, but `from` may be another worker's deque, and every task goes to `own`. */
void ring_move(struct ring *from, int64_t most, struct ring *own);
bool ring_has_grown(struct ring *ring);
/* If the ring is empty, switches back to its smallest array and returns the larger arrays' pages to
 * the OS. Only the writer may call this. */
void ring_shrink(struct ring *ring);
void ring_free(struct ring *ring);

static inline bool ring_try_open(struct ring *ring)
{
    return !atomic_exchange(&ring->open, true);
}

/* Opens the calling worker's deque, and returns whether the worker still holds the bias. No other
 * thread opens a deque, so this cannot fail. With the bias, a relaxed store is enough (see
 * bias.h). */
static inline bool ring_open_own(struct ring *ring)
{
    atomic_store_explicit(&ring->open, true, memory_order_relaxed);
    if (bias_holds(&ring->bias))
        return true;
    atomic_store(&ring->open, true);
    return false;
}

/* Release, paired with the next opening of the ring and with ring_state: publishes the writes. */
static inline void ring_close(struct ring *ring)
{
    atomic_store_explicit(&ring->open, false, memory_order_release);
}

/* Reads the head before the tail, so that the count includes every task that stays in the ring
 * during the call. The result can be negative while the owner pops. */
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

/* Only the writer may call this. */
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

/* Release, paired with each taker's load of the tail: publishes the slots and the array. */
static inline void ring_publish(struct ring *ring, int64_t tail)
{
    ring->own_tail = tail;
    atomic_store_explicit(&ring->tail, tail, memory_order_release);
}

/* Only the writer may call the next three functions. */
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
    /* These stores overwrite the copy of the task that was pushed two earlier. Release, paired with
     * ring_take_lone: a taker that reads either new word also sees that the tail has moved, and so
     * discards what it read. */
    atomic_store_explicit(&ring->newest[tail & 1].fn, task.fn, memory_order_release);
    atomic_store_explicit(&ring->newest[tail & 1].arg, task.arg, memory_order_release);
    ring_publish(ring, tail + 1);
}

/* Takes the newest task. Only the worker that owns the ring may call this. */
static inline bool ring_pop(struct ring *ring, struct pool_task *task)
{
    int64_t last = ring->own_tail - 1;
    /* Relaxed: the head only rises, so a stale value can only make an empty ring look filled. The
     * second load of the head corrects that. */
    if (atomic_load_explicit(&ring->head, memory_order_relaxed) > last)
        return false;
    /* Release, as in ring_publish. Without a bias, store again with sequential consistency, paired
     * with ring_take's loads: either we see the taker's head, or the taker sees our tail. */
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
