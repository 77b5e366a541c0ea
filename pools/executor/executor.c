/* The code that jdk6, jdk8 and steal share: creation, the worker set, the help list, the run state
 * and the counters. */
#include "pools/executor/admission.h"
#include "pools/future.h"

#include <errno.h>

const char *const executor_keys[] = {
    "core",     "max",  "keepalive", "core-timeout", "prestart", "stack", "queue",
    "capacity", "fair", "reject",    "grow",         "max-wait", "codel", NULL};

/* The pool's `execute` under grow=threads-first. It is a separate function, so that other pools do
 * not test the option for each task. */
static int execute_threads_first(struct pool *pool, pool_task_fn fn, void *arg)
{
    struct executor *executor = (struct executor *)pool;
    struct pool_task task = {fn, arg};
    return fn ? admission_conclude(executor, task, admission_try(executor, task)) : -EINVAL;
}

/* Drops a task that has waited too long. The user's release callback may report a failure, which is
 * ignored because there is no running task to attribute it to. */
static void shed_task(void *executor, pool_task_fn task, void *arg)
{
    struct executor_failure *outer = failure_redirect(NULL);
    executor_drop(executor, task, arg);
    failure_redirect(outer);
    /* A shutdown may be waiting for this task to leave the queue. */
    executor_note_removal(executor, 1);
}

int executor_create(const struct executor_ops *ops, const struct pool_design *design,
                    const struct pool_config *config, struct pool **created)
{
    struct executor *executor = platform_alloc_lines(ops->size);
    if (!executor)
        return -ENOMEM;
    struct executor_hooks hooks = config->hooks ? *config->hooks : (struct executor_hooks){0};
    /* A hand-off queue accepts a task only for an idle worker, so it is threads-first already. */
    bool threads_first = config->grow == POOL_THREADS_FIRST && config->queue != POOL_QUEUE_HANDOFF;
    *executor = (struct executor){
        .pool = {threads_first ? execute_threads_first : ops->execute, design},
        .ops = ops,
        .config = *config,
        .hooks = hooks,
        .threads_first = threads_first,
        .wraps_tasks = hooks.before || hooks.after || threads_first,
        .core = config->core,
        .max = config->max,
        .keepalive_ns = config->keepalive_ns,
        .core_timeout = config->core_timeout,
        .policy = (int)config->reject,
        .handler = hooks.handler,
        .main_lock.lock.role = LOCK_OF_POOL,
        .factory = hooks.factory,
    };
    executor->queue = ops->init(executor);
    if (executor->queue && (config->max_wait_ns || config->codel_ns))
        executor->queue = queue_shedding_create(executor->queue, config, shed_task, executor);
    if (!executor->queue) {
        platform_free(executor);
        return -ENOMEM;
    }

    for (int i = 0; config->prestart && i < config->core; i++) {
        if (!ops->prestart(executor)) {
            executor_destroy(&executor->pool);
            return -ENOMEM;
        }
    }
    *created = &executor->pool;
    return 0;
}

void help_list_add(struct help_list *list, struct help_request *request)
{
    lock_acquire(&list->lock);
    request->next = NULL;
    *(list->first ? &list->last->next : &list->first) = request;
    list->last = request;
    atomic_store(&list->waiting, true);
    lock_release(&list->lock);
}

/* Removes and returns the oldest request, or NULL. */
static struct help_request *help_list_take(struct help_list *list)
{
    lock_acquire(&list->lock);
    struct help_request *request = list->first;
    if (request)
        list->first = request->next;
    atomic_store(&list->waiting, list->first != NULL);
    lock_release(&list->lock);
    return request;
}

void executor_drop(struct executor *executor, pool_task_fn task, void *arg)
{
    struct future *future = future_of(task, arg);
    if (future)
        future_drop(future);
    else
        pool_release(&executor->config, (struct pool_task){task, arg});
}

static void release_task(void *executor, pool_task_fn task, void *arg)
{
    executor_drop(executor, task, arg);
}

/* Joins the threads instead of waiting for termination. Threads still touch the pool after it has
 * terminated. A pool also never terminates if tasks are queued and no thread can start. */
void executor_destroy(struct pool *pool)
{
    struct executor *executor = (struct executor *)pool;
    executor_shutdown(executor);
    thread_group_join(&executor->threads);
    for (struct help_request *request; (request = help_list_take(&executor->help));)
        request->serve(request, false);
    queue_drain(executor->queue, release_task, executor);
    queue_destroy(executor->queue);
    platform_free(executor);
}

int executor_workers(struct pool *pool)
{
    return executor_max((struct executor *)pool);
}

