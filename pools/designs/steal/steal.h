/* steal: a work-stealing executor with no lock on a task's path.
 *
 * Tasks wait in rings (ring.h) of two kinds. A lane receives tasks from threads outside the pool;
 * there are several, so that submitters rarely meet. A deque belongs to one worker, and receives
 * the tasks that the worker submits or claims. A ring is open while a thread is writing to it. A
 * worker with nothing to run is a searcher: it spins over the rings for a while and then parks. A
 * worker is spare if it is parked or could still be started.
 *
 * Follow one task. The submitter opens a lane, checks in `gate` that the pool is not shut down,
 * pushes the task and closes the lane. If no worker is searching, the submitter wakes or starts a
 * spare one. A searcher claims a batch from the lane, runs the first task and keeps the rest in its
 * deque, where other searchers can steal them. If the last searcher leaves work behind, it calls
 * another.
 *
 * Joins bypass the rings. pool_join(a, b) wraps b in a half, offers the half on the calling
 * thread's join stack (join_stack.h), and runs a. Usually the caller then pops the half and runs b
 * itself. If a searcher has stolen the half, the caller waits, and meanwhile steals the halves that
 * b's own joins offer. pool_for offers halves of its range in the same way.
 *
 * A thread outside the pool has no join stack, so it borrows one and is called a guest. A guest
 * does a worker's share of the work, so in a pool of N only N - 1 workers may help it. Those N - 1
 * permits are the guest's permits. An idle worker takes a place to steal a half that descends from
 * the guest's join, and returns the place when that half is done.
 *
 * steal.c creates and shuts down, and submit.c queues tasks. work.c is a busy worker's loop, and
 * search.c an idle one's; victims.c chooses the rings that they take from. workers.c starts, parks,
 * wakes and retires workers. join.c and loop.c offer halves, and thief.c steals them. futures.c has
 * what a thread does while it waits for a future.
 *
 * Invariants
 * - While a task is queued and a worker is spare, some worker is searching or starting, or some
 *   thread is about to call steal_notify. Whoever queues a task reads `idle` afterwards, and
 *   whoever stops searching reads the rings afterwards; ring.h says why one sees the other.
 * - A half on offer counts as a queued task, unless it belongs to a guest with no free place.
 * - A task moves only into a worker's own deque, and only while that deque is open.
 * steal_scan_for_work reads the lanes first, so it cannot miss a task that moves from a lane. A
 * move between deques begins only before GATE_CLOSED is set, and ends with steal_notify.
 * - Except for such a move, no task enters a ring that was opened after GATE_CLOSED was set. No
 *   move begins after GATE_STOPPED is set.
 * - A parked or retired worker's deque is empty, unless GATE_STOPPED is set.
 *
 * No thread waits for main_lock with a ring open, so the lock's holder may wait for a ring to
 * close. The first invariant needs sequentially consistent atomics; weaker ones are marked. */
#ifndef POOLS_DESIGNS_STEAL_STEAL_H
#define POOLS_DESIGNS_STEAL_STEAL_H

#include "pools/designs/steal/join_stack.h"
#include "pools/designs/steal/ring.h"
#include "pools/executor/executor_base.h"

#ifndef STEAL_NOTE
#define STEAL_NOTE() ((void)0) /* The counting build counts steals here. */
#endif

enum { GATE_NO_WORKER = 1, GATE_CLOSED = 2, GATE_STOPPED = 4, GATE_TERMINATED = 8 };
/* `idle` packs two counts: spare workers (parked or not yet started), and searchers. */
enum { ONE_SPARE = 1, ONE_SEARCHER = 1 << 16 };

enum { FENCE_UNKNOWN, FENCE_WORKS, FENCE_REFUSED };

