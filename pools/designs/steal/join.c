/* steal's pool_join and pool_for, on the side of the thread that calls them.
 *
 * A thread whose half was stolen helps with parts of that half, and with nothing else. So its stack
 * gets no deeper than the tree, and whatever blocks it would have held up its join anyway.
 *
 * A thread that is no worker joins as a guest. It takes the place of a worker: one fewer may help,
 * so that a pool of N runs a loop on N threads. */
#include "pools/designs/steal/steal.h"
#include "pools/executor/stand_in.h"

PLATFORM_THREAD_LOCAL struct join_stack *steal_own_joins;

/* Offering */

static void enable_joins(struct steal *pool)
{
    unsigned none = JOINS_NONE;
    atomic_compare_exchange_strong(&pool->joins, &none,
                                   platform_enable_fence() ? JOINS_FENCED : JOINS_FENCELESS);
}

/* Each waits for a half that `part` belongs to, so none of those halves can end meanwhile. */
static void wake_joiners(struct half *part)
{
    for (; part; part = part->parent) {
        unsigned asleep = HALF_JOINER_ASLEEP;
        if (atomic_compare_exchange_strong(&part->state, &asleep, HALF_RUNNING))
            platform_futex_wake(&part->state);
    }
}

/* At least for the first offer of a stack. Thieves pass the news of later ones on, as they do for
 * tasks. The oldest `shared` halves become shared, unless that is 0. */
__attribute__((noinline)) static void announce(struct join_stack *own, unsigned shared)
{
    struct steal *pool = (struct steal *)own->pool;
    if (!steal_has_joins(pool))
        enable_joins(pool);
    join_stack_lock_as_owner(own);
    if (shared > 0)
        atomic_store_explicit(&own->shared, shared, memory_order_relaxed);
    /* The barrier between the offer and the looks at who sleeps, against sleepers' last looks. */
    atomic_fetch_add(&own->depth, 0);
    join_stack_unlock(own, steal_is_fenceless(pool));
    if (atomic_load(&pool->sleeping_joiners) > 0)
        wake_joiners(own->running);
    if (steal_has_place(own) && !(atomic_load(&pool->gate) & GATE_STOPPED))
        steal_notify(pool);
}

/* Waiting */

/* These two return early once the half is done. True if they have stolen a part of it. */
static bool spin_for_part(struct steal *pool, struct half *half, struct theft *part)
{
    for (struct spin spin = {0}; steal_spin_on(&spin, JOIN_SPIN_NS);) {
        for (int looks = 0; looks < LOOKS_PER_CLOCK; looks++) {
            if (atomic_load(&half->state) == HALF_DONE)
                return false;
            if (steal_take_half(pool, half, part))
                return true;
            platform_pause();
        }
    }
    return false;
}

static bool sleep_for_part(struct steal *pool, struct half *half, struct theft *part)
{
    unsigned state = HALF_RUNNING;
    if (atomic_load(&half->state) == HALF_DONE ||
        !atomic_compare_exchange_strong(&half->state, &state, HALF_JOINER_ASLEEP))
        return false;
    atomic_fetch_add(&pool->sleeping_joiners, 1);
    bool found = steal_take_half(pool, half, part);
    if (!found)
        platform_futex_wait(&half->state, HALF_JOINER_ASLEEP, FOREVER);
    atomic_fetch_sub(&pool->sleeping_joiners, 1);
    state = HALF_JOINER_ASLEEP;
    atomic_compare_exchange_strong(&half->state, &state, HALF_RUNNING);
    return found;
}

/* After a pop that met the bound. Returns false if the half is the owner's to run after all. */
__attribute__((noinline)) static bool await_if_stolen(struct join_stack *own, struct half *half)
{
    struct steal *pool = (struct steal *)own->pool;
    join_stack_lock_as_owner(own);
    bool stolen = own->last_stolen == half;
    if (atomic_load_explicit(&own->shared, memory_order_relaxed) > join_stack_depth(own))
        atomic_store_explicit(&own->shared, join_stack_depth(own), memory_order_relaxed);
    if (stolen) {
        own->last_stolen = own->newest;
        atomic_fetch_sub(&own->stolen, 1);
    }
    join_stack_unlock(own, steal_is_fenceless(pool));
    if (!stolen)
        return false;
    while (atomic_load(&half->state) != HALF_DONE) {
        struct theft part;
        if (spin_for_part(pool, half, &part) || sleep_for_part(pool, half, &part)) {
            steal_run_half(own, &part);
            steal_finish_half(&part);
        }
    }
    failure_raise(half->failure);
    return true;
}

/* Joining */

/* False, once it has run, if a thief took it. */
static inline bool take_back(struct join_stack *own, struct half *half, struct half *older)
{
    return __builtin_expect(join_stack_pop(own, older), 1) || !await_if_stolen(own, half);
}

static inline bool has_own_stack(struct pool *pool)
{
    return steal_own_joins && steal_own_joins->pool == pool;
}

/* NULL if there are too many. Otherwise the thread uses the guest's stack until it leaves. */
static struct guest *enter_as_guest(struct steal *pool)
{
    for (struct guest *guest = pool->guests; guest < pool->guests + MOST_GUESTS; guest++) {
        if (!atomic_exchange(&guest->taken, true)) {
            guest->outer = steal_own_joins;
            steal_own_joins = &guest->joins;
            return guest;
        }
    }
    return NULL;
}

static void leave_as_guest(struct guest *guest)
{
    steal_own_joins = guest->outer;
    /* Release, paired with the next guest's exchange. */
    atomic_store_explicit(&guest->taken, false, memory_order_release);
}

