/* A growing ring of tasks with one writer at a time. Any thread takes from the head, by CAS. A
 * worker also pops from the tail of its own ring, as in Chase and Lev's deque. The head only rises
 * and never wraps in 64 bits, so there is no ABA.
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

/* Atomic because a slow taker may read a slot while the writer reuses it; that taker's CAS then
 * fails. Relaxed is enough in an array, where the tail publishes a slot and the head gives it back.
 * The copies in `newest` need stronger orders; see ring_take_lone. */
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
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): each side has its own lines. */
struct ring {
    alignas(CACHE_LINE) atomic_bool open;
    /* The writer's private fields, guarded by `open`. A worker also uses them to pop from its own
     * ring. They let the writer avoid reading the cache lines that takers use. */
    struct ring_array *own_array, *smallest;
    int64_t own_mask, own_tail;
    int64_t free_until; /* Takers have finished with the slots before this index. */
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
/* Takes up to `most` of the oldest tasks of `from`, and returns how many. The first goes to *first.
 * The rest go to `own`, as far as it has room, arranged so that they pop oldest first. The caller
 * must have `own` open, and nobody may pop from `from`. */
int ring_claim(struct ring *from, int most, struct pool_task *first, struct ring *own);
/* Pushes tasks from the start of the series with one write to the tail, and returns how many. Only
 * the writer may call this, and the ring must have room for one task. */
int ring_push_series(struct ring *ring, struct task_series series);
/* Takes the oldest task. False only if the ring was seen empty. */
bool ring_take(struct ring *ring, struct pool_task *task);
/* Takes a task if it is the only one in the lane. The ring must be filled by ring_push_to_lane and
 * never popped. Returns false if it holds no task or several, or if another taker was quicker. */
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

/* Opens a worker's deque, which no other thread opens, and returns whether the bias held. Relaxed
 * while the bias holds: see bias.h. */
static inline bool ring_open_own(struct ring *ring)
{
    atomic_store_explicit(&ring->open, true, memory_order_relaxed);
    if (bias_holds(&ring->bias))
        return true;
    atomic_store(&ring->open, true);
    return false;
}

/* Release, paired with the next thread that opens the ring and with ring_state. */
static inline void ring_close(struct ring *ring)
{
    atomic_store_explicit(&ring->open, false, memory_order_release);
}

/* Reads the head first, so that a task that stays in the ring cannot be missed. The result can be
 * negative during a pop. */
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

/* Release, paired with each taker's load: publishes the slots and the array. */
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
    /* Release, paired with ring_take_lone: a taker that reads either new word also sees the tail at
     * this task's index or later. So it cannot mistake this task for the one pushed two earlier. */
    atomic_store_explicit(&ring->newest[tail & 1].fn, task.fn, memory_order_release);
    atomic_store_explicit(&ring->newest[tail & 1].arg, task.arg, memory_order_release);
    ring_publish(ring, tail + 1);
}

/* Takes the newest task. Only the worker that owns the ring may call this. */
static inline bool ring_pop(struct ring *ring, struct pool_task *task)
{
    int64_t last = ring->own_tail - 1;
    /* Relaxed: the head only rises, so a stale value can only lead to the exact test below. */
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
