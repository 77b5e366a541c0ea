/* The setters and getters. A setter checks its argument here, and the design adjusts its
 * workers. */
#include "pools/executor/admission.h"

#include <errno.h>

int executor_set_core(struct executor *executor, int core)
{
    if (core < 0 || core > POOL_MAX_THREADS)
        return -EINVAL;
    if (!executor->ops->set_core)
        return -ENOTSUP;
    executor->ops->set_core(executor, core);
    admission_note_change(executor);
    return 0;
}

int executor_set_max(struct executor *executor, int max)
{
    if (max < 1 || max > POOL_MAX_THREADS || max < executor_core(executor))
        return -EINVAL;
    if (!executor->ops->set_max)
        return -ENOTSUP;
    executor->ops->set_max(executor, max);
    admission_note_change(executor);
    return 0;
}

int executor_set_keepalive(struct executor *executor, int64_t keepalive_ns)
{
    if (keepalive_ns < 0 || (keepalive_ns == 0 && executor_core_timeout(executor)))
        return -EINVAL;
    int64_t before = atomic_exchange(&executor->keepalive_ns, keepalive_ns);
    if (keepalive_ns < before && executor->ops->waits_shortened)
        executor->ops->waits_shortened(executor);
    return 0;
}

int executor_set_core_timeout(struct executor *executor, bool core_timeout)
{
    if (core_timeout && executor_keepalive(executor) == 0)
        return -EINVAL;
    bool before = atomic_exchange(&executor->core_timeout, core_timeout);
    if (core_timeout && !before && executor->ops->waits_shortened)
        executor->ops->waits_shortened(executor);
    return 0;
}

/* discard-oldest needs a queue that can give up its oldest task. With a hand-off queue, the JDK
 * retries the task until its stack overflows. */
bool executor_allows_policy(struct executor *executor, enum pool_reject policy)
{
    if (policy == POOL_DISCARD_OLDEST)
        return executor->config.queue != POOL_QUEUE_HANDOFF && executor->queue->ops->poll;
    return (unsigned)policy <= POOL_BLOCK;
}

int executor_set_policy(struct executor *executor, enum pool_reject policy)
{
    if (!executor_allows_policy(executor, policy))
        return -EINVAL;
    atomic_store(&executor->policy, (int)policy);
    return 0;
}

int executor_core(struct executor *executor)
{
    return atomic_load(&executor->core);
}

int executor_max(struct executor *executor)
{
    return atomic_load(&executor->max);
}

int64_t executor_keepalive(struct executor *executor)
{
    return atomic_load(&executor->keepalive_ns);
}

bool executor_core_timeout(struct executor *executor)
{
    return atomic_load(&executor->core_timeout);
}

enum pool_reject executor_policy(struct executor *executor)
{
    return (enum pool_reject)atomic_load(&executor->policy);
}
