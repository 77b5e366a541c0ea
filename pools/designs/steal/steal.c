/* steal's side of the pool and executor interfaces: creating, submitting and shutting down. */
#include "pools/designs/steal/steal.h"

#include "pools/designs/designs.h"
#include "pools/executor/future_base.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

/* Submitting */

/* A thread keeps to one lane until it meets another thread there. So submitters spread out by
 * themselves, and one that exits leaves nothing to clean up. */
static PLATFORM_THREAD_LOCAL unsigned own_lane;

static int refuse(struct steal *pool, struct pool_task task)
{
    return executor_reject(&pool->base, task);
}

static struct ring *open_another_lane(struct steal *pool)
{
    int64_t nap_ns = 0;
    for (int tries = 1;; tries++) {
        struct ring *lane = &pool->lanes[++own_lane & (unsigned)(pool->lane_count - 1)];
        if (ring_try_open(lane))
            return lane;
        if (tries % pool->lane_count == 0)
            steal_nap(&nap_ns);
    }
}

/* False if the pool is open, has no worker and can start none. */
static bool find_a_worker(struct steal *pool, bool *started)
{
    reentrant_acquire(&pool->base.main_lock);
    *started =
        pool->base.set_size == 0 && !executor_is_shutdown(&pool->base) && steal_start_worker(pool);
    bool served = pool->base.set_size > 0 || executor_is_shutdown(&pool->base);
    reentrant_release(&pool->base.main_lock);
    return served;
}

/* Whatever is not the common case, apart so that that stays short. The ring is open, or NULL. */
__attribute__((noinline)) static int push_with_care(struct steal *pool, pool_task_fn fn, void *arg,
                                                    struct ring *ring)
{
    struct pool_task task = {fn, arg};
    bool started = false;
    if (atomic_load(&pool->gate) == GATE_NO_WORKER) {
        if (ring)
            ring_close(ring);
        if (!find_a_worker(pool, &started))
            return -EAGAIN;
        if (ring && !ring_try_open(ring))
            ring = NULL;
    }
    if (!ring)
        ring = open_another_lane(pool);
    if (!ring->own_array)
        steal_map_add(pool, (int)(ring - pool->lanes));
    if (atomic_load(&pool->gate) & GATE_CLOSED) {
        ring_close(ring);
        return refuse(pool, task);
    }
    bool fits = (ring->own_array && ring_has_room(ring)) || ring_make_room(ring);
    if (fits)
        ring_push(ring, task);
    ring_close(ring);
    /* One thread is enough for one task, and one that is still starting will find it. */
    if (fits && !(started && atomic_load(&pool->starting) > 0))
        steal_notify(pool);
    return fits ? 0 : -ENOMEM;
}

__attribute__((noinline)) static int wake_and_accept(struct steal *pool)
{
    steal_add_searcher(pool);
    return 0;
}

static int steal_execute(struct pool *handle, pool_task_fn fn, void *arg)
{
    struct steal *pool = (struct steal *)handle;
    struct pool_task task = {fn, arg};
    if (!fn)
        return -EINVAL;
    /* Relaxed: it is read again below. This keeps refused tasks from holding a ring open. */
    if (atomic_load_explicit(&pool->gate, memory_order_relaxed) & GATE_CLOSED)
        return refuse(pool, task);

    struct steal_worker *self = steal_self;
    struct ring *ring = self && steal_of(self) == pool
                            ? &self->deque->ring
                            : &pool->lanes[own_lane & (unsigned)(pool->lane_count - 1)];
    if (!ring_try_open(ring))
        return push_with_care(pool, fn, arg, NULL);
    if (!ring_has_room(ring) || atomic_load(&pool->gate))
        return push_with_care(pool, fn, arg, ring);
    ring_push(ring, task);
    ring_close(ring);
    return needs_searcher(atomic_load(&pool->idle)) ? wake_and_accept(pool) : 0;
}

/* Shutting down */

static void steal_shutdown(struct executor *base)
{
    struct steal *pool = (struct steal *)base;
    reentrant_acquire(&base->main_lock);
    unsigned gate = atomic_fetch_or(&pool->gate, GATE_CLOSED);
    steal_wake_all(pool);
    /* The workers find out whether any task is left. With none, one may have to start for it. */
    if (base->set_size == 0 && !pool->drained && !(gate & GATE_STOPPED)) {
        pool->drained = steal_survey(pool) == RING_EMPTY;
        if (!pool->drained)
            steal_start_worker(pool);
    }
    steal_try_terminate(pool);
    reentrant_release(&base->main_lock);
}

static int drain(struct steal *pool, queue_sink_fn sink, void *context)
{
    int count = 0, end = 64 * pool->map_words;
    for (int at = 0; (at = steal_next_ring(pool, at, end)) < end; at++) {
        struct ring *ring = steal_ring(pool, at);
        for (int64_t nap_ns = 0; atomic_load(&ring->open);)
            steal_nap(&nap_ns);
        for (struct pool_task task; ring_take(ring, &task); count++)
            sink(context, task.fn, task.arg);
    }
    return count;
}

static int steal_shutdown_now(struct executor *base, queue_sink_fn sink, void *context)
{
    struct steal *pool = (struct steal *)base;
    reentrant_acquire(&base->main_lock);
    atomic_fetch_or(&pool->gate, GATE_CLOSED | GATE_STOPPED);
    steal_wake_all(pool);
    executor_interrupt_started(base);
    int count = drain(pool, sink, context);
    pool->drained = true;
    steal_try_terminate(pool);
    reentrant_release(&base->main_lock);
    return count;
}

/* The rest of the interface */