/* A worker's tasks and halves. This outlives the worker, so that thieves can read it unlocked. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): keeps the constants off a hot line. */
struct deque {
    struct ring ring;
    struct join_stack joins;
    int number; /* The ring's number in the pool's map. */
    /* Where the worker last woke, from platform_position. Relaxed: it is only a hint. */
    atomic_int position;
    struct steal_worker *worker; /* The present owner. Only that worker uses it. */
    struct deque *next_unused;   /* Guarded by main_lock. */
    /* When its worker last began a turn. Relaxed: a stale time only invites a thief. */
    alignas(CACHE_LINE) _Atomic(int64_t) turn_began;
};

/* A join stack that one outside thread at a time borrows. */
struct guest {
    struct join_stack joins;
    atomic_bool taken;
    struct pool_offers *outer; /* The stack that the thread had before. */
    atomic_int permits;        /* How many more workers may help with this guest's join. */
};

struct theft {
    struct half *half;
    atomic_int *permits; /* Those of the guest that the half descends from, or NULL. */
    bool holds_permit;
    bool saw_brief_offer; /* Set if the theft failed because an offer did not last. */
};

/* What a worker knows about outside tasks that wait while it runs the tasks that it submitted. */
enum outside { OUTSIDE_NONE, OUTSIDE_UNKNOWN, OUTSIDE_WAITING };

struct steal_worker {
    struct worker base;
    struct deque *deque;
    /* This is separate from the thread's own parker, which the worker may be using to wait for
     * main_lock while it is on the stack of parked workers. */
    struct parker wakeup;
    atomic_bool busy; /* Relaxed: it is only for the counters. */

    /* These link the stack of parked workers. main_lock guards them and `parked`. */
    struct steal_worker *above, *below;
    bool parked;

    /* Only the worker uses the rest. */
    /* Its call stack grows down from the top to the end. The end is 0 until it is first needed. */
    uintptr_t stack_top, stack_end;
    int64_t shrink_at; /* When to shrink the rings that have grown, or FOREVER. */

    /* Turns */
    int batch; /* The worker claims this many tasks at once, which take about BATCH_NS. */
    int64_t turn_began;
    int64_t turn_ns; /* A moving average of the length of its turns. */
    int turn_tasks;  /* The tasks run in this turn, up to the last reading of the clock. */
    int turn_cursor; /* The ring that the last turn visited. */

    /* Outside tasks */
    enum outside outside;
    /* The tasks below this index of the deque came from lanes, and the later ones are its own. */
    int64_t claimed_until;
    int64_t next_outside_at; /* When it may next put an outside task before its own. */
    int own_tasks_left;      /* It runs this many more of its own tasks before it looks again. */
    int clock_interval; /* The last value of own_tasks_left that followed a reading of the clock. */

    /* Searching */
    int lane_cursor, deque_cursor; /* The lane and the deque that it last visited. */
    int64_t lane_until;            /* The tail of its present lane when it came to that lane. */
    bool lane_fills_fast;          /* Its last claim emptied a lane that is filling fast. */
    bool has_many_victims;         /* Its last look could not visit every listed deque. */
    int64_t spin_ns;        /* How long it spins before parking. Each long sleep halves this. */
    int64_t earned_spin_ns; /* The time spent helping guests, less the time spun since. */
    struct theft theft;     /* The half that its last search stole, if any. */
    /* After seeing a brief offer, the worker leaves all offers alone until next_theft_at. */
    int64_t backoff_ns, next_theft_at;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): keeps the constants off hot lines. */
struct steal {
    struct executor base;
    struct queue as_queue;

    alignas(CACHE_LINE) atomic_uint gate; /* Changed under main_lock. */
    atomic_bool has_joins; /* Set by the first join. Until then nobody looks for halves. */
    atomic_uint fence;     /* Whether platform_fence_others works. Set once, when first needed. */
    int lane_count, most_spinners;
    /* Lanes are numbered from 0, and deques from MOST_LANES. `map` has a bit set for each lane that
     * was ever used, and for each deque that is listed (see victims.c). */
    int map_words;
    struct ring *lanes;
    /* Each entry is written once, under main_lock, before its bit in `map` is first set. */
    struct deque **deques;

