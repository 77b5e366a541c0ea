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

static void release_calls(struct executor *executor, const struct executor_call *calls, int count)
{
    for (int i = 0; i < count; i++)
        pool_release(&executor->config,
                     (struct pool_task){FUTURE_AS_TASK(calls[i].function), calls[i].arg});
}

/* Returns 0 or a negative errno. The pool's reference is spent either way. */
static int execute_or_drop(struct executor *executor, struct future *future)
{
    int status = pool_execute(&executor->pool, future_run, future);
    if (status >= 0)
        return 0;
    future_drop(future);
    return status;
}

static void cancel_all(struct future **futures, int count)
{
    for (int i = 0; i < count; i++)
        future_cancel(futures[i], true);
}

static int64_t time_until(int64_t deadline)
{
    return deadline == FOREVER ? FOREVER : deadline - platform_now();
}

/* A cancelled call may leave the pool after the caller has returned, so each future in the pool
 * holds a reference to its batch. The batch holds one to each of its futures. */
struct batch {
    atomic_int references;
    /* invokeAll only: the pool gave up a call. Set before the cancels that wake the caller. */
    atomic_bool lost_call;
    /* invokeAll only: how many calls execute has returned for, so that the caller cannot be running
     * them. Sequentially consistent: the caller raises it and then reads lost_call, while
     * batch_notify does the reverse. */
    atomic_int executed;
    struct queue *finished; /* invokeAny only. Has room for every future. */
    int size; /* The caller writes size and futures; in invokeAll, before any call is executed. */
    struct future *futures[];
};

static struct batch *batch_create(int count)
{
    struct batch *batch = platform_alloc(sizeof *batch + count * sizeof(struct future *));
    if (batch)
        *batch = (struct batch){.references = 1};
    return batch;
}

static void batch_unref(struct batch *batch)
{
    /* Release and acquire, paired with each other: every use comes before the free. */
    if (!batch || atomic_fetch_sub_explicit(&batch->references, 1, memory_order_acq_rel) != 1)
        return;
    for (int i = 0; i < batch->size; i++)
        future_unref(batch->futures[i]);
    if (batch->finished)
        queue_destroy(batch->finished);
    platform_free(batch);
}

/* After a lost call, cancel only the calls already executed. The caller cancels the rest, because
 * it may be running one under caller-runs and must not be interrupted. */
static void batch_notify(void *watcher, struct future *future)
{
    struct batch *batch = watcher;
    if (batch->finished)
        queue_offer(batch->finished, (struct pool_task){future_run, future});
    else if (future_is_given_up(future) && !atomic_exchange(&batch->lost_call, true))
        cancel_all(batch->futures, atomic_load(&batch->executed));
    batch_unref(batch);
}

/* NULL if memory is short. */
static struct future *batch_add(struct batch *batch, struct executor *executor,
                                struct executor_call call)
{
    struct future *future = future_create(executor, call.function, call.arg);
    if (!future)
        return NULL;
    future->notify = batch_notify;
    future->watcher = batch;
    future->escapes_purge = batch->finished != NULL;
    /* Relaxed: the caller holds a reference. */
    atomic_fetch_add_explicit(&batch->references, 1, memory_order_relaxed);
    return batch->futures[batch->size++] = future;
}

/* invokeAll */

static int await_all(struct batch *batch, int64_t deadline)
{
    int status = 0;
    for (int i = 0; i < batch->size && status == 0; i++) {
        struct future *future = batch->futures[i];
        if (!future_is_done(future))
            status = wait_status(future->ops->await(future, time_until(deadline)));
        /* Check the future too: it is marked as given up a moment before lost_call is set. */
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
    struct batch *batch = batch_create(count);
    int created = 0, executed = 0;
    while (batch && created < count && batch_add(batch, executor, calls[created]))
        created++;
    int status = created == count ? 0 : -ENOMEM;
    int64_t deadline = parker_deadline(timeout_ns);
    while (status == 0 && executed < count) {
        status = execute_or_drop(executor, batch->futures[executed++]);
        atomic_store(&batch->executed, executed);
        if (status == 0 && atomic_load(&batch->lost_call))
            status = -ECANCELED;
        if (status == 0 && parker_has_passed(deadline))
            status = -ETIMEDOUT;
    }
    if (status == 0)
        status = await_all(batch, deadline);

    if (status != 0 && batch)
        cancel_all(batch->futures, created);
    for (int i = executed; i < created; i++)
        future_drop(batch->futures[i]);
    release_calls(executor, calls + created, count - created);
    for (int i = 0; i < count; i++)
        futures[i] = status == 0 || status == -ETIMEDOUT ? future_ref(batch->futures[i]) : NULL;
    batch_unref(batch);
    return status;
}

int executor_invoke_all(struct executor *executor, const struct executor_call *calls, int count,
                        struct future **futures)
{
    return executor_invoke_all_within(executor, calls, count, FOREVER, futures);
}

/* invokeAny */

/* A future that was given up, or that a hook or a handler cancelled, counts as failed. */
static int examine(struct future *future, void **value)
{
    int status = future_get(future, value);
    if (status == -ECANCELED)
        return failure_status((struct executor_failure){EXECUTOR_EXCEPTION, ECANCELED});
    return status;
}

static int race_run(struct batch *batch, struct executor *executor,
                    const struct executor_call *calls, int count, int64_t deadline, void **value)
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
            struct future *future = batch_add(batch, executor, calls[batch->size]);
            status = future ? execute_or_drop(executor, future) : -ENOMEM;
        }
        if (status == 0)
            status = examine(finished.arg, value);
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
    struct batch *batch = batch_create(count);
    if (batch)
        batch->finished = queue_array_create(count, false);
    if (!batch || !batch->finished) {
        batch_unref(batch);
        release_calls(executor, calls, count);
        return -ENOMEM;
    }
    int status = race_run(batch, executor, calls, count, parker_deadline(timeout_ns), value);
    cancel_all(batch->futures, batch->size);
    release_calls(executor, calls + batch->size, count - batch->size);
    batch_unref(batch);
    return status;
}

int executor_invoke_any(struct executor *executor, const struct executor_call *calls, int count,
                        void **value)
{
    return executor_invoke_any_within(executor, calls, count, FOREVER, value);
}
