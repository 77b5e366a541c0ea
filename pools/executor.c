#include "pools/executor_base.h"

#include <errno.h>

const char *const executor_keys[] = {"core",     "max",    "keepalive", "core-timeout",
                                     "prestart", "stack",  "queue",     "capacity",
                                     "fair",     "reject", NULL};

int executor_create(const struct executor_ops *ops, const struct pool_design *design,
                    const struct pool_config *config, struct pool **created)
{
    struct executor *executor = platform_alloc_lines(ops->size);
    struct queue *queue = executor ? queue_create(config, ops->allocation) : NULL;
    if (!queue) {
        platform_free(executor);
        return -ENOMEM;
    }
    *executor = (struct executor){
        .pool = {ops->execute, design},
        .ops = ops,
        .queue = queue,
        .config = *config,
        .core = config->core,
        .max = config->max,
        .keepalive_ns = config->keepalive_ns,
        .core_timeout = config->core_timeout,
        .crew.stack = config->stack,
    };
    ops->init(executor);

    for (int i = 0; config->prestart && i < config->core; i++) {
        if (!ops->prestart(executor)) {
            executor_destroy(&executor->pool);
            return -ENOMEM;
        }
    }
    *created = &executor->pool;
    return 0;
}

static void release_task(void *executor, pool_task_fn task, void *arg)
{
    pool_release(&((struct executor *)executor)->config, (struct pool_task){task, arg});
}

/* Waits for the threads rather than for termination: they touch the pool after it, and it never
 * comes if tasks are queued and no thread could be started. */
void executor_destroy(struct pool *pool)
{
    struct executor *executor = (struct executor *)pool;
    executor_shutdown(executor);
    crew_join(&executor->crew);
    queue_drain(executor->queue, release_task, executor);
    queue_destroy(executor->queue);
    platform_free(executor);
}

void executor_enter_set(struct executor *executor, struct worker *worker)
{
    worker->next = executor->workers;
    if (worker->next)
        worker->next->previous = worker;
    executor->workers = worker;
    executor->set_size++;
}

void executor_leave_set(struct executor *executor, struct worker *worker)
{
    executor->retired_completed += atomic_load_explicit(&worker->completed, memory_order_relaxed);
    *(worker->previous ? &worker->previous->next : &executor->workers) = worker->next;
    if (worker->next)
        worker->next->previous = worker->previous;
    executor->set_size--;
}

void executor_note_size(struct executor *executor, int size)
{
    if (size > executor->largest)
        executor->largest = size;
}

void executor_interrupt_started(struct executor *executor)
{
    for (struct worker *worker = executor->workers; worker; worker = worker->next)
        if (atomic_load(&worker->started))
            parker_interrupt(&worker->thread.parker);
}

/* The counters that come from the set. With main_lock held. */
static struct executor_counters count_workers(struct executor *executor)
{
    struct executor_counters counters = {.completed = executor->retired_completed};
    for (struct worker *worker = executor->workers; worker; worker = worker->next) {
        counters.active += executor->ops->is_active(worker);
        counters.completed += atomic_load_explicit(&worker->completed, memory_order_relaxed);
    }
    return counters;
}

/* The locking that JDK 1.8 does to word its exception. Nothing here needs the words. */
static void gather_abort_statistics(struct executor *executor)
{
    reentrant_acquire(&executor->main_lock);
    count_workers(executor);
    reentrant_release(&executor->main_lock);
    queue_size(executor->queue);
}

int executor_reject(struct executor *executor, struct pool_task task)
{
    enum pool_reject policy = executor->config.reject;
    if (policy == POOL_ABORT) {
        if (executor->ops->abort_reads_counters)
            gather_abort_statistics(executor);
        return -EAGAIN;
    }
    if (policy == POOL_DISCARD || executor_is_shutdown(executor)) {
        pool_release(&executor->config, task);
        return 0;
    }
    if (policy == POOL_CALLER_RUNS) {
        task.fn(task.arg);
        return 0;
    }
    struct pool_task oldest;
    if (queue_poll(executor->queue, &oldest))
        pool_release(&executor->config, oldest);
    return pool_execute(&executor->pool, task.fn, task.arg);
}

struct executor *executor_of(struct pool *pool)
{
    return pool->design->destroy == executor_destroy ? (struct executor *)pool : NULL;
}

void executor_shutdown(struct executor *executor)
{
    executor->ops->shutdown(executor);
}

int executor_shutdown_now(struct executor *executor,
                          void (*drained)(void *context, pool_task_fn task, void *arg),
                          void *context)
{
    if (!drained)
        return executor->ops->shutdown_now(executor, release_task, executor);
    return executor->ops->shutdown_now(executor, drained, context);
}

int executor_await_termination(struct executor *executor, int64_t timeout_ns)
{
    int64_t deadline = parker_deadline(timeout_ns);
    enum wait_result result = timeout_ns > 0 ? WAIT_DONE : WAIT_TIMED_OUT;
    reentrant_acquire(&executor->main_lock);
    while (result == WAIT_DONE && !executor_is_terminated(executor))
        result = reentrant_await(&executor->termination, &executor->main_lock, deadline);
    bool terminated = executor_is_terminated(executor);
    reentrant_release(&executor->main_lock);
    if (result == WAIT_INTERRUPTED)
        return -EINTR;
    return terminated ? 0 : -ETIMEDOUT;
}

bool executor_is_shutdown(struct executor *executor)
{
    return executor->ops->phase(executor) != PHASE_RUNNING;
}

bool executor_is_terminating(struct executor *executor)
{
    return executor->ops->phase(executor) == PHASE_TERMINATING;
}

bool executor_is_terminated(struct executor *executor)
{
    return executor->ops->phase(executor) == PHASE_TERMINATED;
}

int executor_pool_size(struct executor *executor)
{
    return executor->ops->pool_size(executor);
}

struct executor_counters executor_read_counters(struct executor *executor)
{
    reentrant_acquire(&executor->main_lock);
    struct executor_counters counters = count_workers(executor);
    counters.pool_size = executor_pool_size(executor);
    counters.largest_pool_size = executor->largest;
    counters.queued = queue_size(executor->queue);
    reentrant_release(&executor->main_lock);
    counters.tasks = counters.completed + counters.active + counters.queued;
    return counters;
}

bool executor_task_interrupted(void)
{
    return parker_is_interrupted(parker_self());
}

int executor_task_sleep(int64_t duration_ns)
{
    struct parker *self = parker_self();
    parker_park_until(self, parker_deadline(duration_ns));
    return parker_take_interrupt(self) ? -EINTR : 0;
}
