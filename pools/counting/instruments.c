#include "pools/counting/instruments.h"

#include "pools/designs/designs.h"
#include "pools/executor/stand_in.h"
#include "pools/sync/lock.h"

/* The counters are split into shards on separate cache lines, so that counting adds no contention
 * of its own. */
enum { SHARDS = 64 };

/* All accesses are relaxed, because the counts are only statistics and order no other memory. */
static struct {
    alignas(CACHE_LINE) _Atomic(int64_t) counts[POOL_EVENTS];
} shards[SHARDS];
static atomic_uint threads_seen;

/* These two variables are set before the first counting pool is created. */
static pool_span_observer *observer;
static int64_t clock_cost_ns;

const struct future_calls pool_counting_futures = {FUTURE_CALLS};

static void count(enum pool_event event, int64_t amount)
{
    /* Threads are numbered from 1; 0 means that this thread has no number yet. */
    static _Thread_local unsigned number;
    if (number == 0)
        number = atomic_fetch_add_explicit(&threads_seen, 1, memory_order_relaxed) + 1;
    atomic_fetch_add_explicit(&shards[number % SHARDS].counts[event], amount, memory_order_relaxed);
}

void count_event(enum pool_event event)
{
    count(event, 1);
}

void pool_counting_observe(pool_span_observer *given)
{
    observer = given;
}

/* Measures the cost of reading the clock, so that it can be subtracted from each timed span. A
 * short hold of the lock takes no longer than one reading. */
static void measure_clock(void)
{
    enum { TRIES = 100 };
    clock_cost_ns = FOREVER;
    for (int i = 0; i < TRIES; i++) {
        int64_t before = platform_now(), cost = platform_now() - before;
        clock_cost_ns = cost < clock_cost_ns ? cost : clock_cost_ns;
    }
}

static void count_span(enum pool_event event, int64_t start, int64_t end, int weight)
{
    count(event, end - start > clock_cost_ns ? weight * (end - start - clock_cost_ns) : 0);
    if (observer)
        observer(event, start, end);
}

/* Reading the clock makes a short hold of the lock several times longer, and other threads then
 * wait more than they really would. So a thread that locks very often times only a random sample of
 * its holds, and weights each sample to cover the holds that it skipped.
 *
 * Sampling begins after LONG_STREAK holds in a row that are under OFTEN_NS apart. The number of
 * holds to skip is a random number of SKIP_BITS bits. */
enum { OFTEN_NS = 2000, LONG_STREAK = 1000, SKIP_BITS = 6 };

static _Thread_local struct {
    int64_t waiting_since, held_since, last_timed;
    int skipped, to_skip, streak;
    uint32_t random;
} main_lock;

static void note_taken(void)
{
    bool is_timed = main_lock.skipped == main_lock.to_skip;
    int64_t now = is_timed || main_lock.waiting_since ? platform_now() : 0;
    if (main_lock.waiting_since)
        count_span(POOL_MAIN_LOCK_WAITED_NS, main_lock.waiting_since, now, 1);
    main_lock.waiting_since = 0;
    main_lock.held_since = is_timed ? now : 0;
    main_lock.skipped += !is_timed;
}

static void note_freed(void)
{
    if (!main_lock.held_since)
        return;
    int64_t now = platform_now();
    int weight = main_lock.skipped + 1;
    count_span(POOL_MAIN_LOCK_HELD_NS, main_lock.held_since, now, weight);
    bool is_often = !observer && now - main_lock.last_timed < (int64_t)weight * OFTEN_NS;
    main_lock.streak = is_often ? main_lock.streak + (main_lock.streak < LONG_STREAK) : 0;
    main_lock.random = main_lock.random * 1664525 + 1013904223;
    main_lock.to_skip =
        main_lock.streak == LONG_STREAK ? (int)(main_lock.random >> (32 - SKIP_BITS)) : 0;
    main_lock.skipped = 0;
    main_lock.last_timed = now;
    main_lock.held_since = 0;
}

void count_lock(int role, int step)
{
    bool of_pool = role == LOCK_OF_POOL;
    if (role != LOCK_OTHER && step == LOCK_FOUND_HELD)
        count_event(of_pool ? POOL_MAIN_LOCK_CONTENDED : POOL_QUEUE_LOCK_CONTENDED);
    if (role != LOCK_OTHER && step == LOCK_TAKEN)
        count_event(of_pool ? POOL_MAIN_LOCK : POOL_QUEUE_LOCK);
    if (of_pool && step == LOCK_WAITS)
        main_lock.waiting_since = platform_now();
    else if (of_pool && step == LOCK_TAKEN)
        note_taken();
    else if (of_pool && step == LOCK_FREED)
        note_freed();
}

void count_park(atomic_uint *word, unsigned expected, int64_t deadline)
{
    count_event(POOL_PARK);
    int64_t start = observer ? platform_now() : 0;
    /* The parentheses call the real function. The macro of the same name would call count_park
     * again. */
    (platform_futex_wait)(word, expected, deadline);
    if (observer)
        observer(POOL_PARK, start, platform_now());
}

/* Returns a copy of the design, whose missing join or loop is filled in with the counting build's
 * own stand-in (stand_in.h). Otherwise pool_join would call the library's stand-in, which counts
 * nothing and does not recognise the counting build's executors. */
const struct pool_design *pool_counting_design(const char *name)
{
#define ONE(design) 0,
    static struct pool_design copies[sizeof(char[]){POOL_DESIGNS(ONE)}];
    const struct pool_design *design = pool_design_find(name);
    if (!design)
        return NULL;
    struct pool_design *copy = copies;
    while (pool_designs[copy - copies] != design)
        copy++;
    measure_clock();
    *copy = *design;
    copy->join = design->join ? design->join : stand_in_join;
    copy->loop = design->loop ? design->loop : stand_in_for;
    return copy;
}

int64_t pool_counting_total(enum pool_event event)
{
    int64_t total = 0;
    for (int i = 0; i < SHARDS; i++)
        total += atomic_load_explicit(&shards[i].counts[event], memory_order_relaxed);
    return total;
}
