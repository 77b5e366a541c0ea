/* The minimal model: one lock, a `started` flag and a queue, with one worker that exits when idle.
 *
 * The naive form of this design leaves `started` set when the worker exits, so every later task is
 * accepted and never runs. restart=no keeps that defect. With restart=yes, the worker finds the
 * queue empty and clears the flag in one critical section, so that no task can arrive between the
 * two.
 *
 * With restart=no, a failing task also ends the worker and leaves the flag set. With restart=yes,
 * the worker carries on after a failure.
 *
 * Lock order: lock, then the queue's locks. */
#include "pools/designs/designs.h"
#include "pools/executor/task.h"
#include "pools/queues/queue.h"
#include "pools/sync/thread_group.h"

#include <errno.h>

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the padding avoids false sharing. */
struct single {
    struct pool pool;
    struct queue *queue;
    struct pool_config config;
    /* Sequentially consistent: destroy sets this flag and then inspects the queue, while the worker
     * takes a task and then reads the flag. */
    atomic_bool closing;

    alignas(CACHE_LINE) struct lock lock;
    bool started; /* Guarded by lock. */
    struct thread_group threads;
};

struct single_worker {
    struct group_thread thread;
    struct single *single;
    struct pool_task first_task;
};

static bool may_exit(struct single *single)
{
    if (!single->config.restart)
        return true;
    lock_acquire(&single->lock);
    bool idle = queue_is_empty(single->queue);
    single->started = !idle;
    lock_release(&single->lock);
    return idle;
}

static bool get_task(struct single *single, struct pool_task *task)
{
    do {
        int64_t timeout_ns = atomic_load(&single->closing) ? 0 : single->config.keepalive_ns;
        if (queue_take(single->queue, task, timeout_ns) == WAIT_DONE)
            return true;
    } while (!may_exit(single));
    return false;
}

static void run_worker(struct group_thread *thread)
{
    struct single_worker *worker = (struct single_worker *)thread;
    struct pool_task task = worker->first_task;
    struct executor_failure failure = {0};
    if (!worker->single->config.restart)
        failure_redirect(&failure);
    do
        task.fn(task.arg);
    while (!failure_is_set(failure) && get_task(worker->single, &task));
    failure_redirect(NULL);
}

/* The caller holds single->lock. */
static int start_worker(struct single *single, struct pool_task first_task)
{
    struct single_worker *worker = platform_alloc_lines(sizeof *worker);
    if (!worker)
        return -ENOMEM;
    *worker = (struct single_worker){{.run = run_worker}, single, first_task};
    single->started = thread_group_start(&single->threads, &worker->thread);
    if (single->started)
        return 0;
    platform_free(worker);
    return -EAGAIN;
}

static int single_execute(struct pool *pool, pool_task_fn fn, void *arg)
{
    struct single *single = (struct single *)pool;
    struct pool_task task = {fn, arg};
    if (!fn)
        return -EINVAL;
    lock_acquire(&single->lock);
    int status = single->started ? queue_offer(single->queue, task) : start_worker(single, task);
    lock_release(&single->lock);
    return status;
}

static int single_create(const struct pool_design *design, const struct pool_config *config,
                         struct pool **created)
{
    struct single *single = platform_alloc_lines(sizeof *single);
    struct queue *queue = single ? queue_create(config, QUEUE_ALLOCATE_FIRST) : NULL;
    if (!queue) {
        platform_free(single);
        return -ENOMEM;
    }
    *single = (struct single){
        .pool = {single_execute, design},
        .queue = queue,
        .config = *config,
        .lock.role = LOCK_OF_POOL,
        .threads.stack = config->stack,
    };
    *created = &single->pool;
    return 0;
}

/* single_destroy queues this empty task to end the worker's wait. An interrupt would also end the
 * wait, but could hit a running task. */
static void wake_up(void *unused)
{
    (void)unused;
}

static void release_stranded(void *config, pool_task_fn task, void *arg)
{
    if (task != wake_up)
        pool_release(config, (struct pool_task){task, arg});
}

static void single_destroy(struct pool *pool)
{
    struct single *single = (struct single *)pool;
    atomic_store(&single->closing, true);
    lock_acquire(&single->lock);
    /* If this offer fails for lack of memory, the worker still leaves at its timeout. */
    if (single->started && queue_is_empty(single->queue))
        queue_offer(single->queue, (struct pool_task){wake_up, NULL});
    lock_release(&single->lock);

    thread_group_join(&single->threads);
    queue_drain(single->queue, release_stranded, &single->config);
    queue_destroy(single->queue);
    platform_free(single);
}

static const char *single_problem(const struct pool_config *config)
{
    if (config->queue == POOL_QUEUE_HANDOFF)
        return "single needs a queue that stores tasks; use queue=linked, array or lifo";
    return NULL;
}

static int single_workers(struct pool *pool)
{
    (void)pool;
    return 1;
}

const struct pool_design pool_single = {
    .name = "single",
    .summary = "The minimal model: one lock, one queue and one worker that leaves when idle",
    .keys = (const char *const[]){"keepalive", "stack", "queue", "capacity", "restart", NULL},
    .defaults = "keepalive=1s",
    .abilities = POOL_THREADS | POOL_BOUNDED,
    .create = single_create,
    .destroy = single_destroy,
    .problem = single_problem,
    .workers = single_workers,
};
