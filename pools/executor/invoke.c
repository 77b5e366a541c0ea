/* invokeAll and invokeAny, which both JDKs build on submit in the same way. */
#include "pools/invoke.h"

#include "pools/executor/executor_base.h"
#include "pools/executor/future_base.h"

#include <errno.h>

static bool are_valid(const struct executor_call *calls, int count)
{
    if (count < 0 || count > EXECUTOR_MAX_CALLS)
        return false;
    for (int i = 0; i < count; i++)
        if (!calls[i].function)
            return false;
    return true;
}

static struct pool_task task_of(struct executor_call call)
{
    return (struct pool_task){FUTURE_AS_TASK(call.function), call.arg};
}

static void release_calls(struct executor *executor, const struct executor_call *calls, int count)
{
    for (int i = 0; i < count; i++)
        pool_release(&executor->config, task_of(calls[i]));
}

/* Submits the future, or drops it if the pool refuses it. Returns 0 or a negative errno. Either
 * way, the caller no longer holds the reference that is meant for the pool. */
static int execute_or_drop(struct executor *executor, struct future *future)
{
    int status = pool_execute(&executor->pool, future_run, future);
    if (status >= 0)
        return 0;
    future_drop(future);
    return status;
}

static int64_t time_until(int64_t deadline)
{
    return deadline == FOREVER ? FOREVER : deadline - platform_now();
}

/* invokeAll */

/* Waits for every call. The JDK designs wait in order. steal starts with the last call, which
 * usually ends last. Its waiter spins, and would otherwise poll each future while a worker writes
 * it. */
static int await_all(struct batch *batch, int64_t deadline)
{
    int status = 0;
    for (int i = 0; i < batch->size && status == 0; i++) {
        struct future *future =
            batch_future(batch, batch->executor_ops->help_future ? batch->size - 1 - i : i);
        if (!future_is_done(future))
            status = wait_status(future_await(future, time_until(deadline)));
        /* Check the future as well as lost_call, because the future is marked a moment earlier. */
        if (status == 0 && (future_is_given_up(future) || atomic_load(&batch->lost_call)))
            status = -ECANCELED;
    }
    return status;
}

int executor_invoke_all_within(struct executor *executor, const struct executor_call *calls,
                               int count, int64_t timeout_ns, struct future **futures)
{
    if (!are_valid(calls, count))
        return -EINVAL;
    if (count == 0)
        return 0;
    struct batch *batch = batch_create(executor, count);
    for (int i = 0; batch && i < count; i++)
        batch_add(batch, task_of(calls[i]));
    int status = batch ? 0 : -ENOMEM, executed = 0;
    int64_t deadline = parker_deadline(timeout_ns);
    while (status == 0 && executed < count) {
        struct task_series rest = {future_run, (char *)batch_future(batch, executed),
                                   batch->ops->size, count - executed};
        int queued = executor->ops->queue_series && deadline == FOREVER
                         ? executor->ops->queue_series(executor, rest)
                         : 0;
        executed += queued;
        if (queued == 0)
            status = execute_or_drop(executor, batch_future(batch, executed++));
        atomic_store(&batch->executed, executed);
        if (status == 0 && atomic_load(&batch->lost_call))
            status = -ECANCELED;
        if (status == 0 && parker_has_passed(deadline))
            status = -ETIMEDOUT;
    }
    if (status == 0)
        status = await_all(batch, deadline);

    bool gives_futures = status == 0 || status == -ETIMEDOUT;
    for (int i = 0; i < count; i++)
        futures[i] = gives_futures ? batch_future(batch, i) : NULL;
    if (!batch) {
        release_calls(executor, calls, count);
        return status;
    }
    if (status != 0)
        batch_cancel(batch, count);
    for (int i = executed; i < count; i++)
        future_drop(batch_future(batch, i));
    /* The caller holds one reference, and needs one for each future. Relaxed: the reference that it
     * holds keeps the batch alive. */
    if (gives_futures)
        atomic_fetch_add_explicit(&batch->references, count - 1, memory_order_relaxed);
    else
        batch_unref(batch, 1);
    return status;
}

int executor_invoke_all(struct executor *executor, const struct executor_call *calls, int count,
                        struct future **futures)
{
    return executor_invoke_all_within(executor, calls, count, FOREVER, futures);
}

/* invokeAny */

/* Returns the status of a finished call. A future that was given up, or that a hook or a handler
 * cancelled, counts as a failed task. */
static int status_of_call(struct future *future, void **value)
{
    int status = future_get(future, value);
    if (status == -ECANCELED)
        return failure_status((struct executor_failure){EXECUTOR_EXCEPTION, ECANCELED});
    return status;
}

static int run_until_first_value(struct batch *batch, struct executor *executor,
                                 const struct executor_call *calls, int count, int64_t deadline,
                                 void **value)
{
    bool any_given_up = false;
    for (int examined = 0; examined < count; examined++) {
        struct pool_task finished;
        int status = 0;
        while (status == 0 && !queue_poll(batch->finished, &finished)) {
            if (batch->size == count) {
                status = wait_status(queue_take(batch->finished, &finished, time_until(deadline)));
                break;
            }
            status = execute_or_drop(executor, batch_add(batch, task_of(calls[batch->size])));
        }
        if (status == 0)
            status = status_of_call(finished.arg, value);
        if (status != EXECUTOR_TASK_FAILED)
            return status;
        any_given_up |= future_is_given_up(finished.arg);
    }
    return any_given_up ? -ECANCELED : EXECUTOR_TASK_FAILED;
}

int executor_invoke_any_within(struct executor *executor, const struct executor_call *calls,
                               int count, int64_t timeout_ns, void **value)
{
    if (count == 0 || !are_valid(calls, count))
        return -EINVAL;
    struct batch *batch = batch_create(executor, count);
    if (!batch) {
        release_calls(executor, calls, count);
        return -ENOMEM;
    }
    batch->finished = queue_array_create(count, false);
    int status = batch->finished ? run_until_first_value(batch, executor, calls, count,
                                                         parker_deadline(timeout_ns), value)
                                 : -ENOMEM;
    batch_cancel(batch, batch->size);
    release_calls(executor, calls + batch->size, count - batch->size);
    batch_unref(batch, 1 + count - batch->size);
    return status;
}

int executor_invoke_any(struct executor *executor, const struct executor_call *calls, int count,
                        void **value)
{
    return executor_invoke_any_within(executor, calls, count, FOREVER, value);
}
