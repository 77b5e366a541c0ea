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
    /* Called at most once. Returns false if a cancel came first, so that the task did not run. */
    bool (*run)(struct future *future);
    bool (*cancel)(struct future *future, bool interrupt);
    /* WAIT_DONE means that the future is cancelled or dropped, or that its outcome can be read. */
    enum wait_result (*await)(struct future *future, int64_t timeout_ns);
    void (*wake_waiters)(struct future *future);
    bool (*is_done)(struct future *future);
    bool (*is_cancelled)(struct future *future);
    void (*destroy)(struct future *future); /* Optional. Frees what the design allocated. */
};

/* The futures of one submit or invoke call share one allocation and one count of references, so
 * that a worker and a waiter exchange few cache lines. The futures follow this struct in memory. */
struct batch {
    /* This comes first so that it is not on the cache line of a future. */
    atomic_int references;
    int size; /* Only the creator writes it, and others read it only once it is complete. */
    /* These fields are constant once a future has been executed. */
    const struct future_ops *ops;
    const struct executor_ops *executor_ops;
    const struct pool *pool; /* Only compared: the batch may outlive its pool. */
    void (*release)(void *context, pool_task_fn task, void *arg);
    void *context;
    /* For invokeAny, receives each future that the pool has run or dropped. Otherwise NULL. */
    struct queue *finished;
    int spin_ns; /* The pool's setting. */

    /* For invokeAll, counts the calls for which execute has returned, so that the caller cannot be
     * running them. Sequentially consistent: the caller raises it and then reads lost_call, while a
     * drop does the reverse. */
    atomic_int executed;
    /* The pool has given up a call. This is set before the cancels that wake the caller. */
    atomic_bool lost_call;
};

enum future_claim {
    FUTURE_QUEUED,
    FUTURE_DRAINED, /* shutdown_now has handed the task to its caller, so no waiter may run it. */
    FUTURE_TAKEN, /* A thread is running or dropping the task, and any entry in a queue is spent. */
};

struct future {
    /* These three fields are constant once the future is executed. */
    struct batch *batch;
    struct pool_task task; /* The function is a converted future_fn if gives_value is set. */
    bool gives_value;
    /* Set once the pool gives the task up. The JDK has no such state: its waiters wait forever.
     * Sequentially consistent: a drop sets it and then looks for waiters, who do the reverse. */
    atomic_bool dropped;
    /* An enum future_claim, used only where a waiter may run the task. Sequentially consistent. */
    atomic_uchar claim;

    union {
        /* The runner writes this, and the state word publishes it. A task that gives no value
         * keeps the value that it was submitted with. */
        struct future_outcome outcome;
        struct future *next_purged; /* A cancelled future has no outcome, so a purge uses this. */
    };
};

static inline struct future *batch_future(struct batch *batch, int index)
{
    return (struct future *)((char *)(batch + 1) + (size_t)index * batch->ops->size);
}

static inline bool future_is_dropped(struct future *future)
{
    return atomic_load(&future->dropped);
}

/* Dropped, though nobody has cancelled it. */
static inline bool future_is_given_up(struct future *future)
{
    return future_is_dropped(future) && !future_is_cancelled(future);
}

/* Returns an empty batch with room for that many futures, or NULL if memory is short. The caller
 * holds one reference, and one more for the pool's entry of each future that there is room for. */
struct batch *batch_create(struct executor *executor, int room);
/* Adds a future that gives its function's value. Only the batch's creator may call this. */
struct future *batch_add(struct batch *batch, struct pool_task task);
void batch_unref(struct batch *batch, int references);
/* Cancels the first `count` futures, with an interrupt. */
void batch_cancel(struct batch *batch, int count);

/* A pool queues a future as this task function, with the future as its argument. */
void future_run(void *queued);

/* Returns whether the caller may run or drop the task. Only one thread ever may. */
bool future_take(struct future *future);
/* Changes the claim, and returns true, only if it is still FUTURE_QUEUED. */
static inline bool future_claim(struct future *future, enum future_claim wanted)
{
    unsigned char queued = FUTURE_QUEUED;
    return atomic_compare_exchange_strong(&future->claim, &queued, (unsigned char)wanted);
}
/* Runs the task of a future that the caller has taken, but keeps the pool's reference. */
void future_run_taken(struct future *future);
/* Releases that task and gives the future up, also without spending the pool's reference. */
void future_drop_taken(struct future *future);
/* Waits like future_ops.await, after whatever the pool lets a waiter do first. */
enum wait_result future_await(struct future *future, int64_t timeout_ns);

/* Calls the task, and catches its failure. */
struct future_outcome future_compute(struct future *future);

#endif