    alignas(CACHE_LINE) atomic_uint idle;
    atomic_int starting; /* Workers that have yet to begin their first search. */
    atomic_int sleeping_joiners;

    /* A task entered a lane while every worker was busy. Relaxed: if a worker misses the flag, the
     * task only waits for the end of that worker's turn. */
    alignas(CACHE_LINE) atomic_bool lane_task_arrived;

    alignas(CACHE_LINE) struct steal_worker *parked; /* main_lock guards these five. */
    struct deque *unused;
    int deque_count;
    bool in_start; /* A thread factory is running, and may call back into the pool. */
    bool drained;  /* No task is queued, and none ever will be. */

    /* Bounded pools only: running totals of the tasks admitted, and of those that left the
     * rings. */
    alignas(CACHE_LINE) _Atomic(int64_t) entered;
    _Atomic(int64_t) enter_until; /* The capacity plus a cached value of `left`. */
    alignas(CACHE_LINE) _Atomic(int64_t) left;

    alignas(CACHE_LINE) _Atomic(uint64_t) map[1 + POOL_MAX_THREADS / 64];

    struct guest guests[MOST_GUESTS];
};

/* The calling worker's deque; NULL on any other thread. */
extern PLATFORM_THREAD_LOCAL struct deque *steal_own_deque;

/* Returns the calling thread's join stack, as a worker or as a guest, or else NULL. */
static inline struct join_stack *steal_own_stack(void)
{
    return (struct join_stack *)pool_own_offers;
}

static inline struct steal *steal_of_stack(struct join_stack *stack)
{
    return (struct steal *)stack->offers.pool;
}

static inline struct steal *steal_of(struct steal_worker *worker)
{
    return (struct steal *)worker->base.executor;
}

static inline struct ring *steal_ring(struct steal *pool, int number)
{
    return number < MOST_LANES ? &pool->lanes[number] : &pool->deques[number - MOST_LANES]->ring;
}

/* Returns the first ring number in [from, end) whose bit is set in the map, or else `end`. */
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

/* A worker calls this after a barrier that follows its write to its own deque or join stack. */
static inline void steal_list_deque(struct deque *own)
{
    struct steal *pool = steal_of_stack(&own->joins);
    if (!(atomic_load(&pool->map[own->number / 64]) >> (own->number & 63) & 1))
        steal_map_add(pool, own->number);
}

/* A deque is listed when its bias is taken, and whoever unlists it revokes the bias. So a worker
 * that still has the bias need not look at the map. */
