/* invokeAll and invokeAny, which both JDKs build on submit in the same way. */
#include "pools/invoke.h"

#include "pools/executor_base.h"
#include "pools/future_base.h"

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

/* invokeAll */

static int create_all(struct executor *executor, const struct executor_call *calls, int count,
                      struct future **futures)
{
    int created = 0;
    while (created < count && (futures[created] = future_create(executor, calls[created].function,
                                                                calls[created].arg)))
        created++;
    return created;
}

static int await_all(struct future **futures, int count, int64_t deadline)
{
    /* A call that has been discarded already must not wait its turn behind one that runs long. */
    for (int i = 0; i < count; i++)
        if (future_is_given_up(futures[i]))
            return -ECANCELED;
    int status = 0;
    for (int i = 0; i < count && status == 0; i++) {
        if (!future_is_done(futures[i]))
            status = wait_status(futures[i]->ops->await(futures[i], time_until(deadline)));
        if (status == 0 && future_is_given_up(futures[i]))
            status = -ECANCELED;
    }
    return status;
}

int executor_invoke_all_within(struct executor *executor, const struct executor_call *calls,
                               int count, int64_t timeout_ns, struct future **futures)
{
    if (!are_valid(calls, count))
        return -EINVAL;
    int created = create_all(executor, calls, count, futures), executed = 0;
    int status = created == count ? 0 : -ENOMEM;
    int64_t deadline = parker_deadline(timeout_ns);
    while (status == 0 && executed < count) {
        status = execute_or_drop(executor, futures[executed++]);
        if (status == 0 && parker_has_passed(deadline))
            status = -ETIMEDOUT;
    }
    if (status == 0)
        status = await_all(futures, count, deadline);
    if (status == 0)
        return 0;

    cancel_all(futures, created);
    for (int i = executed; i < created; i++)
        future_drop(futures[i]);
    release_calls(executor, calls + created, count - created);
    for (int i = 0; i < count && status != -ETIMEDOUT; i++) {
        future_unref(i < created ? futures[i] : NULL);
        futures[i] = NULL;
    }
    return status;
}

int executor_invoke_all(struct executor *executor, const struct executor_call *calls, int count,
                        struct future **futures)
{
    return executor_invoke_all_within(executor, calls, count, FOREVER, futures);
}

/* invokeAny */

/* The losers finish after the caller has left, so each future in the pool holds a reference. */
struct race {
    atomic_int references;
    struct queue *finished; /* Has room for every future, and holds no reference to them. */
    int submitted;          /* Only the caller touches this and the futures. */
    struct future *futures[];
};

static struct race *race_create(int count)
{
    struct race *race = platform_alloc(sizeof *race + count * sizeof(struct future *));
    struct queue *finished = race ? queue_array_create(count, false) : NULL;
    if (!finished) {
        platform_free(race);
        return NULL;
    }
    *race = (struct race){.references = 1, .finished = finished};
    return race;
}

static void race_unref(struct race *race)
{
    /* Release and acquire, paired with each other: every use comes before the free. */
    if (atomic_fetch_sub_explicit(&race->references, 1, memory_order_acq_rel) != 1)
        return;
    queue_destroy(race->finished);
    platform_free(race);
}

static void race_notify(void *watcher, struct future *future)
{
    struct race *race = watcher;
    queue_offer(race->finished, (struct pool_task){future_run, future});
    race_unref(race);
}

static int race_submit(struct race *race, struct executor *executor, struct executor_call call)
{
    struct future *future = future_create(executor, call.function, call.arg);
    if (!future)
        return -ENOMEM;
    future->notify = race_notify;
    future->watcher = race;
    /* Relaxed: the caller holds a reference. */
    atomic_fetch_add_explicit(&race->references, 1, memory_order_relaxed);
    race->futures[race->submitted++] = future;
    return execute_or_drop(executor, future);
}

/* A future that was given up, or that a hook or a handler cancelled, counts as failed. */
static int examine(struct future *future, void **value)
{
    int status = future_get(future, value);
    if (status == -ECANCELED)
        return failure_status((struct executor_failure){EXECUTOR_EXCEPTION, ECANCELED});
    return status;
}

static int race_run(struct race *race, struct executor *executor, const struct executor_call *calls,
                    int count, int64_t deadline, void **value)
{
    bool any_given_up = false;
    for (int examined = 0; examined < count; examined++) {
        struct pool_task finished;
        int status = 0;
        while (status == 0 && !queue_poll(race->finished, &finished)) {
            if (race->submitted == count) {
                status = wait_status(queue_take(race->finished, &finished, time_until(deadline)));
                break;
            }
            status = race_submit(race, executor, calls[race->submitted]);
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
    struct race *race = race_create(count);
    if (!race) {
        release_calls(executor, calls, count);
        return -ENOMEM;
    }
    int status = race_run(race, executor, calls, count, parker_deadline(timeout_ns), value);
    cancel_all(race->futures, race->submitted);
    release_calls(executor, calls + race->submitted, count - race->submitted);
    for (int i = 0; i < race->submitted; i++)
        future_unref(race->futures[i]);
    race_unref(race);
    return status;
}

int executor_invoke_any(struct executor *executor, const struct executor_call *calls, int count,
                        void **value)
{
    return executor_invoke_any_within(executor, calls, count, FOREVER, value);
}
