/* Tests a pool's own join and loop. Each item must run once, before the call returns, and as many
 * items must run at once as there are workers. */
#include "harness/check/blockers.h"
#include "harness/check/conclusion.h"
#include "harness/check/probe.h"
#include "harness/check/watchdog.h"
#include "workloads/tasks/random.h"

#include <inttypes.h>

enum {
    ROUNDS = 400,
    FEWEST_ROUNDS = 4,
    MOST_ITEMS = 2000,
    TIME_CAP_NS = 200000000,
    SLEEP_NS = 1000000,
    SLEEPERS_FOR_A_WORKER = 16,
    /* A pool gets up to this many rounds of sleeping items to show that it uses all its workers.
     * These rounds take a second or more, but little CPU time. */
    SLEEPY_ROUNDS = 60,
};

/* The state of one tree of joins, or of one loop. The struct is never freed, since a faulty pool
 * may run an item at any time. */
struct round {
    struct pool *pool;
    uint64_t items;
    uint64_t bits; /* Random bits that choose the shape of the tree or the grain of the loop. */
    bool sleepy;   /* Each item sleeps, so that `sleepers` can count how many run at once. */
    struct overlap sleepers;
    /* These flags use relaxed order, so that the check adds no ordering that could hide a pool's
     * race. */
    atomic_bool started[MOST_ITEMS];
    /* These flags are deliberately not atomic: the pool must publish the writes to the waiting
     * caller. */
    bool finished[MOST_ITEMS];
};

static void run_item(struct round *round, uint64_t item)
{
    if (atomic_exchange_explicit(&round->started[item], true, memory_order_relaxed))
        conclusion_fail("item %" PRIu64 " of %" PRIu64 " ran twice", item, round->items);
    if (round->sleepy) {
        overlap_enter(&round->sleepers);
        watchdog_sleep(SLEEP_NS);
        overlap_leave(&round->sleepers);
    }
    round->finished[item] = true;
    watchdog_note_progress();
}

static void require_finished(const struct round *round, uint64_t item, const char *call)
{
    if (!round->finished[item])
        conclusion_fail("%s returned with item %" PRIu64 " of %" PRIu64 " not finished", call, item,
                        round->items);
}

struct half {
    struct round *round;
    uint64_t begin, end;
};

/* Chooses where to split a range. The round's bits select a balanced tree, a random tree, or a
 * chain that leans left or right and nests one join per item. */
static uint64_t split(const struct half *half)
{
    uint64_t size = half->end - half->begin, bits = half->round->bits;
    uint64_t sizes[] = {size / 2, 1 + random_at(bits, half->begin + size) % (size - 1), 1,
                        size - 1};
    return half->begin + sizes[half->round->sleepy ? 0 : bits % G_N_ELEMENTS(sizes)];
}

static void run_half(void *arg)
{
    const struct half half = *(struct half *)arg;
    if (half.end - half.begin == 1) {
        run_item(half.round, half.begin);
        return;
    }
    uint64_t middle = split(&half);
    struct half a = {half.round, half.begin, middle}, b = {half.round, middle, half.end};
    pool_join(half.round->pool, run_half, &a, run_half, &b);
    require_finished(half.round, middle - 1, "join");
    require_finished(half.round, middle, "join");
}

static void run_root(struct batch *batch, int items)
{
    run_half(&(struct half){batch->context, 0, items});
}

static void run_tree(struct round *round)
{
    struct batch *batch = batch_new(round->pool, run_root, round);
    batch_submit(batch, (int)round->items);
    batch_await(batch);
}

static void run_piece(void *arg, uint64_t begin, uint64_t end)
{
    struct round *round = arg;
    if (begin > end || end > round->items)
        conclusion_fail("a loop of %" PRIu64 " items had a piece from %" PRIu64 " to %" PRIu64,
                        round->items, begin, end);
    for (uint64_t item = begin; item < end; item++)
        run_item(round, item);
}

static void run_loop(struct round *round)
{
    /* The grain is usually small, but ranges from 1 to more than the whole loop. */
    uint64_t grain = round->sleepy ? 1 : 1 + (round->bits >> 8) % (1U << round->bits % 13);
    pool_for(round->pool, round->items, grain, run_piece, round);
    for (uint64_t item = 0; item < round->items; item++)
        require_finished(round, item, "the loop");
}

