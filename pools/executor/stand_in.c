/* The stand-in: a generic pool_join and pool_for, for a pool that has none of its own.
 *
 * A join has two halves, a and b. The joining thread offers b to the pool, runs a, and then takes b
 * back unless a worker has started it. So the thread waits only for a half that is running, and it
 * runs nothing else meanwhile. jdk6 and jdk8 receive the offer through their help list (see
 * executor_base.h). Other pools receive it through execute.
 *
 * Most queues cannot give a task back. So the queued task is a struct offer that holds b, and the
 * joining thread takes b back by emptying the offer. The thread's next join refills an offer that
 * is still queued. Otherwise a busy pool would collect an empty offer for every join. */
#include "pools/executor/stand_in.h"

#include "pools/executor/executor_base.h"

/* The bits of offer.state: the pool holds the offer; the offer holds a half; the joining thread,
 * called the owner, still uses the offer. */
enum { IN_POOL = 1, FILLED = 2, OWNED = 4 };
enum { COUNTERS = 61 };

struct offer {
    struct help_request request;
    /* Only the owner sets bits. The thread that clears FILLED runs the half. The thread that leaves
     * both IN_POOL and OWNED clear frees the offer. Accesses are sequentially consistent. */
    atomic_uint state;
    atomic_int *in_pool;   /* Points to the pool's count of offers. The pointer never changes. */
    struct pool_task half; /* Setting FILLED publishes this field. */
    struct executor_failure failure; /* Unparking `finished` publishes this field. */
    struct parker finished;
    struct offer *next_empty; /* Only the owner uses it. */
};

/* A scope owns a thread's offers, and lasts as long as that thread's outermost join on the pool. */
struct scope {
    struct pool *pool;
    struct offer *empty;
};

static PLATFORM_THREAD_LOCAL struct scope *current_scope;

/* Counts the offers that each pool holds. struct pool has no field for the count, so a hash of the
 * pool's address selects a counter. Pools that share a counter share one limit. Relaxed: the limit
 * need not be exact. */
static atomic_int counters[COUNTERS];

static void count_out(atomic_int *in_pool)
{
    atomic_fetch_sub_explicit(in_pool, 1, memory_order_relaxed);
}

static void run_offer(void *arg)
{
    struct offer *offer = arg;
    atomic_int *in_pool = offer->in_pool;
    unsigned before = atomic_fetch_and(&offer->state, OWNED);
    if (before & FILLED) {
        offer->failure = failure_catch(offer->half.fn, offer->half.arg);
        parker_unpark(&offer->finished);
    } else if (!(before & OWNED)) {
        platform_free(offer);
    }
    count_out(in_pool);
}

static void release_offer(struct offer *offer)
{
    count_out(offer->in_pool);
    if (!(atomic_fetch_and(&offer->state, ~(unsigned)IN_POOL) & OWNED))
        platform_free(offer);
}

static void serve_offer(struct help_request *request, bool wanted)
{
    if (wanted)
        run_offer(request);
    else
        release_offer((struct offer *)request);
}

/* Returns an empty offer, reusing one if possible. Returns NULL if memory is short. */
static struct offer *take_empty(struct scope *scope)
{
    struct offer *offer = scope->empty;
    if (offer) {
        scope->empty = offer->next_empty;
        return offer;
    }
    offer = platform_alloc(sizeof *offer);
    if (offer)
        *offer = (struct offer){.request.serve = serve_offer,
                                .state = OWNED,
                                .in_pool = &counters[(uintptr_t)scope->pool % COUNTERS]};
    return offer;
}

static void fill(struct pool *pool, struct offer *offer, struct pool_task half)
{
    offer->half = half;
    if (atomic_fetch_or(&offer->state, FILLED | IN_POOL) & IN_POOL)
        return;
    int queued = atomic_fetch_add_explicit(offer->in_pool, 1, memory_order_relaxed);
    struct executor *executor = executor_of(pool);
    if (queued < STAND_IN_MOST_TASKS && executor) {
        help_list_add(&executor->help, &offer->request);
        executor_call_worker(executor);
    } else if (queued >= STAND_IN_MOST_TASKS || pool_execute(pool, run_offer, offer) != 0) {
        release_offer(offer);
    }
}

