/* steal: a lane for each submitter, a deque for each worker, and no lock on a task's path.
 * docs/steal.md explains the design. steal.c submits and shuts down, search.c is a worker's loop,
 * and workers.c starts, parks, wakes and retires workers.
 *
 * Invariants
 * - While a task is queued and a worker is spare, some worker is searching or starting, or some
 *   thread is about to call steal_notify. Whoever queues a task reads `idle` afterwards, and
 *   whoever stops searching reads the rings afterwards; ring.h says why one sees the other.
 * - A task moves only from a lane to a deque, and only while that deque is open. A survey reads the
 *   lanes first, so it cannot miss a task that moves.
 * - Nothing enters a ring that was opened after CLOSED was set, but for such a move; and no move
 *   begins after STOPPED.
 * - A parked or retired worker's deque is empty, unless the pool is STOPPED.
 *
 * Nobody asks for main_lock with a ring open, so its holder may wait for a ring to close.
 * `gate`, `idle`, `starting` and the map are sequentially consistent, for the first invariant. */
#ifndef POOLS_DESIGNS_STEAL_STEAL_H
#define POOLS_DESIGNS_STEAL_STEAL_H

#include "pools/designs/steal/ring.h"
#include "pools/executor/executor_base.h"

#ifndef STEAL_NOTE
#define STEAL_NOTE() ((void)0) /* The counting build counts steals here. */
#endif

enum { GATE_NO_WORKER = 1, GATE_CLOSED = 2, GATE_STOPPED = 4, GATE_TERMINATED = 8 };
/* `idle` counts both. A spare worker is parked, or is one that could be started. */
enum { ONE_SPARE = 1, ONE_SEARCHER = 1 << 16 };

/* A worker's ring. It outlives its thread, so that others can read it with no lock. */
struct deque {
    struct ring ring;
    int number;                /* Of its ring. */
    struct deque *next_unused; /* Guarded by main_lock. */
};

struct steal_worker {
    struct worker base;
    struct deque *deque;
    /* Not the thread's own parker, on which a parked worker may be waiting for main_lock. */
    struct parker wakeup;
    atomic_bool busy; /* Relaxed: it is only for the counters. */

    struct steal_worker *above, *below; /* The stack of the parked. main_lock guards these three. */
    bool parked;

    /* The worker's own. */
    int batch; /* As many tasks as it has lately run in BATCH_NS. */
    int64_t turn_began;
    int turn_tasks;  /* Run since then, as of its last look at the clock. */
    int64_t spin_ns; /* Shrinks while its sleeps are long. */
    int turn_cursor, lane_cursor, deque_cursor; /* The rings that it last took from. */
    bool in_stream; /* Its last claim emptied a lane that is filling fast. */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): keeps the constants off hot lines. */
struct steal {
    struct executor base;
    struct queue as_queue;

    alignas(CACHE_LINE) atomic_uint gate; /* Changed under main_lock. */
    int lane_count, most_spinners;
    /* Rings are numbered: the lanes from 0, and the deques from MOST_LANES. A bit of the map is set
     * for each lane that was ever used, and each deque whose worker is awake or was stopped. */
    int map_words;
    struct ring *lanes;
    struct deque **deques; /* Each is written once, under main_lock, before its bit is first set. */

    alignas(CACHE_LINE) atomic_uint idle;
    atomic_int starting; /* Workers that have yet to begin their first search. */

    alignas(CACHE_LINE) struct steal_worker *parked; /* main_lock guards these five. */
    struct deque *unused;
    int deque_count;
    bool in_start; /* A thread factory is running, and may call back into the pool. */
    bool drained;  /* No task is queued, and none ever will be. */

    alignas(CACHE_LINE) _Atomic(uint64_t) map[1 + POOL_MAX_THREADS / 64];
};

/* The worker that this thread is, or NULL. */
extern PLATFORM_THREAD_LOCAL struct steal_worker *steal_self;

static inline struct steal *steal_of(struct steal_worker *worker)
{
    return (struct steal *)worker->base.executor;
}

static inline struct ring *steal_ring(struct steal *pool, int number)
{
    return number < MOST_LANES ? &pool->lanes[number] : &pool->deques[number - MOST_LANES]->ring;
}

/* The first ring in the map from `from` up to but not including `end`; or `end`. */
static inline int steal_next_ring(struct steal *pool, int from, int end)
{
    for (; from < end; from = (from | 63) + 1) {
        uint64_t bits = atomic_load(&pool->map[from / 64]) >> (from % 64);
        if (bits) {
            int found = from + __builtin_ctzll(bits);
            return found < end ? found : end;
        }
    }
    return end;
}

static inline void steal_map_add(struct steal *pool, int number)
{
    atomic_fetch_or(&pool->map[number / 64], UINT64_C(1) << (number % 64));
}

static inline void steal_map_remove(struct steal *pool, int number)
{
    atomic_fetch_and(&pool->map[number / 64], ~(UINT64_C(1) << (number % 64)));
}

/* search.c */

void steal_run_worker(struct worker *base);
/* The fullest state of any ring. */
enum ring_state steal_survey(struct steal *pool);

/* workers.c. A worker that parks or retires is a searcher, and is one again if it is woken. */

static inline bool needs_searcher(unsigned idle)
{
    return idle > 0 && idle < ONE_SEARCHER;
}

/* Wakes or starts a worker, unless one is searching. */
void steal_add_searcher(struct steal *pool);

static inline void steal_notify(struct steal *pool)
{
    if (needs_searcher(atomic_load(&pool->idle)))
        steal_add_searcher(pool);
}

/* False if it has retired instead, after its keep-alive. */
bool steal_park(struct steal_worker *worker);
/* Once the pool is closed. `drained` says that the worker has since found every ring empty. */
void steal_retire(struct steal_worker *worker, bool drained);
/* These three need main_lock. */
bool steal_start_worker(struct steal *pool);
void steal_wake_all(struct steal *pool);
void steal_try_terminate(struct steal *pool);

/* Each is twice the last, so that waiters leave the CPUs to a writer that was preempted. */
static inline int64_t steal_next_nap(int64_t *nap_ns)
{
    return *nap_ns = *nap_ns == 0 ? NAP_NS : *nap_ns < LONGEST_NAP_NS ? 2 * *nap_ns : *nap_ns;
}

/* *nap_ns starts at 0. */
static inline void steal_nap(int64_t *nap_ns)
{
    atomic_uint never_woken = 0;
    platform_futex_wait(&never_woken, 0, parker_deadline(steal_next_nap(nap_ns)));
}

#endif
