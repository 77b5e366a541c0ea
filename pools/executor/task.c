/* A running task calls these functions to report a failure or to use its thread's interrupt
 * flag. */
#include "pools/executor/task.h"

#include <errno.h>

void executor_task_fail(enum executor_failure_kind kind, int code)
{
    struct executor_failure *slot = parker_thread_record.failure_slot;
    if (slot)
        *slot = (struct executor_failure){kind, code};
}

int failure_status(struct executor_failure failure)
{
    if (!failure_is_set(failure))
        return 0;
    parker_thread_record.last_failure = failure;
    return EXECUTOR_TASK_FAILED;
}

struct executor_failure executor_last_failure(void)
{
    return parker_thread_record.last_failure;
}

bool executor_task_interrupted(void)
{
    return parker_is_interrupted(parker_self());
}

bool executor_task_take_interrupt(void)
{
    return parker_take_interrupt(parker_self());
}

void executor_task_interrupt(void)
{
    parker_interrupt(parker_self());
}

int executor_task_sleep(int64_t duration_ns)
{
    struct parker *self = parker_self();
    parker_park_until(self, parker_deadline(duration_ns));
    return parker_take_interrupt(self) ? -EINTR : 0;
}
