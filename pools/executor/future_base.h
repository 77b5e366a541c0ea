/* What the futures of JDK 1.6 and 1.8 have in common: the task, its outcome and the references.
 * Each design embeds this and adds its state word, its runner and its waiters. */
#ifndef POOLS_EXECUTOR_FUTURE_BASE_H
#define POOLS_EXECUTOR_FUTURE_BASE_H

#include "pools/executor/task.h"
#include "pools/future.h"
#include "pools/queues/task.h"

struct future_outcome {
    void *value;
    struct executor_failure failure;
};

struct future_ops {
    size_t size; /* Of the design's struct, whose own members start as zero. */
    /* Called at most once. False if a cancel came first, so that the task did not run. */
    bool (*run)(struct future *future);
    bool (*cancel)(struct future *future, bool interrupt);
    /* WAIT_DONE means that the future is cancelled or dropped, or that its outcome can be read. */
    enum wait_result (*await)(struct future *future, int64_t timeout_ns);
    void (*wake_waiters)(struct future *future);
    bool (*is_done)(struct future *future);
    bool (*is_cancelled)(struct future *future);
    void (*destroy)(struct future *future); /* Optional. Frees what the design allocated. */
};

struct future {
    const struct future_ops *ops;
    atomic_int references;
    /* Set once the pool gives the task up. The JDK has no such state: its waiters wait forever.
     * Sequentially consistent: a drop sets it and then looks for waiters, who do the reverse. */
    atomic_bool dropped;

    /* Constant once the future is executed. */
    struct pool_task task; /* A converted future_fn if gives_value. */
    bool gives_value;
    /* Set for invokeAny, where Java queues a wrapper that is never cancelled. */
    bool escapes_purge;
    void *fixed_value;
    void (*release)(void *context, pool_task_fn task, void *arg);
    void *context;
    /* Tells a batch that the pool has run or dropped the future. */
    void (*notify)(void *watcher, struct future *future);
    void *watcher;

    struct future_outcome outcome; /* Written by the runner, and published by the state word. */
    struct future *next_purged;    /* Belongs to the purge that took it from the queue. */
};

static inline bool future_is_dropped(struct future *future)
{
    return atomic_load(&future->dropped);
}

/* Dropped, though nobody has cancelled it. */
static inline bool future_is_given_up(struct future *future)
{
    return future_is_dropped(future) && !future_is_cancelled(future);
}

/* Returns a future with two references, the caller's and the pool's, or NULL if memory is short. */
struct future *future_create(struct executor *executor, future_fn function, void *arg);

/* A pool queues a future as this task function, with the future as its argument. */
void future_run(void *queued);

/* Calls the task, and catches its failure. */
struct future_outcome future_compute(struct future *future);

#endif