static struct round *round_new(struct pool *pool, uint64_t items, uint64_t bits, bool sleepy)
{
    /* This list keeps the rounds reachable, so that leak checkers ignore them. Only the property's
     * thread uses the list. */
    static GSList *kept;
    struct round *round = g_new(struct round, 1);
    *round = (struct round){.pool = pool, .items = items, .bits = bits, .sleepy = sleepy};
    kept = g_slist_prepend(kept, round);
    return round;
}

/* Runs one round, and returns the most items that were asleep at once. */
static int play(void (*run)(struct round *), struct pool *pool, uint64_t items, uint64_t bits,
                bool sleepy)
{
    struct round *round = round_new(pool, items, bits, sleepy);
    run(round);
    return atomic_load(&round->sleepers.peak);
}

struct second_caller {
    void (*run)(struct round *);
    struct round *round;
};

static void *call_too(void *arg)
{
    const struct second_caller *caller = arg;
    caller->run(caller->round);
    return NULL;
}

/* Calls the pool from two threads at once; the items sleep so that the calls overlap. Both calls
 * must return before the next pair begins, since a later call could wake a caller that the pool
 * forgot. */
static void play_from_two_threads(const struct probe *probe, void (*run)(struct round *),
                                  struct pool *pool)
{
    enum { PAIRS = 6 };
    const uint64_t items = MIN(4 * (uint64_t)probe->config.max, MOST_ITEMS);
    conclusion_set_stage("with two callers at once");
    for (int pair = 0; pair < PAIRS; pair++) {
        struct second_caller caller = {run, round_new(pool, items, 0, true)};
        pthread_t thread = probe_start_thread(1, call_too, &caller);
        play(run, pool, items, 0, true);
        pthread_join(thread, NULL);
    }
    conclusion_set_stage(NULL);
}

/* Requires as many items to run at once as there are workers. The items sleep instead of waiting
 * for each other, since a sound pool may run any two of them one after the other. */
static void require_width(const struct probe *probe, void (*run)(struct round *), struct pool *pool)
{
    const int width = MIN(probe_width(probe), MOST_ITEMS / SLEEPERS_FOR_A_WORKER);
    const uint64_t items = (uint64_t)width * SLEEPERS_FOR_A_WORKER;
    int peak = 0;
    for (int round = 0; round < SLEEPY_ROUNDS && peak < width; round++) {
        int reached = play(run, pool, items, 0, true);
        peak = MAX(peak, reached);
    }
    if (peak > probe->config.max)
        conclusion_fail("%d items ran at once, where %d may", peak, probe->config.max);
    if (peak < width)
        conclusion_fail("only %d of %d items ran at once", peak, width);
}

static int64_t probe_rounds(const struct probe *probe, void (*run)(struct round *),
                            const char *stall)
{
    struct pool *pool = probe_create(probe);
    conclusion_set_symptom("%s", stall);
    const int64_t stop_at = timing_now() + TIME_CAP_NS;
    int64_t total = 0;
    for (int round = 0; round < ROUNDS && (round < FEWEST_ROUNDS || timing_now() < stop_at);
         round++) {
        uint64_t bits = random_at(probe->seed, round);
        /* Every other round is tiny, so that it ends while workers are still arriving. */
        uint64_t items = 1 + (bits >> 32) % (round % 2 ? 8 : MOST_ITEMS);
        play(run, pool, items, bits, false);
        total += (int64_t)items;
    }
    require_width(probe, run, pool);
    if (!(probe->design->abilities & POOL_ONE_SUBMITTER))
        play_from_two_threads(probe, run, pool);
    probe_destroy(pool);
    return total;
}

static int64_t probe_join(const struct probe *probe)
{
    if (!pool_design_has_join(probe->design))
        conclusion_skip("it has no join of its own");
    return probe_rounds(probe, run_tree, "a join did not return");
}

static int64_t probe_for(const struct probe *probe)
{
    if (!pool_design_has_for(probe->design))
        conclusion_skip("it has no loop of its own");
    return probe_rounds(probe, run_loop, "a loop did not return");
}

const struct property property_join = {
    .name = "join",
    .summary = "Its own join runs both halves once, on all the workers, and waits",
    .held = "leaves of trees of joins ran once, on all the workers",
    .sizes = {1, 2, 4},
    .forks = true,
    .probe = probe_join,
};

const struct property property_for = {
    .name = "for",
    .summary = "Its own loop runs each item once, on all the workers, and waits",
    .held = "items of loops ran once, on all the workers",
    .sizes = {1, 2, 4},
    .forks = true,
    .probe = probe_for,
};
