/* steal: a work-stealing executor. While its workers are busy, a task is queued and run without
 * taking a lock.
 *
 * Tasks wait in ring buffers (ring.h) of two kinds. A lane receives tasks from threads outside the
 * pool. The pool has several lanes, so that submitters rarely contend. A deque belongs to one
 * worker, and holds the tasks that the worker has submitted or has taken from other rings. A thread
 * opens a ring before writing to it and closes it afterwards, so a ring has one writer at a time.
 *
 * A worker with nothing to run is a searcher: it polls the rings for a while, and then parks. A
 * worker is spare if it is parked or has not been started. The word `idle` counts searchers and
 * spare workers, and the word `gate` says whether the pool is shut down.
 *
 * Follow one task. The submitter opens a lane, checks `gate`, pushes the task and closes the lane.
 * If no worker is searching, the submitter wakes or starts a spare one. A searcher claims a batch
 * of tasks from the lane, runs the first and keeps the rest in its deque, where other searchers can
 * steal them. If the last searcher leaves work behind, it wakes or starts another. A task that a
 * worker submits goes straight to that worker's deque.
 *
 * Now follow one join, which uses no ring. In pool_join(a, b), the two functions are the halves of
 * the join, and the calling thread is the joiner. The joiner offers b to other threads by pushing a
 * struct half on its join stack (join_stack.h), and then runs a. Usually the joiner then pops the
 * half and runs b itself. If a thief has stolen the half, the joiner waits for b to end. Meanwhile
 * the joiner steals descendants of b, which are the halves that b's own joins offer. pool_for
 * offers parts of its range as halves in the same way.
 *
 * A thread outside the pool has no join stack, so it borrows one of the pool's and is called a
 * guest. A guest does a worker's share of the work, so only N - 1 of the pool's N workers may help
 * it. Each guest therefore has N - 1 permits. A worker takes a permit to steal a half that descends
 * from the guest's join, and returns the permit when that half is done. A waiting joiner needs no
 * permit, because it already works on that join.
 *
 * steal.c creates the pool and shuts it down, and submit.c queues tasks. work.c is a busy worker's
 * loop, and search.c is a searcher's; victims.c chooses the rings that both take from. workers.c
 * starts, parks, wakes and retires workers. join.c and loop.c offer halves, and thief.c steals
 * them. futures.c has what a thread does while it waits for a future.
 *
 * Invariants
 * - No wake-up is lost. While a task is queued and a worker is spare, either a worker is searching
 *   or starting, or some thread is about to call steal_notify. A submitter reads `idle` after it
 *   opens a ring, and a searcher reads the rings after it lowers `idle`. ring.h explains why at
 *   least one of the two sees the other.
 * - For wake-ups, a half on offer counts as a queued task, unless its guest has no free permit.
 * - Tasks move between rings only into the moving worker's deque, and only while that deque is
 *   open. steal_scan_for_work reads the lanes before the deques, so it cannot miss a task that
 *   moves out of a lane. The scan can miss a move between two deques, so that kind of move ends
 *   with steal_notify.
 * - Once GATE_CLOSED is set, a thread that opens a ring may only move tasks from a lane to its own
 *   deque. Once GATE_STOPPED is set, it may add no task at all.
 * - The deque of a parked or retired worker is empty, unless GATE_STOPPED is set.
 *
 * No thread waits for main_lock with a ring open, so the lock's holder may wait for a ring to
 * close. The first invariant needs sequentially consistent atomics. Each weaker access has a
 * comment that says why it is safe. */
#ifndef POOLS_DESIGNS_STEAL_STEAL_H
#define POOLS_DESIGNS_STEAL_STEAL_H

#include "pools/designs/steal/join_stack.h"
#include "pools/designs/steal/ring.h"
#include "pools/executor/executor_base.h"

#ifndef STEAL_NOTE
#define STEAL_NOTE() ((void)0) /* The counting build counts steals here. */
#endif

/* The bits of `gate`. The pool has no worker; is shut down; was stopped by shutdown_now; has
 * terminated. A gate of 0 lets a submitter take the fast path. */
enum { GATE_NO_WORKER = 1, GATE_CLOSED = 2, GATE_STOPPED = 4, GATE_TERMINATED = 8 };
/* `idle` packs two counts: spare workers in its low 16 bits, and searchers in its high bits. */
enum { ONE_SPARE = 1, ONE_SEARCHER = 1 << 16 };

