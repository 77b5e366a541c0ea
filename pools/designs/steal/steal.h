/* steal: a lane for each submitter, a deque for each worker, and no lock on a task's path.
 * steal.c creates and shuts down, submit.c queues tasks, search.c is a worker's loop, and workers.c
 * starts, parks, wakes and retires workers. join.c and loop.c offer halves of their work, and
 * thief.c steals those.
 *
 * Invariants
 * - While a task is queued and a worker is spare, some worker is searching or starting, or some
 *   thread is about to call steal_notify. Whoever queues a task reads `idle` afterwards, and
 *   whoever stops searching reads the rings afterwards; ring.h says why one sees the other.
 * - A half on offer counts as a queued task, unless a guest's join has no place for another worker.
 * - A task moves only from a lane to a deque, and only while that deque is open. A survey reads the
 *   lanes first, so it cannot miss a task that moves.
 * - Nothing enters a ring that was opened after CLOSED was set, but for such a move; and no move
 *   begins after STOPPED.
 * - A parked or retired worker's deque is empty, unless the pool is STOPPED.
 *
 * Nobody asks for main_lock with a ring open, so its holder may wait for a ring to close.
 * The atomics here are sequentially consistent, for the first invariant, unless they say otherwise.
 */
#ifndef POOLS_DESIGNS_STEAL_STEAL_H
#define POOLS_DESIGNS_STEAL_STEAL_H

#include "pools/designs/steal/join_stack.h"
#include "pools/designs/steal/ring.h"
#include "pools/executor/executor_base.h"

#ifndef STEAL_NOTE
#define STEAL_NOTE() ((void)0) /* The counting build counts steals here. */
#endif

enum { GATE_NO_WORKER = 1, GATE_CLOSED = 2, GATE_STOPPED = 4, GATE_TERMINATED = 8 };
/* `idle` counts both. A spare worker is parked, or is one that could be started. */
enum { ONE_SPARE = 1, ONE_SEARCHER = 1 << 16 };

enum { FENCE_UNKNOWN, FENCE_WORKS, FENCE_REFUSED };

/* What others take from a worker. It outlives the thread, so that they can read it with no lock. */
struct deque {
    struct ring ring;
    struct join_stack joins;
    int number;                /* Of its ring. */
    struct deque *next_unused; /* Guarded by main_lock. */
};

/* For the joins of one outside thread at a time. */
struct guest {
    struct join_stack joins;
    atomic_bool taken;
    struct join_stack *outer; /* The stack that the thread had before. */
    atomic_int places;        /* For workers, at the guest's joins and all parts of them. */
};

struct theft {
    struct half *half;
    atomic_int *places; /* The victim's. */
    bool holds_place;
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
    int turn_tasks;         /* Run since then, as of its last look at the clock. */
    int64_t spin_ns;        /* Shrinks while its sleeps are long. */
    struct theft theft;     /* What its search found, if not a task. */
    int64_t earned_spin_ns; /* The time that it has helped guests, less what it has spun since. */
    int64_t shrink_at;      /* When to shrink the rings that it saw grown; or FOREVER. */
    int turn_cursor, lane_cursor, deque_cursor; /* The rings that it last took from. */
    bool in_stream; /* Its last claim emptied a lane that is filling fast. */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): keeps the constants off hot lines. */
struct steal {
    struct executor base;
    struct queue as_queue;

    alignas(CACHE_LINE) atomic_uint gate; /* Changed under main_lock. */
    atomic_bool has_joins; /* Set by the first join. Until then nobody looks for halves. */
    atomic_uint fence;     /* Whether platform_fence_others works. Set once, when first needed. */
    int lane_count, most_spinners;
    /* Rings are numbered: the lanes from 0, and the deques from MOST_LANES. A bit of the map is set
     * for each lane that was ever used, and each deque whose worker is awake or was stopped. */
    int map_words;
    struct ring *lanes;
    struct deque **deques; /* Each is written once, under main_lock, before its bit is first set. */

    alignas(CACHE_LINE) atomic_uint idle;
    atomic_int starting; /* Workers that have yet to begin their first search. */
    atomic_int sleeping_joiners;

    alignas(CACHE_LINE) struct steal_worker *parked; /* main_lock guards these five. */
    struct deque *unused;
    int deque_count;
    bool in_start; /* A thread factory is running, and may call back into the pool. */
    bool drained;  /* No task is queued, and none ever will be. */

    /* With a capacity: how many tasks have ever been let in, and have left the rings. */
    alignas(CACHE_LINE) _Atomic(int64_t) entered;
    _Atomic(int64_t) enter_until; /* Some earlier value of `left`, plus the capacity. */
    alignas(CACHE_LINE) _Atomic(int64_t) left;

