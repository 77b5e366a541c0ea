/* Where executor_task_fail writes. Whoever calls a task names the place, like a Java catch. */
#ifndef POOLS_EXECUTOR_FAILURE_H
#define POOLS_EXECUTOR_FAILURE_H

#include "pools/executor.h"
#include "pools/sync/parker.h"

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
