/* steal's pool_for. A piece is one call of the loop's body, and a run is a sequence of pieces that
 * one thread works through.
 *
 * A thread splits its range in two until the lower part fits in a run, and shares each upper part
 * with thieves as a half. The rest of the current run is on offer too, in case a piece blocks or is
 * slow. Each run costs a few barriers, so a thread uses long runs while it has a half on offer.
 * Once it has none, it uses short runs, so that thieves still find work near the end of the
 * loop. */
#include "pools/designs/steal/steal.h"
#include "pools/executor/stand_in.h"

struct loop {
    uint64_t grain;
    /* These run lengths count items, and are multiples of the grain. */
    uint64_t long_run, short_run;
    pool_range_fn body;
    void *arg;
};

/* A part of a loop that is on offer. It has its own copy of `loop`, so that a thief touches few
 * cache lines. */
struct range {
    struct half half; /* half.next is where the range begins. */
    uint64_t end;
    struct loop loop;
};

static void run_loop(struct join_stack *own, struct loop loop, uint64_t begin, uint64_t end);
static void run_range(struct join_stack *own, const struct loop *loop, uint64_t begin,
                      uint64_t end);

static void run_stolen_range(void *arg)
{
    const struct range *range = arg;
    struct loop loop = range->loop;
    run_range(steal_own_stack(), &loop, range->half.stolen_from, range->end);
}

/* A run is stolen only when its pieces are slow, so divide the rest again into shorter runs. */
static void run_stolen_run(void *arg)
{
    const struct range *range = arg;
    run_loop(steal_own_stack(), range->loop, range->half.stolen_from, range->end);
}

static struct pool_offer *push_range(struct join_stack *own, struct range *range, pool_task_fn run,
                                     const struct loop *loop, uint64_t begin, uint64_t end)
{
    range->half.offer = (struct pool_offer){.task = run, .arg = range};
    atomic_init(&range->half.next, begin);
    range->end = end;
    range->loop = *loop;
    return pool_offers_push(&own->offers, &range->half.offer, join_stack_depth(own));
}

/* Returns where the owner must stop: the end of the range, or the start of the stolen part. */
__attribute__((noinline)) static uint64_t own_end(struct join_stack *own, struct range *range)
{
    join_stack_lock_as_owner(own);
    uint64_t end = own->last_stolen == &range->half ? range->half.stolen_from : range->end;
    join_stack_unlock(own, steal_is_fenceless(steal_of_stack(own)));
    return end;
}

/* Runs [begin, end) piece by piece, while offering the remaining pieces to thieves. The range must
 * have at least two pieces. The owner takes the offer back before it begins the last piece. */
static void run_pieces(struct join_stack *own, const struct loop *loop, uint64_t begin,
                       uint64_t end)
{
    struct range rest;
    uint64_t grain = loop->grain;
    struct pool_offer *older = push_range(own, &rest, run_stolen_run, loop, begin + grain, end);
    unsigned depth = join_stack_depth(own);
    steal_announce(own, depth - 1);
    for (;;) {
        loop->body(loop->arg, begin, begin + grain);
        begin += grain;
        if (end - begin <= grain)
            break;
        /* Relaxed: a thief forces this store to become visible before reading it (see
         * join_stack.h). */
        atomic_store_explicit(&rest.half.next, begin + grain, memory_order_relaxed);
        if (__builtin_expect(pool_offers_bound(&own->offers) >= depth, 0) &&
            own_end(own, &rest) <= begin)
            break;
    }
    if (pool_offers_take_back(&own->offers, &rest.half.offer, older))
        loop->body(loop->arg, begin, end);
}

static void run_range(struct join_stack *own, const struct loop *loop, uint64_t begin, uint64_t end)
{
    while (end - begin > (join_stack_has_offer(own) ? loop->long_run : loop->short_run)) {
        uint64_t pieces = (end - begin - 1) / loop->grain + 1;
        uint64_t middle = begin + pieces / 2 * loop->grain;
        struct range upper;
        struct pool_offer *older = push_range(own, &upper, run_stolen_range, loop, middle, end);
        if (pieces / 2 == 1)
            /* The lower part is a single piece, so run_pieces will not announce the offer. */
            steal_announce(own, join_stack_depth(own));
        run_range(own, loop, begin, middle);
        if (!pool_offers_take_back(&own->offers, &upper.half.offer, older))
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
    uint64_t runs = (uint64_t)RUNS_PER_WORKER * steal_of_stack(own)->base.config.max;
    uint64_t pieces = (end - begin) / loop.grain / runs;
    loop.long_run = (pieces > 0 ? pieces : 1) * loop.grain;
    loop.short_run = (pieces >= SHORT_RUNS ? pieces / SHORT_RUNS : 1) * loop.grain;
    run_range(own, &loop, begin, end);
}

/* Runs a loop that is forecast to be brief as a single run, so that it costs few barriers. Times
 * any other loop, to update the forecast. */
static void start_loop(struct join_stack *own, struct loop loop, uint64_t count)
{
    if (count <= loop.grain) {
        loop.body(loop.arg, 0, count);
    } else if (forecast_is_brief(&own->forecast, (uintptr_t)loop.body, count)) {
        run_pieces(own, &loop, 0, count);
    } else {
        int64_t began = platform_now();
        run_loop(own, loop, 0, count);
        if (platform_now() - began < BRIEF_LOOP_NS)
            forecast_note_brief(&own->forecast, (uintptr_t)loop.body, count);
    }
}

void steal_for(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg)
{
    struct guest *guest =
        steal_has_own_stack(pool) ? NULL : steal_enter_as_guest((struct steal *)pool);
    if (steal_has_own_stack(pool))
        start_loop(steal_own_stack(), (struct loop){.grain = grain, .body = body, .arg = arg},
                   count);
    else
        stand_in_for(pool, count, grain, body, arg);
    if (guest)
        steal_leave_as_guest(guest);
}