enum { FENCE_UNKNOWN, FENCE_WORKS, FENCE_REFUSED };

/* A worker's tasks and halves. A deque outlives its worker, so thieves can read it with no lock. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct deque {
    struct ring ring;
    struct join_stack joins;
    int number; /* The index of this deque's bit in the pool's `map`. */
    /* The CPU on which the worker last woke, from platform_position. Relaxed: it is only a hint. */
    atomic_int position;
    struct steal_worker *worker; /* The present owner. Only that worker uses it. */
    struct deque *next_unused;   /* Guarded by main_lock. */
    /* When the worker began its current turn (see work.c). Relaxed: a stale time only makes another
     * worker steal from this deque too soon. */
    alignas(CACHE_LINE) _Atomic(int64_t) turn_began;
};

/* A join stack that one outside thread at a time borrows. */
struct guest {
    struct join_stack joins;
    atomic_bool taken;
    /* The thread's previous join stack, which it gets back on leaving. */
    struct pool_offers *outer;
    atomic_int permits; /* How many more workers may help with this guest's join. */
};

/* The result of an attempt to steal a half. */
struct theft {
    struct half *half;
    atomic_int *permits; /* The permits of the guest whose join led to the half, or NULL. */
    bool holds_permit;
    bool saw_brief_offer; /* The attempt failed because the owner took its offer back too soon. */
};

/* Whether a task from outside the pool is waiting, as far as a worker knows. With OUTSIDE_NONE the
 * worker polls only lane_task_arrived, and with OUTSIDE_UNKNOWN it must check the rings. */
enum outside { OUTSIDE_NONE, OUTSIDE_UNKNOWN, OUTSIDE_WAITING };

struct steal_worker {
    struct worker base;
    struct deque *deque;
    /* A parked worker sleeps on this parker. It cannot use the thread's own parker, because it may
     * wait for main_lock on that one while it is still on the stack of parked workers. */
    struct parker wakeup;
    atomic_bool busy; /* Relaxed: only the pool's count of active workers reads this flag. */

    /* `above` and `below` link the stack of parked workers. main_lock guards them and `parked`. */
    struct steal_worker *above, *below;
    bool parked;

    /* Only the worker itself uses the remaining fields. */
    /* The call stack grows down from stack_top to stack_end. stack_end is 0 until first needed. */
    uintptr_t stack_top, stack_end;
    int64_t shrink_at; /* When to shrink the rings that have grown, or FOREVER. */

    /* Turns, which work.c explains */
    int batch; /* How many tasks to claim from a lane at once. A batch runs for about BATCH_NS. */
    int64_t turn_began;
    int64_t turn_ns; /* A moving average of the length of a turn. */
    int turn_tasks;  /* The tasks run in this turn, up to the last reading of the clock. */
    int turn_cursor; /* The ring that the last turn visited. */

    /* Tasks from outside the pool */
    enum outside outside;
    /* The deque's tasks below this index came from lanes. The worker submitted the later ones. */
    int64_t claimed_until;
    /* The earliest time at which another outside task may go ahead of the worker's own tasks. */
    int64_t next_outside_at;
    /* How many of its own tasks the worker runs before it checks for an outside task again. */
    int own_tasks_left;
    /* How many tasks the worker runs between clock readings while it waits for next_outside_at. */
    int clock_interval;