/* Returns false if no worker would run an offer, or if an offer would use up room that the user's
 * tasks need. An offer would take a slot in the queue of `single`, or an idle worker of a hand-off
 * queue. */
static bool takes_offers(struct pool *pool)
{
    struct executor *executor = executor_of(pool);
    if (executor)
        return executor->ops->interrupt_if_idle && executor->config.queue != POOL_QUEUE_HANDOFF &&
               !executor_is_shutdown(executor);
    bool is_one_bounded_worker =
        (pool->design->abilities & (POOL_BOUNDED | POOL_SIZED)) == POOL_BOUNDED;
    return !is_one_bounded_worker;
}

static void join_in_scope(struct scope *scope, struct pool_task a, struct pool_task b)
{
    struct offer *offer = take_empty(scope);
    if (offer)
        fill(scope->pool, offer, b);
    a.fn(a.arg);
    bool taken_back = !offer || (atomic_fetch_and(&offer->state, ~(unsigned)FILLED) & FILLED);
    if (!taken_back) {
        parker_park(&offer->finished);
        failure_raise(offer->failure);
    }
    if (offer) {
        offer->next_empty = scope->empty;
        scope->empty = offer;
    }
    if (taken_back)
        b.fn(b.arg);
}

static void join_by_offer(struct pool *pool, struct pool_task a, struct pool_task b)
{
    struct scope *outer = current_scope;
    if (outer && outer->pool == pool) {
        join_in_scope(outer, a, b);
        return;
    }
    struct scope scope = {pool, NULL};
    current_scope = &scope;
    join_in_scope(&scope, a, b);
    current_scope = outer;
    for (struct offer *offer = scope.empty, *next; offer; offer = next) {
        next = offer->next_empty;
        if (!(atomic_fetch_and(&offer->state, ~(unsigned)OWNED) & IN_POOL))
            platform_free(offer);
    }
}

void stand_in_join(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg)
{
    if ((pool->design->abilities & POOL_ONE_SUBMITTER) || !takes_offers(pool)) {
        a(a_arg);
        b(b_arg);
        return;
    }
    join_by_offer(pool, (struct pool_task){a, a_arg}, (struct pool_task){b, b_arg});
}

/* Loops: the caller and its helpers each take the next piece until none is left. */

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct loop {
    struct pool *pool;
    uint64_t count, grain, pieces;
    pool_range_fn body;
    void *arg;
    /* Counts the helpers still to be submitted. Only the calling thread uses this field. */
    int helpers;
    /* Relaxed: the counter only hands out piece numbers, and the joins order all other accesses. */
    alignas(CACHE_LINE) _Atomic(uint64_t) next_piece;
};

static void run_pieces(void *arg)
{
    struct loop *loop = arg;
    uint64_t piece;
    while ((piece = atomic_fetch_add_explicit(&loop->next_piece, 1, memory_order_relaxed)) <
           loop->pieces) {
        uint64_t begin = piece * loop->grain;
        loop->body(loop->arg, begin, piece + 1 < loop->pieces ? begin + loop->grain : loop->count);
    }
}

static void submit_helpers_and_run(void *arg)
{
    struct loop *loop = arg;
    if (loop->helpers-- > 0)
        join_by_offer(loop->pool, (struct pool_task){submit_helpers_and_run, loop},
                      (struct pool_task){run_pieces, loop});
    else
        run_pieces(loop);
}

void stand_in_for(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg)
{
    uint64_t pieces = (count - 1) / grain + 1;
    int threads = pool->design->workers ? pool->design->workers(pool) : platform_cpu_count();
    if (threads > STAND_IN_MOST_TASKS)
        threads = STAND_IN_MOST_TASKS;
    int helpers = takes_offers(pool) ? (pieces < (uint64_t)threads ? (int)pieces : threads) - 1 : 0;
    submit_helpers_and_run(&(struct loop){pool, count, grain, pieces, body, arg, helpers, 0});
}