void executor_call_worker(struct executor *executor)
{
    const struct executor_ops *ops = executor->ops;
    struct pool_task help = {executor_serve_help, executor};
    reentrant_acquire(&executor->main_lock);
    struct worker *worker = executor->workers;
    while (worker && (&worker->thread.parker == parker_self() || !ops->interrupt_if_idle(worker)))
        worker = worker->next;
    reentrant_release(&executor->main_lock);
    if (worker)
        return;
    /* No worker is idle. Start one only if the pool would also start one for an ordinary task: up
     * to max under threads-first, and otherwise up to core. */
    int core = atomic_load(&executor->core);
    int wanted = executor->threads_first ? atomic_load(&executor->max) : core;
    ops->grow(executor, wanted > 1 ? wanted : 1, help);
}

void executor_serve_help(void *argument)
{
    struct executor *executor = argument;
    struct help_request *request = help_list_take(&executor->help);
    if (!request)
        return;
    /* Count the request as an outstanding task. Otherwise this worker would seem idle, and a new
     * task would be queued instead of getting a worker. */
    if (executor->threads_first) {
        atomic_fetch_add(&executor->outstanding, 1);
        admission_start_workers(executor);
    }
    request->serve(request, true);
    admission_note_ended(executor, 1);
}

void executor_enter_set(struct executor *executor, struct worker *worker)
{
    worker->previous = executor->newest_worker;
    *(worker->previous ? &worker->previous->next : &executor->workers) = worker;
    executor->newest_worker = worker;
    executor->set_size++;
}

void executor_leave_set(struct executor *executor, struct worker *worker)
{
    executor->retired_completed += atomic_load_explicit(&worker->completed, memory_order_relaxed);
    *(worker->previous ? &worker->previous->next : &executor->workers) = worker->next;
    *(worker->next ? &worker->next->previous : &executor->newest_worker) = worker->previous;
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

struct executor_counters executor_count_workers(struct executor *executor)
{
    struct executor_counters counters = {.completed = executor->retired_completed};
    for (struct worker *worker = executor->workers; worker; worker = worker->next) {
        counters.active += executor->ops->is_active(worker);
        counters.completed += atomic_load_explicit(&worker->completed, memory_order_relaxed);
    }
    return counters;
}

struct executor *executor_of(struct pool *pool)
{
    return pool->design->destroy == executor_destroy ? (struct executor *)pool : NULL;
}

struct pool *executor_pool(struct executor *executor)
{
    return &executor->pool;
}

bool executor_prestart(struct executor *executor)
{
    return executor->ops->prestart(executor);
}

int executor_prestart_all(struct executor *executor)
{
    int started = 0;
    while (executor_prestart(executor))
        started++;
    return started;
}

void executor_note_removal(struct executor *executor, int removed)
{
    admission_note_ended(executor, removed);
    notifier_notify(&executor->queue->room);
    if (executor->ops->tasks_removed)
        executor->ops->tasks_removed(executor);
}

bool executor_remove(struct executor *executor, pool_task_fn task, void *arg)
{
    bool removed = executor->queue->ops->remove &&
                   queue_remove(executor->queue, (struct pool_task){task, arg});
    if (removed)
        executor_drop(executor, task, arg);
    executor_note_removal(executor, removed);
    return removed;
}

void executor_shutdown(struct executor *executor)
{
    executor->ops->shutdown(executor);
    notifier_notify(&executor->queue->room);
}

int executor_shutdown_now(struct executor *executor,
                          void (*drained)(void *context, pool_task_fn task, void *arg),
                          void *context)
{
    int count = drained ? executor->ops->shutdown_now(executor, drained, context)
                        : executor->ops->shutdown_now(executor, release_task, executor);
    notifier_notify(&executor->queue->room);
    return count;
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

enum executor_state executor_run_state(struct executor *executor)
{
    return executor->ops->run_state(executor);
}

const char *executor_state_name(enum executor_state state)
{
    static const char *const names[] = {"RUNNING", "SHUTDOWN", "STOP", "TIDYING", "TERMINATED"};
    return (unsigned)state <= EXECUTOR_TERMINATED ? names[state] : NULL;
}

bool executor_is_shutdown(struct executor *executor)
{
    return executor_run_state(executor) != EXECUTOR_RUNNING;
}

bool executor_is_terminating(struct executor *executor)
{
    enum executor_state state = executor_run_state(executor);
    return state != EXECUTOR_RUNNING && state != EXECUTOR_TERMINATED;
}

bool executor_is_terminated(struct executor *executor)
{
    return executor_run_state(executor) == EXECUTOR_TERMINATED;
}

int executor_queue_size(struct executor *executor)
{
    return queue_size(executor->queue);
}

int executor_queue_room(struct executor *executor)
{
    return queue_remaining_capacity(executor->queue);
}

int executor_pool_size(struct executor *executor)
{
    return executor->ops->pool_size(executor);
}

struct executor_counters executor_read_counters(struct executor *executor)
{
    reentrant_acquire(&executor->main_lock);
    struct executor_counters counters = executor_count_workers(executor);
    counters.pool_size = executor_pool_size(executor);
    counters.largest_pool_size = executor->largest;
    counters.queued = queue_size(executor->queue);
    reentrant_release(&executor->main_lock);
    counters.tasks = counters.completed + counters.active + counters.queued;
    return counters;
}
