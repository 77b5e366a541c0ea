/* Emulates Java's exceptions. Code that calls a task first names a variable, the slot, in which
 * executor_task_fail stores the task's failure. Naming a slot is like entering a try block. */
#ifndef POOLS_EXECUTOR_TASK_H
#define POOLS_EXECUTOR_TASK_H

#include "pools/executor.h"
#include "pools/queues/task.h"
#include "pools/sync/parker.h"

/* Sends this thread's failures to slot, or nowhere if slot is NULL. Returns the previous slot. */
static inline struct executor_failure *failure_redirect(struct executor_failure *slot)
{
    struct executor_failure *outer = parker_thread_record.failure_slot;
    parker_thread_record.failure_slot = slot;
    return outer;
}

static inline bool failure_is_set(struct executor_failure failure)
{
    return failure.kind != EXECUTOR_NO_FAILURE;
}

static inline struct executor_failure failure_catch(pool_task_fn task, void *arg)
{
    struct executor_failure failure = {0};
    struct executor_failure *outer = failure_redirect(&failure);
    task(arg);
    failure_redirect(outer);
    return failure;
}

/* If `failure` is set, fails the calling task with it, like a rethrow in Java. */
static inline void failure_raise(struct executor_failure failure)
{
    if (failure_is_set(failure))
        executor_task_fail(failure.kind, failure.code);
}

/* Returns 0, or records the failure for executor_last_failure and returns EXECUTOR_TASK_FAILED. */
int failure_status(struct executor_failure failure);

/* Passes an accepted task that will never run to the user's release callback. */
static inline void pool_release(const struct pool_config *config, struct pool_task task)
{
    if (config->release)
        config->release(config->context, task.fn, task.arg);
}

#endif