static enum executor_state steal_run_state(struct executor *base)
{
    unsigned gate = atomic_load(&((struct steal *)base)->gate);
    return gate & GATE_TERMINATED ? EXECUTOR_TERMINATED
           : gate & GATE_STOPPED  ? EXECUTOR_STOP
           : gate & GATE_CLOSED   ? EXECUTOR_SHUTDOWN
                                  : EXECUTOR_RUNNING;
}

static bool steal_prestart(struct executor *base)
{
    reentrant_acquire(&base->main_lock);
    bool started = !executor_is_shutdown(base) && steal_start_worker((struct steal *)base);
    reentrant_release(&base->main_lock);
    return started;
}

static void steal_waits_shortened(struct executor *base)
{
    reentrant_acquire(&base->main_lock);
    steal_wake_all((struct steal *)base);
    reentrant_release(&base->main_lock);
}

static int steal_pool_size(struct executor *base)
{
    reentrant_acquire(&base->main_lock);
    int size = base->set_size;
    reentrant_release(&base->main_lock);
    return size;
}

static bool steal_is_active(struct worker *worker)
{
    return atomic_load_explicit(&((struct steal_worker *)worker)->busy, memory_order_relaxed);
}

/* The rings, as the one queue that the executor interface speaks of */

static struct steal *pool_of(struct queue *queue)
{
    return (struct steal *)((char *)queue - offsetof(struct steal, as_queue));
}

static int rings_size(struct queue *queue)
{
    struct steal *pool = pool_of(queue);
    int64_t total = 0;
    int end = 64 * pool->map_words;
    for (int at = 0; (at = steal_next_ring(pool, at, end)) < end; at++) {
        int64_t size = ring_size(steal_ring(pool, at));
        total += size > 0 ? size : 0;
    }
    return total < INT_MAX ? (int)total : INT_MAX;
}

static int rings_room(struct queue *queue)
{
    return POOL_UNBOUNDED - rings_size(queue);
}

static int rings_drain(struct queue *queue, queue_sink_fn sink, void *context)
{
    return drain(pool_of(queue), sink, context);
}

static void rings_destroy(struct queue *queue)
{
    struct steal *pool = pool_of(queue);
    for (int i = 0; i < pool->lane_count; i++)
        ring_free(&pool->lanes[i]);
    for (int i = 0; i < pool->deque_count; i++) {
        ring_free(&pool->deques[i]->ring);
        platform_free(pool->deques[i]);
    }
    platform_free(pool->lanes);
}

/* A ring gives tasks up only at its ends, so there is no remove. */
static const struct queue_ops rings_ops = {
    .drain = rings_drain,
    .size = rings_size,
    .remaining_capacity = rings_room,
    .destroy = rings_destroy,
};

/* Creating */

static struct queue *steal_init(struct executor *base)
{
    struct steal *pool = (struct steal *)base;
    int cpus = platform_cpu_count(), workers = base->config.max;
    memset(base + 1, 0, sizeof *pool - sizeof *base);
    for (pool->lane_count = FEWEST_LANES; pool->lane_count < cpus && pool->lane_count < MOST_LANES;)
        pool->lane_count *= 2;
    size_t lane_bytes = (size_t)pool->lane_count * sizeof *pool->lanes;
    pool->lanes = platform_alloc_lines(lane_bytes + (size_t)workers * sizeof(struct deque *));
    if (!pool->lanes)
        return NULL;
    memset(pool->lanes, 0, lane_bytes);
    pool->deques = (struct deque **)(pool->lanes + pool->lane_count);
    pool->most_spinners = cpus / 2 > FEWEST_SPINNERS ? cpus / 2 : FEWEST_SPINNERS;
    pool->map_words = 1 + (workers + 63) / 64;
    for (struct guest *guest = pool->guests; guest < pool->guests + MOST_GUESTS; guest++) {
        join_stack_init(&guest->joins, &base->pool);
        atomic_init(&guest->places, workers - 1);
        atomic_init(&guest->joins.places, &guest->places);
    }
    pool->as_queue.ops = &rings_ops;
    atomic_init(&pool->gate, GATE_NO_WORKER);
    atomic_init(&pool->idle, (unsigned)workers * ONE_SPARE);
    return &pool->as_queue;
}

static const struct executor_ops steal_ops = {
    .size = sizeof(struct steal),
    .after_hook_sees_errors = true,
    .future = &jdk8_future_ops,
    .init = steal_init,
    .execute = steal_execute,
    .run_worker = steal_run_worker,
    .prestart = steal_prestart,
    .shutdown = steal_shutdown,
    .shutdown_now = steal_shutdown_now,
    .waits_shortened = steal_waits_shortened,
    .run_state = steal_run_state,
    .pool_size = steal_pool_size,
    .is_active = steal_is_active,
};

static int steal_create(const struct pool_design *design, const struct pool_config *config,
                        struct pool **created)
{
    return executor_create(&steal_ops, design, config, created);
}

static const char *steal_problem(const struct pool_config *config)
{
    if (config->core != config->max)
        return "steal has one size; make core and max equal";
    if (config->queue != POOL_QUEUE_LINKED || config->capacity != POOL_UNBOUNDED)
        return "steal has its own queues, with no bound; leave queue and capacity as they are";
    return NULL;
}

const struct pool_design pool_steal = {
    .name = "steal",
    .summary = "The tuned executor: a lane for each submitter, a deque for each worker",
    .keys = (const char *const[]){"keepalive", "core-timeout", "prestart", "stack", NULL},
    .abilities = POOL_SIZED | POOL_THREADS | POOL_GROWS,
    .create = steal_create,
    .destroy = executor_destroy,
    .workers = executor_workers,
    .problem = steal_problem,
    .join = steal_join,
    .loop = steal_for,
};
