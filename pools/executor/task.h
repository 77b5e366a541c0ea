/* How a task ends other than by success: it fails, or is released. Whoever calls a task names the
 * place where executor_task_fail writes, like a Java catch. */
#ifndef POOLS_EXECUTOR_TASK_H
#define POOLS_EXECUTOR_TASK_H

#include "pools/executor.h"
#include "pools/queues/task.h"
#include "pools/sync/parker.h"

/* Gives up an accepted task that will never run. */
static inline void pool_release(const struct pool_config *config, struct pool_task task)
{
    if (config->release)
        config->release(config->context, task.fn, task.arg);
}

/* Sends this thread's failures to slot, or nowhere if that is NULL. Returns the place before. */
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

/* The status that tells a caller of this outcome: 0 or EXECUTOR_TASK_FAILED. */
int failure_status(struct executor_failure failure);

#endif
