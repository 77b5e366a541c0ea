/* Submitting, and the part of a future that does not depend on the design. */
#include "pools/executor/executor_base.h"
#include "pools/executor/future_base.h"

#include <errno.h>
#include <string.h>

/* Batches and references */

struct batch *batch_create(struct executor *executor, int room)
{
    const struct future_ops *ops = executor->ops->future;
    struct batch *batch = platform_alloc(sizeof *batch + (size_t)room * ops->size);
    if (!batch)
        return NULL;
    *batch = (struct batch){
        .ops = ops,
        .executor_ops = executor->ops,
        .pool = &executor->pool,
        .release = executor->config.release,
        .context = executor->config.context,
        .spin_ns = (int)executor->config.spin_ns,
        .references = 1 + room,
    };
    return batch;
}

struct future *batch_add(struct batch *batch, struct pool_task task)
{
    struct future *future = batch_future(batch, batch->size++);
    memset(future, 0, batch->ops->size);
    future->batch = batch;
    future->task = task;
    future->gives_value = true;
    return future;
}

void batch_unref(struct batch *batch, int references)
{
    /* Acquire and release, so that every thread's use of the batch happens before the free. */
    if (atomic_fetch_sub_explicit(&batch->references, references, memory_order_acq_rel) !=
        references)
        return;
    for (int i = 0; batch->ops->destroy && i < batch->size; i++)
        batch->ops->destroy(batch_future(batch, i));
    if (batch->finished)
        queue_destroy(batch->finished);
    platform_free(batch);
}

void batch_cancel(struct batch *batch, int count)
{
    for (int i = 0; i < count; i++)
        future_cancel(batch_future(batch, i), true);
}

struct future *future_ref(struct future *future)
{
    /* Relaxed: the caller already holds a reference. */
    atomic_fetch_add_explicit(&future->batch->references, 1, memory_order_relaxed);
    return future;
}

void future_unref(struct future *future)
{
    if (future)
        batch_unref(future->batch, 1);
}

/* The future as a task */

struct future_outcome future_compute(struct future *future)
{
    struct future_outcome outcome = {.value = future->outcome.value};
    struct executor_failure *outer = failure_redirect(&outcome.failure);
    struct future *enclosing = parker_thread_record.future;
    parker_thread_record.future = future;
    if (future->gives_value)
        outcome.value = ((future_fn)(void (*)(void))future->task.fn)(future->task.arg);
    else
        future->task.fn(future->task.arg);
    parker_thread_record.future = enclosing;
    failure_redirect(outer);
    return outcome;
}

static void release_task(struct future *future)
{
    if (future->batch->release)
        future->batch->release(future->batch->context, future->task.fn, future->task.arg);
}

static void note_finished(struct future *future)
{
    if (future->batch->finished)
        queue_offer(future->batch->finished, (struct pool_task){future_run, future});
}

bool future_take(struct future *future)
{
    return !future->batch->executor_ops->help_future ||
           atomic_exchange(&future->claim, FUTURE_TAKEN) != FUTURE_TAKEN;
}

void future_run_taken(struct future *future)
{
    if (!future->batch->ops->run(future))
        release_task(future);
    note_finished(future);
}

void future_run(void *queued)
{
    if (future_take(queued))
        future_run_taken(queued);
    future_unref(queued);
}

void future_drop_taken(struct future *future)
{
    release_task(future);
    /* Set `dropped` only after the release callback has run. A waiter that sees the flag returns,
     * and may then free the task's argument. */
    atomic_store(&future->dropped, true);
    struct batch *batch = future->batch;
    batch->ops->wake_waiters(future);
    note_finished(future);
    /* If the pool gives up one call of an invokeAll, the other calls are cancelled. Cancel only
     * those whose execute has returned: the submitting thread may be running a later call under
     * caller-runs, and must not be interrupted. */
    if (!batch->finished && future_is_given_up(future) && !atomic_exchange(&batch->lost_call, true))
        batch_cancel(batch, atomic_load(&batch->executed));
}

void future_drop(struct future *future)
{
    if (future_take(future))
        future_drop_taken(future);
    future_unref(future);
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

static int submit(struct executor *executor, struct pool_task task, bool gives_value, void *value,
                  struct future **future)
{
    *future = NULL;
    if (!task.fn)
        return -EINVAL;
    struct batch *batch = batch_create(executor, 1);
    if (!batch)
        return -ENOMEM;
    struct future *created = batch_add(batch, task);
    created->gives_value = gives_value;
    created->outcome.value = value;
    int status = pool_execute(&executor->pool, future_run, created);
    if (status < 0)
        batch_unref(batch, 2);
    else
        *future = created;
    return status;
}

int executor_submit(struct executor *executor, future_fn function, void *arg,
                    struct future **future)
{
    return submit(executor, (struct pool_task){FUTURE_AS_TASK(function), arg}, true, NULL, future);
}

int executor_submit_with_value(struct executor *executor, pool_task_fn task, void *arg, void *value,
                               struct future **future)
{
    return submit(executor, (struct pool_task){task, arg}, false, value, future);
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
    /* Skip the futures of invokeAny. Java queues those inside a wrapper that is never cancelled, so
     * its purge does not remove them either. */
    if (!future || future->batch->finished || !future_is_cancelled(future))
        return false;
    future->next_purged = NULL;
    **end = future;
    *end = &future->next_purged;
    return true;
}

/* Collects the cancelled futures before it drops them, so that the release callback runs with the
 * queue unlocked. */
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

/* A waiter with a timeout runs no task, because the task could outlast the timeout. */
enum wait_result future_await(struct future *future, int64_t timeout_ns)
{
    const struct executor_ops *ops = future->batch->executor_ops;
    if (ops->help_future && !future_is_done(future) &&
        !(timeout_ns == FOREVER && ops->help_future(future))) {
        int64_t deadline = parker_deadline(timeout_ns);
        ops->spin_for_future(future, timeout_ns);
        timeout_ns = deadline == FOREVER ? FOREVER : deadline - platform_now();
    }
    return future->batch->ops->await(future, timeout_ns);
}

int future_get_within(struct future *future, int64_t timeout_ns, void **value)
{
    enum wait_result result = future_await(future, timeout_ns);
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
    return future->batch->ops->cancel(future, interrupt);
}

bool future_is_done(struct future *future)
{
    return future->batch->ops->is_done(future) || future_is_dropped(future);
}

bool future_is_cancelled(struct future *future)
{
    return future->batch->ops->is_cancelled(future);
}