static inline struct ring *steal_open_own(struct deque *own)
{
    if (!ring_open_own(&own->ring))
        steal_list_deque(own);
    return &own->ring;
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
int steal_queue_series(struct executor *base, struct task_series series);
int steal_admit(struct executor *base, struct pool_task task);

static inline bool steal_is_bounded(struct steal *pool)
{
    return pool->base.config.capacity != POOL_UNBOUNDED;
}

/* Frees one task's share of the capacity, when the task is about to run or could not be queued. */
static inline void steal_release_capacity(struct steal *pool)
{
    if (steal_is_bounded(pool)) {
        atomic_fetch_add(&pool->left, 1);
        notifier_notify(&pool->as_queue.room);
    }
}

/* work.c and search.c */

void steal_run_worker(struct worker *base);
void steal_run_task(struct steal_worker *worker, struct pool_task task);
/* Finds a task, and runs any halves that it steals on the way. The worker's own deque is empty,
 * unless must_search is set. Returns false if the worker has retired instead. */
bool steal_find_task(struct steal_worker *worker, struct pool_task *task, bool must_search);
/* Steals a half into worker->theft, unless offers have lately been too brief to be worth it. */
bool steal_take_any_half(struct steal_worker *worker);

/* Drops any interrupt that was meant for the last task. shutdown_now sets the gate before it
 * interrupts, so either we see STOPPED here, or its interrupt stays set for the next task. */
static inline bool steal_is_stopped_after_task(struct steal_worker *worker)
{
    parker_take_interrupt(&worker->base.thread.parker);
    return atomic_load(&steal_of(worker)->gate) & GATE_STOPPED;
}

/* victims.c */

/* Returns FILLED if any ring has a task or an idle worker could steal a half; else OPEN if any ring
 * is open; else EMPTY. */
enum ring_state steal_scan_for_work(struct steal *pool);
/* Returns the lane that the worker should serve next, or NULL if all are empty. */
struct ring *steal_next_lane(struct steal_worker *worker);
bool steal_take_from_lane(struct steal_worker *worker, struct ring *lane, struct pool_task *task);
/* Looks for a task in the lanes, and then in some of the other deques. */
bool steal_take_task(struct steal_worker *worker, struct pool_task *task);

/* futures.c */

/* Runs the future's task if the caller is one of its pool's workers, and no thread has taken the
 * task. Returns whether it did. */
bool steal_help_future(struct future *future);
/* Spins until the future is done, for at most the shorter of its pool's spin and the timeout. */
void steal_spin_for_future(struct future *future, int64_t timeout_ns);

/* join.c and loop.c */

void steal_join(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg);
void steal_for(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg);

/* Wakes threads that could steal the newest offer. A stack's first offer must be announced. Later
 * ones need not be, because a thief that leaves work behind calls the next searcher. Unless
 * `shared` is 0, that many of the oldest halves become shared. */
void steal_announce(struct join_stack *own, unsigned shared);
/* Wakes the threads that sleep until `part` or one of its ancestors ends, so that they can help
 * with the work that `part` has offered. The caller must ensure that `part` does not end during the
 * call. Its ancestors then cannot end either. */
void steal_wake_joiners(struct half *half);
/* Lends the thread a join stack until steal_leave_as_guest. Returns NULL if all are taken. */
struct guest *steal_enter_as_guest(struct steal *pool);
void steal_leave_as_guest(struct guest *guest);

static inline bool steal_has_own_stack(struct pool *pool)
{
    return pool_own_offers && pool_own_offers->pool == pool;
}

static inline bool steal_has_joins(struct steal *pool)
{
    return atomic_load(&pool->has_joins);
}

static inline bool steal_is_fenceless(struct steal *pool)
{
    return atomic_load(&pool->fence) == FENCE_REFUSED;
}

static inline bool steal_has_permit(struct join_stack *stack)
{
    atomic_int *permits = atomic_load(&stack->permits);
    return !permits || atomic_load(permits) > 0;
}

/* thief.c */

/* Whether any half is on offer that an idle worker may steal. */
bool steal_has_stealable_half(struct steal *pool);
/* A joiner passes its stolen half as `awaited`, and steals only a descendant of that half. An idle
 * worker passes NULL, and steals any half except those of a guest with no free place. */
bool steal_take_half(struct steal *pool, struct half *awaited, struct theft *theft);
/* The thief's own stack must have no offers. */
void steal_run_half(struct join_stack *own, const struct theft *theft);
/* Releases the joiner. A worker must then search or notify, since this may have freed a place. */
void steal_finish_half(const struct theft *theft);

/* workers.c. Only a searcher parks or retires, and a woken worker is a searcher again. */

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

/* Sleeps until woken. Returns false if the keep-alive ran out and the worker has retired. */
bool steal_park(struct steal_worker *worker);
/* Ends a worker of a closed pool. `drained` means that it found every ring empty after the
 * close. */
void steal_retire(struct steal_worker *worker, bool drained);
/* These three need main_lock. */
bool steal_start_worker(struct steal *pool);
void steal_wake_all(struct steal *pool);
void steal_try_terminate(struct steal *pool);

/* Zero it before the first round. */
struct spin {
    int rounds; /* Counted up to 2. */
    int64_t began, yielded;
};

/* Returns whether a spin has time for another round. The first round is free of clock reads. Yields
 * now and then, in case the awaited thread needs this CPU. */
bool steal_spin_on(struct spin *spin, int64_t limit_ns);

/* Each nap is twice as long as the last, so that waiters leave the CPUs to a preempted writer. */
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