    alignas(CACHE_LINE) _Atomic(uint64_t) map[1 + POOL_MAX_THREADS / 64];

    struct guest guests[MOST_GUESTS];
};

/* Of the worker that this thread is, or NULL. */
extern PLATFORM_THREAD_LOCAL struct deque *steal_own_deque;
/* Its stack as a worker or as a guest, or NULL. */
extern PLATFORM_THREAD_LOCAL struct join_stack *steal_own_joins;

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

static inline bool steal_enable_fence(struct steal *pool)
{
    unsigned unknown = FENCE_UNKNOWN;
    if (atomic_load(&pool->fence) == FENCE_UNKNOWN)
        atomic_compare_exchange_strong(&pool->fence, &unknown,
                                       platform_enable_fence() ? FENCE_WORKS : FENCE_REFUSED);
    return atomic_load(&pool->fence) == FENCE_WORKS;
}

/* submit.c */

int steal_execute(struct pool *handle, pool_task_fn fn, void *arg);
int steal_execute_bounded(struct pool *handle, pool_task_fn fn, void *arg);
int steal_admit(struct executor *base, struct pool_task task);

static inline bool steal_is_bounded(struct steal *pool)
{
    return pool->base.config.capacity != POOL_UNBOUNDED;
}

/* For a task that is about to run, or was let in and then not queued. */
static inline void steal_count_out(struct steal *pool)
{
    if (steal_is_bounded(pool)) {
        atomic_fetch_add(&pool->left, 1);
        notifier_notify(&pool->as_queue.room);
    }
}

/* search.c */

void steal_run_worker(struct worker *base);
/* The fullest state of any ring. A half that an idle worker may take counts as a task. */
enum ring_state steal_survey(struct steal *pool);

/* join.c and loop.c */

void steal_join(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg);
void steal_for(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg);

/* At least for the first offer of a stack. Thieves pass the news of later ones on, as they do for
 * tasks. The oldest `shared` halves become shared, unless that is 0. */
void steal_announce(struct join_stack *own, unsigned shared);
/* After a pop that met the bound. Returns false if the half is the owner's to run after all. */
bool steal_await_if_stolen(struct join_stack *own, struct half *half);
/* NULL if there are too many. Otherwise the thread uses the guest's stack until it leaves. */
struct guest *steal_enter_as_guest(struct steal *pool);
void steal_leave_as_guest(struct guest *guest);

/* False, once it has run, if a thief took it. */
static inline bool steal_take_back(struct join_stack *own, struct half *half, struct half *older)
{
    return __builtin_expect(join_stack_pop(own, older), 1) || !steal_await_if_stolen(own, half);
}

static inline bool steal_has_own_stack(struct pool *pool)
{
    return steal_own_joins && steal_own_joins->pool == pool;
}

static inline bool steal_has_joins(struct steal *pool)
{
    return atomic_load(&pool->has_joins);
}

static inline bool steal_is_fenceless(struct steal *pool)
{
    return atomic_load(&pool->fence) == FENCE_REFUSED;
}

static inline bool steal_has_place(struct join_stack *stack)
{
    atomic_int *places = atomic_load(&stack->places);
    return !places || atomic_load(places) > 0;
}

/* thief.c */

/* Whether an idle worker could take one. */
bool steal_has_open_half(struct steal *pool);
/* Takes a part of `whole`; or for an idle worker, which passes NULL, any half that has a place. */
bool steal_take_half(struct steal *pool, struct half *whole, struct theft *theft);
/* The thief's own stack must have no offers. */
void steal_run_half(struct join_stack *own, const struct theft *theft);
/* Lets the joiner go on. A worker must then search or notify, since it may have freed a place. */
void steal_finish_half(const struct theft *theft);

/* workers.c. A worker that parks or retires is a searcher, and is one again if it is woken. */

static inline bool needs_searcher(unsigned idle)
{
    return idle > 0 && idle < ONE_SEARCHER;
}

/* Wakes or starts a worker, unless one is searching. */
void steal_add_searcher(struct steal *pool);

static inline void steal_notify(struct steal *pool)
{
    if (__builtin_expect(needs_searcher(atomic_load(&pool->idle)), 0))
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

/* All zero before the first round. */
struct spin {
    int rounds; /* Counted up to 2. */
    int64_t began, yielded;
};

/* Whether a spin has time for another round. The first reads no clock. It yields now and then, in
 * case the thread that it waits for needs its CPU. */
bool steal_spin_on(struct spin *spin, int64_t limit_ns);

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
