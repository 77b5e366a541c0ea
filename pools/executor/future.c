/* Submitting, and the part of a future that does not depend on the design. */
#include "pools/executor/executor_base.h"
#include "pools/executor/future_base.h"

#include <errno.h>
#include <string.h>

/* References */

struct future *future_ref(struct future *future)
{
    /* Relaxed: the caller already holds a reference. */
    atomic_fetch_add_explicit(&future->references, 1, memory_order_relaxed);
    return future;
}

static void give_up(struct future *future, int references)
{
    /* Release and acquire, paired with each other: every use comes before the free. */
    if (atomic_fetch_sub_explicit(&future->references, references, memory_order_acq_rel) !=
        references)
        return;
    if (future->ops->destroy)
        future->ops->destroy(future);
    platform_free(future);
}

void future_unref(struct future *future)
{
    if (future)
        give_up(future, 1);
}

/* The future as a task */

struct future_outcome future_compute(struct future *future)
{
    struct future_outcome outcome = {.value = future->fixed_value};
    struct executor_failure *outer = failure_redirect(&outcome.failure);
    if (future->gives_value)
        outcome.value = ((future_fn)(void (*)(void))future->task.fn)(future->task.arg);
    else
        future->task.fn(future->task.arg);
    failure_redirect(outer);
    return outcome;
}

static void release_task(struct future *future)
{
    if (future->release)
        future->release(future->context, future->task.fn, future->task.arg);
}

static void leave_pool(struct future *future)
{
    if (future->notify)
        future->notify(future->watcher, future);
    future_unref(future);
}

void future_run(void *queued)
{
    struct future *future = queued;
    if (!future->ops->run(future))
        release_task(future);
    leave_pool(future);
}

void future_drop(struct future *future)
{
    release_task(future);
    /* Set this after the release, since a waiter that returns may free the task's argument. */
    atomic_store(&future->dropped, true);
    future->ops->wake_waiters(future);
    leave_pool(future);
}

struct future *future_of(pool_task_fn task, void *arg)
{
    return task == future_run ? arg : NULL;
}

void *future_arg(struct future *future)
{
    return future->task.arg;
}

/* Submitting */

static struct future *create_for_task(struct executor *executor, struct pool_task task, void *value)
{
    const struct future_ops *ops = executor->ops->future;
    struct future *future = platform_alloc(ops->size);
    if (!future)
        return NULL;
    memset(future, 0, ops->size);
    *future = (struct future){
        .ops = ops,
        .references = 2,
        .task = task,
        .fixed_value = value,
        .release = executor->config.release,
        .context = executor->config.context,
    };
    return future;
}

struct future *future_create(struct executor *executor, future_fn function, void *arg)
{
    struct pool_task task = {FUTURE_AS_TASK(function), arg};
    struct future *future = create_for_task(executor, task, NULL);
    if (future)
        future->gives_value = true;
    return future;
}

static int execute_created(struct executor *executor, struct future *created,
                           struct future **future)
{
    if (!created)
        return -ENOMEM;
    int status = pool_execute(&executor->pool, future_run, created);
    if (status < 0)
        give_up(created, 2);
    else
        *future = created;
    return status;
}

int executor_submit(struct executor *executor, future_fn function, void *arg,
                    struct future **future)
{
    *future = NULL;
    if (!function)
        return -EINVAL;
    return execute_created(executor, future_create(executor, function, arg), future);
}

int executor_submit_with_value(struct executor *executor, pool_task_fn task, void *arg, void *value,
                               struct future **future)
{
    *future = NULL;
    if (!task)
        return -EINVAL;
    struct future *created = create_for_task(executor, (struct pool_task){task, arg}, value);
    return execute_created(executor, created, future);
}

int executor_submit_task(struct executor *executor, pool_task_fn task, void *arg,
                         struct future **future)
{
    return executor_submit_with_value(executor, task, arg, NULL, future);
}

/* Taking futures out of the queue */

bool executor_remove_future(struct executor *executor, struct future *future)
{
    return executor_remove(executor, future_run, future);
}

static bool collect_if_cancelled(void *list_end, struct pool_task task)
{
    struct future ***end = list_end;
    struct future *future = future_of(task.fn, task.arg);
    if (!future || future->escapes_purge || !future_is_cancelled(future))
        return false;
    **end = future;
    *end = &future->next_purged;
    return true;
}

/* Collects first, so that the release callback runs with the queue unlocked. */
int executor_purge(struct executor *executor)
{
    if (!executor->queue->ops->remove_if)
        return 0;
    struct future *first = NULL, **end = &first;
    int purged = queue_remove_if(executor->queue, collect_if_cancelled, (void *)&end);
    for (struct future *future = first, *next; future; future = next) {
        next = future->next_purged;
        future_drop(future);
    }
    executor_note_removal(executor, purged);
    return purged;
}

/* The outcome */

int future_get_within(struct future *future, int64_t timeout_ns, void **value)
{
    enum wait_result result = future->ops->await(future, timeout_ns);
    if (result != WAIT_DONE)
        return wait_status(result);
    if (future_is_cancelled(future) || future_is_dropped(future))
        return -ECANCELED;
    int status = failure_status(future->outcome.failure);
    if (status == 0 && value)
        *value = future->outcome.value;
    return status;
}

int future_get(struct future *future, void **value)
{
    return future_get_within(future, FOREVER, value);
}

bool future_cancel(struct future *future, bool interrupt)
{
    return future->ops->cancel(future, interrupt);
}

bool future_is_done(struct future *future)
{
    return future->ops->is_done(future) || future_is_dropped(future);
}

bool future_is_cancelled(struct future *future)
{
    return future->ops->is_cancelled(future);
}
