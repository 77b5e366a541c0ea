/* What the futures of JDK 1.6 and 1.8 have in common: the task, its outcome and the reference
 * count. Each design embeds struct future, and adds a state word, the running thread and the
 * waiters. */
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
    size_t size; /* The size of the design's own struct. Its extra members start as zero. */
    /* Runs the task. It is called at most once. Returns false if the future was cancelled first, so
     * that the task did not run. */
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
    /* The count is the first field, to keep it off the cache line of the first future. */
    atomic_int references;
    /* The number of futures. Only the batch's creator writes it, and other threads read it only
     * after the last future is added. */
    int size;
    /* The next fields do not change once a future of the batch has been submitted. */
    const struct future_ops *ops;
    const struct executor_ops *executor_ops;
    /* This pointer is only compared, because the pool may have been freed. */
    const struct pool *pool;
    void (*release)(void *context, pool_task_fn task, void *arg);
    void *context;
    /* In invokeAny, this queue receives each future that the pool has run or dropped. In other
     * batches it is NULL. */
    struct queue *finished;
    int spin_ns; /* A copy of pool_config.spin_ns. */

    /* In invokeAll, counts the calls for which execute has returned. Sequentially consistent: the
     * submitter raises the count and then reads lost_call, while future_drop_taken sets lost_call
     * and then reads the count. */
    atomic_int executed;
    /* Set when the pool gives up a call of invokeAll, before the cancels that wake the
     * submitter. */
    atomic_bool lost_call;
};

/* In steal, a worker that waits for a future may run the task while the future is still queued. The
 * claim decides which thread gets the task. */
enum future_claim {
    FUTURE_QUEUED,
    FUTURE_DRAINED, /* shutdown_now has handed the task to its caller, so no waiter may run it. */
    /* A thread has taken the task to run or drop it. Any entry for the future that is still queued
     * only holds a reference. */
    FUTURE_TAKEN,
};

struct future {
    /* The first three fields do not change once the future has been submitted. */
    struct batch *batch;
    struct pool_task task; /* If gives_value is set, task.fn is really a future_fn. */
    bool gives_value;
    /* Set if the pool drops the task. The JDK has no such state, so its waiters wait forever.
     * Sequentially consistent: a drop sets the flag and then looks for waiters, while a waiter
     * registers itself and then reads the flag. */
    atomic_bool dropped;
    /* An enum future_claim, which only steal uses. Accesses are sequentially consistent. */
    atomic_uchar claim;

    union {
        /* The thread that runs the task writes the outcome, and the design's state word publishes
         * it. If gives_value is false, the value stays as it was at submission. */
        struct future_outcome outcome;
        /* Links the futures that executor_purge collects. They are cancelled, so they have no
         * outcome. */
        struct future *next_purged;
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

/* A future is given up if the pool dropped it although nobody had cancelled it. */
static inline bool future_is_given_up(struct future *future)
{
    return future_is_dropped(future) && !future_is_cancelled(future);
}

/* Returns an empty batch with space for `room` futures, or NULL if memory is short. The batch
 * starts with room + 1 references: one for the caller, and one for each future's entry in the
 * pool. */
struct batch *batch_create(struct executor *executor, int room);
/* Adds a future whose task is a future_fn. Only the batch's creator may call this. */
struct future *batch_add(struct batch *batch, struct pool_task task);
void batch_unref(struct batch *batch, int references);
/* Cancels the first `count` futures, with an interrupt. */
void batch_cancel(struct batch *batch, int count);

/* A pool queues a future as this task function, with the future as its argument. */
void future_run(void *queued);

/* Returns true if the caller may run or drop the task. Only one thread ever gets true. */
bool future_take(struct future *future);
/* Changes the claim from FUTURE_QUEUED to `wanted`. Returns false if the claim had another
 * value. */
static inline bool future_claim(struct future *future, enum future_claim wanted)
{
    unsigned char queued = FUTURE_QUEUED;
    return atomic_compare_exchange_strong(&future->claim, &queued, (unsigned char)wanted);
}
/* Runs the task of a future that the caller has taken. Does not drop the pool's reference. */
void future_run_taken(struct future *future);
/* Passes the task of a taken future to the release callback, and wakes the future's waiters. Does
 * not drop the pool's reference. */
void future_drop_taken(struct future *future);
/* Waits like future_ops.await. In steal, first tries to run the task or spins for the outcome. */
enum wait_result future_await(struct future *future, int64_t timeout_ns);

/* Calls the task, and catches its failure. */
struct future_outcome future_compute(struct future *future);

#endif