    /* Searching */
    int lane_cursor, deque_cursor; /* The lane and the deque that the worker visited last. */
    /* The worker stays with its current lane until the lane's head reaches this index. */
    int64_t lane_until;
    bool lane_fills_fast;  /* The last claim emptied a lane, yet got several tasks. */
    bool has_many_victims; /* The last search stopped at its limit of MOST_VICTIMS deques. */
    int64_t spin_ns;       /* How long to spin before parking. Each long sleep halves this time. */
    /* Extra time to spin: the time spent helping guests, minus the time spent spinning since. */
    int64_t earned_spin_ns;
    struct theft theft; /* The half that the last search stole, if any. */
    /* After a theft fails on a brief offer, the worker ignores all offers until next_theft_at. */
    int64_t backoff_ns, next_theft_at;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct steal {
    struct executor base;
    struct queue as_queue;

    alignas(CACHE_LINE) atomic_uint gate; /* Changed under main_lock. */
    /* The first join sets this flag. Until then, no worker looks for halves. */
    atomic_bool has_joins;
    /* A FENCE_ value, which says whether platform_fence_others works. It is set on first use. */
    atomic_uint fence;
    int lane_count, most_spinners;
    /* The number of words of `map` that are in use. */
    int map_words;
    struct ring *lanes;
    /* Each entry is written once, under main_lock, before its bit in `map` is first set. */
    struct deque **deques;

    alignas(CACHE_LINE) atomic_uint idle;
    atomic_int starting; /* Workers that have yet to begin their first search. */
    atomic_int sleeping_joiners;

    /* Set when a task enters a lane, so that busy workers can poll one flag instead of every lane.
     * Relaxed: if a worker misses the flag, the task waits only for the end of that worker's
     * turn. */
    alignas(CACHE_LINE) atomic_bool lane_task_arrived;

    /* main_lock guards `parked` and the next four fields. */
    alignas(CACHE_LINE) struct steal_worker *parked;
    struct deque *unused;
    int deque_count;
    bool in_start; /* A thread factory is running, and may call back into the pool. */
    bool drained;  /* No task is queued, and none ever will be. */

    /* Only a pool with a capacity uses the next three fields. `entered` counts all the tasks that
     * were ever admitted, and `left` counts those that have since left the rings. */
    alignas(CACHE_LINE) _Atomic(int64_t) entered;
    _Atomic(int64_t) enter_until; /* The capacity plus a cached value of `left`. */
    alignas(CACHE_LINE) _Atomic(int64_t) left;

    /* A bitmap of the rings that may hold work. Lanes are numbered from 0, and deques from
     * MOST_LANES. A lane's bit stays set from its first use. A deque is called listed while its bit
     * is set (see victims.c). */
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

/* Sets the deque's bit in the map. The owner must first write its task or offer and then run a
 * barrier, so that unlist_if_empty cannot clear the bit without seeing the write. */
static inline void steal_list_deque(struct deque *own)
{
    struct steal *pool = steal_of_stack(&own->joins);
    if (!(atomic_load(&pool->map[own->number / 64]) >> (own->number & 63) & 1))
        steal_map_add(pool, own->number);
}

/* Opens the worker's own deque, and makes sure that it is listed. A worker that holds the bias
 * (bias.h) skips the map: it listed the deque when it took the bias, and a thread that unlists a
 * deque also revokes the bias. */
static inline struct ring *steal_open_own(struct deque *own)
{
    if (!ring_open_own(&own->ring))
        steal_list_deque(own);
    return &own->ring;
}

/* Returns whether platform_fence_others works. Only the first call asks the kernel. */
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

/* Makes room for one more task in a bounded pool. Call this when an admitted task is about to run,
 * or could not be queued. */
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
/* Finds a task, and runs any halves that it steals on the way. Returns false if the worker has
 * retired instead. Set must_search when the worker has just started or the pool is stopped, so that
 * the worker checks `gate` before it takes a task. Otherwise the worker's deque must be empty. */
bool steal_find_task(struct steal_worker *worker, struct pool_task *task, bool must_search);
/* Steals a half into worker->theft. Fails at once if recent offers were too brief to steal. */
bool steal_take_any_half(struct steal_worker *worker);

/* Clears any interrupt that was meant for the last task, and returns whether the pool is stopped.
 * shutdown_now sets GATE_STOPPED before it interrupts. So either we see the bit here, or the
 * interrupt arrives later and reaches the next task. */
static inline bool steal_is_stopped_after_task(struct steal_worker *worker)
{
    parker_take_interrupt(&worker->base.thread.parker);
    return atomic_load(&steal_of(worker)->gate) & GATE_STOPPED;
}

/* victims.c */

/* Returns RING_FILLED if a ring has a task, or if an idle worker could steal a half. Otherwise
 * returns RING_OPEN if a ring is open, and RING_EMPTY if none is. */
enum ring_state steal_scan_for_work(struct steal *pool);
/* Returns the lane that the worker should serve next, or NULL if all are empty. */
struct ring *steal_next_lane(struct steal_worker *worker);
bool steal_take_from_lane(struct steal_worker *worker, struct ring *lane, struct pool_task *task);
/* Looks for a task in the lanes, and then in some of the other deques. */
bool steal_take_task(struct steal_worker *worker, struct pool_task *task);

/* futures.c */

/* Runs the future's task if the caller is a worker of the future's pool and no thread has taken the
 * task. Returns whether the task ran here. */
bool steal_help_future(struct future *future);
/* Spins until the future is done. Gives up after timeout_ns or the pool's `spin` time. */
void steal_spin_for_future(struct future *future, int64_t timeout_ns);

/* join.c and loop.c */

void steal_join(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg);
void steal_for(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg);

/* Wakes the threads that could steal the newest offer. The owner must call this when it pushes on a
 * stack that had nothing to steal. It need not call this for later offers, because a thief that
 * leaves work behind wakes the next searcher. If `shared` is not 0, that many of the oldest halves
 * become shared (see join_stack.h). */
void steal_announce(struct join_stack *own, unsigned shared);
/* Wakes the joiners that sleep waiting for `half` or for one of its ancestors, so that they can
 * steal the work that `half` has offered. The caller must ensure that `half` does not end during
 * the call, which also keeps its ancestors alive. */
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

/* Returns whether the kernel lacks platform_fence_others, so that owners need their own
 * barriers. */
static inline bool steal_is_fenceless(struct steal *pool)
{
    return atomic_load(&pool->fence) == FENCE_REFUSED;
}

/* Returns false if the stack's offers descend from a guest's join and the guest has no free
 * permit. */
static inline bool steal_has_permit(struct join_stack *stack)
{
    atomic_int *permits = atomic_load(&stack->permits);
    return !permits || atomic_load(permits) > 0;
}

/* thief.c */

/* Returns whether any half is on offer that an idle worker may steal. */
bool steal_has_stealable_half(struct steal *pool);
/* Tries to steal a half. A joiner passes the half that it is waiting for as `awaited`, and steals
 * only a descendant of that half. A worker that is not in a join passes NULL. It may steal any
 * half, but needs a permit for one that descends from a guest's join. */
bool steal_take_half(struct steal *pool, struct half *awaited, struct theft *theft);
/* Runs a stolen half. `own` is the thief's join stack, which must have nothing on offer. */
void steal_run_half(struct join_stack *own, const struct theft *theft);
/* Marks the stolen half as done, wakes its joiner and returns any permit. The free permit may let
 * another half be stolen, so a worker must then search or call steal_notify. */
void steal_finish_half(const struct theft *theft);

/* workers.c. Only a searcher parks or retires, and a woken worker is a searcher again. */

/* Returns whether a worker is spare and none is searching. */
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
/* Retires a worker of a pool that is shut down. `drained` means that the worker found every ring
 * empty after the shutdown. */
void steal_retire(struct steal_worker *worker, bool drained);
/* The caller of the next three functions must hold main_lock. */
bool steal_start_worker(struct steal *pool);
void steal_wake_all(struct steal *pool);
void steal_try_terminate(struct steal *pool);

/* The state of one spin loop, for steal_spin_on. Zero the struct before the loop. */
struct spin {
    int rounds; /* The number of rounds begun. The count stops at 2. */
    int64_t began, yielded;
};

/* Returns whether a spin loop has time for another round. The first round reads no clock. Yields
 * the CPU every YIELD_NS, in case the awaited thread needs it. */
bool steal_spin_on(struct spin *spin, int64_t limit_ns);

/* Returns the length of the next nap, which is a short sleep. The length doubles each time, so that
 * waiting threads leave the CPUs to a preempted thread that has a ring open. */
static inline int64_t steal_next_nap(int64_t *nap_ns)
{
    return *nap_ns = *nap_ns == 0 ? NAP_NS : *nap_ns < LONGEST_NAP_NS ? 2 * *nap_ns : *nap_ns;
}

/* Sleeps for one nap. Set *nap_ns to 0 before the first call. */
static inline void steal_nap(int64_t *nap_ns)
{
    atomic_uint never_woken = 0;
    platform_futex_wait(&never_woken, 0, parker_deadline(steal_next_nap(nap_ns)));
}

#endif
