/* steal's side of the pool and executor interfaces: creating and shutting down. */
#include "pools/designs/steal/steal.h"

#include "pools/designs/designs.h"
#include "pools/executor/future_base.h"

#include <limits.h>
#include <string.h>

/* Shutting down */

static void steal_shutdown(struct executor *base)
{
    struct steal *pool = (struct steal *)base;
    reentrant_acquire(&base->main_lock);
    unsigned gate = atomic_fetch_or(&pool->gate, GATE_CLOSED);
    steal_wake_all(pool);
    /* Normally a worker finds that the rings are drained. If the pool has no worker, check here,
     * and start a worker if tasks are left. */
    if (base->set_size == 0 && !pool->drained && !(gate & GATE_STOPPED)) {
        pool->drained = steal_scan_for_work(pool) == RING_EMPTY;
        if (!pool->drained)
            steal_start_worker(pool);
    }
    steal_try_terminate(pool);
    reentrant_release(&base->main_lock);
}

static int drain(struct steal *pool, queue_sink_fn sink, void *context)
{
    /* Visit every ring and ignore the map, because a searcher may have unlisted a deque that holds
     * tasks for a moment. */
    int count = 0;
    for (int at = 0; at < pool->lane_count + pool->deque_count; at++) {
        struct ring *ring =
            at < pool->lane_count ? &pool->lanes[at] : &pool->deques[at - pool->lane_count]->ring;
        bias_revoke(&ring->bias);
        for (int64_t nap_ns = 0; atomic_load(&ring->open);)
            steal_nap(&nap_ns);
        for (struct pool_task task; ring_take(ring, &task);) {
            struct future *future = future_of(task.fn, task.arg);
            if (future && !future_claim(future, FUTURE_DRAINED) &&
                atomic_load(&future->claim) == FUTURE_TAKEN) {
                future_unref(future); /* A worker that waited for the future has run it. */
                pool->base.retired_completed++;
            } else {
                sink(context, task.fn, task.arg);
                count++;
            }
        }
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

/* The rings, presented as the single queue that the executor interface expects */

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
    /* Clamp at 0, because a task that is moving between two rings may be counted twice. */
    int room = pool_of(queue)->base.config.capacity - rings_size(queue);
    return room > 0 ? room : 0;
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

/* There is no `remove`, because tasks can leave a ring only at its ends. */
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
    int allowed = platform_allowed_cpus();
    pool->most_spinners = allowed / 2 > FEWEST_SPINNERS ? allowed / 2 : FEWEST_SPINNERS;
    pool->map_words = 1 + (workers + 63) / 64;
    for (struct guest *guest = pool->guests; guest < pool->guests + MOST_GUESTS; guest++) {
        join_stack_init(&guest->joins, &base->pool);
        atomic_init(&guest->permits, workers - 1);
        atomic_init(&guest->joins.permits, &guest->permits);
    }
    if (steal_is_bounded(pool))
        base->pool.execute = steal_execute_bounded;
    pool->as_queue.ops = &rings_ops;
    atomic_init(&pool->gate, GATE_NO_WORKER);
    atomic_init(&pool->idle, (unsigned)workers * ONE_SPARE);
    return &pool->as_queue;
}

static const struct executor_ops steal_ops = {
    .size = sizeof(struct steal),
    .after_hook_sees_errors = true,
    .future = &jdk8_future_ops,
    .help_future = steal_help_future,
    .spin_for_future = steal_spin_for_future,
    .init = steal_init,
    .execute = steal_execute,
    .queue_series = steal_queue_series,
    .admit = steal_admit,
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
    if (config->queue != POOL_QUEUE_LINKED)
        return "steal has its own queues; leave queue as it is, and bound them with capacity";
    if (config->reject == POOL_DISCARD_OLDEST)
        return "steal keeps no order, so it has no oldest task to discard; use reject=discard";
    return NULL;
}

const struct pool_design pool_steal = {
    .name = "steal",
    .summary = "The tuned executor: a lane for each submitter, a deque for each worker",
    .keys = (const char *const[]){"keepalive", "core-timeout", "prestart", "stack", "capacity",
                                  "reject", "spin", NULL},
    .abilities = EXECUTOR_ABILITIES,
    .create = steal_create,
    .destroy = executor_destroy,
    .workers = executor_workers,
    .problem = steal_problem,
    .join = steal_join,
    .loop = steal_for,
};