__attribute__((noinline)) static void join_as_guest(struct pool *pool, pool_task_fn a, void *a_arg,
                                                    pool_task_fn b, void *b_arg)
{
    struct guest *guest = enter_as_guest((struct steal *)pool);
    (guest ? steal_join : stand_in_join)(pool, a, a_arg, b, b_arg);
    if (guest)
        leave_as_guest(guest);
}

void steal_join(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg)
{
    if (!has_own_stack(pool)) {
        join_as_guest(pool, a, a_arg, b, b_arg);
        return;
    }
    struct join_stack *own = steal_own_joins;
    struct pool_task second;
    { /* The half ends here, so that b is a tail call. */
        struct half half;
        half.task = (struct pool_task){b, b_arg};
        unsigned depth = join_stack_depth(own);
        struct half *older = join_stack_push(own, &half, depth);
        if (__builtin_expect(join_stack_bound(own) >= depth, 0))
            announce(own, 0);
        a(a_arg);
        if (!take_back(own, &half, older))
            return;
        second = half.task;
    }
    second.fn(second.arg);
}

/* Loops. A range is halved down to runs of a few pieces. The halves are shared, and the rest of the
 * current run is on offer too, in case a piece blocks or takes long. */

struct loop {
    uint64_t grain;
    uint64_t run; /* The most items in a run; a multiple of the grain. */
    pool_range_fn body;
    void *arg;
};

/* Holds all that a thief needs, on as few lines as can be. */
struct range {
    struct half half; /* Its `next` is where the range begins. */
    uint64_t end;
    struct loop loop;
};

static void run_loop(struct join_stack *own, struct loop loop, uint64_t begin, uint64_t end);
static void run_range(struct join_stack *own, const struct loop *loop, uint64_t begin, uint64_t end);

static void run_stolen_range(void *arg)
{
    const struct range *range = arg;
    struct loop loop = range->loop;
    run_range(steal_own_joins, &loop, range->half.stolen_from, range->end);
}

/* Its pieces have proved slow, so it is divided afresh. */
static void run_stolen_run(void *arg)
{
    const struct range *range = arg;
    run_loop(steal_own_joins, range->loop, range->half.stolen_from, range->end);
}

static struct half *push_range(struct join_stack *own, struct range *range, pool_task_fn run,
                               uint64_t begin)
{
    range->half.task = (struct pool_task){run, range};
    atomic_init(&range->half.next, begin);
    return join_stack_push(own, &range->half, join_stack_depth(own));
}

/* Where the owner's part of a range ends. */
__attribute__((noinline)) static uint64_t own_end(struct join_stack *own, struct range *range)
{
    join_stack_lock_as_owner(own);
    uint64_t end = own->last_stolen == &range->half ? range->half.stolen_from : range->end;
    join_stack_unlock(own, steal_is_fenceless((struct steal *)own->pool));
    return end;
}

/* For two pieces or more. The last is not begun while it is on offer. */
static void run_pieces(struct join_stack *own, const struct loop *loop, uint64_t begin, uint64_t end)
{
    struct range rest = {.end = end, .loop = *loop};
    uint64_t grain = loop->grain;
    struct half *older = push_range(own, &rest, run_stolen_run, begin + grain);
    unsigned depth = join_stack_depth(own);
    announce(own, depth - 1);
    for (;;) {
        loop->body(loop->arg, begin, begin + grain);
        begin += grain;
        if (end - begin <= grain)
            break;
        /* Relaxed: as for `depth`, the thief sees to the order. */
        atomic_store_explicit(&rest.half.next, begin + grain, memory_order_relaxed);
        if (__builtin_expect(join_stack_bound(own) >= depth, 0) && own_end(own, &rest) <= begin)
            break;
    }
    if (take_back(own, &rest.half, older))
        loop->body(loop->arg, begin, end);
}

static void run_range(struct join_stack *own, const struct loop *loop, uint64_t begin, uint64_t end)
{
    while (end - begin > loop->run) {
        uint64_t runs = (end - begin - 1) / loop->run + 1, middle = begin + runs / 2 * loop->run;
        struct range upper = {.end = end, .loop = *loop};
        struct half *older = push_range(own, &upper, run_stolen_range, middle);
        if (runs / 2 == 1 && loop->run == loop->grain)
            announce(own, join_stack_depth(own)); /* Otherwise run_pieces does. */
        run_range(own, loop, begin, middle);
        if (!take_back(own, &upper.half, older))
            return;
        begin = middle;
    }
    if (end - begin > loop->grain)
        run_pieces(own, loop, begin, end);
    else
        loop->body(loop->arg, begin, end);
}

static void run_loop(struct join_stack *own, struct loop loop, uint64_t begin, uint64_t end)
{
    uint64_t runs = (uint64_t)RUNS_PER_WORKER * ((struct steal *)own->pool)->base.config.max;
    uint64_t pieces = (end - begin) / loop.grain / runs;
    loop.run = (pieces > 0 ? pieces : 1) * loop.grain;
    run_range(own, &loop, begin, end);
}

void steal_for(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg)
{
    struct guest *guest = has_own_stack(pool) ? NULL : enter_as_guest((struct steal *)pool);
    if (has_own_stack(pool))
        run_loop(steal_own_joins, (struct loop){.grain = grain, .body = body, .arg = arg}, 0, count);
    else
        stand_in_for(pool, count, grain, body, arg);
    if (guest)
        leave_as_guest(guest);
}
