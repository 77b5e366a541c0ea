/* The executors' queues. Any thread may call any operation. An offer never blocks, so no queue has
 * waiting producers. With reject=block, a submitter waits outside the queue, on `room`. */
#ifndef POOLS_QUEUES_QUEUE_H
#define POOLS_QUEUES_QUEUE_H

#include "pools/queues/task.h"
#include "pools/sync/lock.h"
#include "pools/sync/notifier.h"

typedef void (*queue_sink_fn)(void *context, pool_task_fn task, void *arg);
typedef bool (*queue_filter_fn)(void *context, struct pool_task task);

/* The first member of every queue. */
struct queue {
    const struct queue_ops *ops;
    /* A poll or take notifies this when an offer that failed earlier could now succeed. Code that
     * removes tasks in any other way must notify it too. */
    struct notifier room;
};

/* The queue of the steal design implements only the last four operations. */
struct queue_ops {
    /* Returns 0, -EAGAIN if there is no room, or -ENOMEM. */
    int (*offer)(struct queue *queue, struct pool_task task);
    /* Never waits, and ignores the interrupt flag. */
    bool (*poll)(struct queue *queue, struct pool_task *task);
    /* Waits up to timeout_ns, which may be FOREVER. If the thread is interrupted, clears its
     * interrupt flag and returns WAIT_INTERRUPTED. The shedding queue also returns that result
     * after it has dropped a task. */
    enum wait_result (*take)(struct queue *queue, struct pool_task *task, int64_t timeout_ns);
    /* Like poll, but gives the oldest task, however long it has waited. It is for a caller that
     * will not run the task. */
    bool (*evict)(struct queue *queue, struct pool_task *task);
    /* Removes the first task with this function and argument. Unless offerer is NULL, the task must
     * also have been offered by that thread. */
    bool (*remove)(struct queue *queue, struct pool_task task, const struct parker *offerer);
    /* Removes each task that `wants` accepts, and returns how many. `wants` is called once for each
     * task, oldest first, with the queue locked. */
    int (*remove_if)(struct queue *queue, queue_filter_fn wants, void *context);
    /* Empties the queue into sink, oldest first, with the queue locked. Returns how many. */
    int (*drain)(struct queue *queue, queue_sink_fn sink, void *context);
    int (*size)(struct queue *queue);
    int (*remaining_capacity)(struct queue *queue);
    void (*destroy)(struct queue *queue);
};

/* Says whether the linked queue allocates a node under the put lock or before taking it. This is
 * the queue's only difference between JDK 1.6 and 1.8. */
enum queue_allocation { QUEUE_ALLOCATE_LOCKED, QUEUE_ALLOCATE_FIRST };

/* Each returns NULL if memory is short. */
struct queue *queue_linked_create(int capacity, enum queue_allocation allocation);
struct queue *queue_array_create(int capacity, bool fair);
struct queue *queue_handoff_create(bool fair);
struct queue *queue_lifo_create(int capacity);
/* Wraps `inner`, a queue that stores tasks, and owns it even if this call fails. When a poll or a
 * take finds a task that has waited longer than `config` allows, it passes the task to `shed` with
 * no lock held. */
struct queue *queue_shedding_create(struct queue *inner, const struct pool_config *config,
                                    queue_sink_fn shed, void *context);

static inline struct queue *queue_create(const struct pool_config *config,
                                         enum queue_allocation allocation)
{
    if (config->queue == POOL_QUEUE_LINKED)
        return queue_linked_create(config->capacity, allocation);
    if (config->queue == POOL_QUEUE_ARRAY)
        return queue_array_create(config->capacity, config->fair);
    if (config->queue == POOL_QUEUE_LIFO)
        return queue_lifo_create(config->capacity);
    return queue_handoff_create(config->fair);
}

static inline int queue_offer(struct queue *queue, struct pool_task task)
{
    return queue->ops->offer(queue, task);
}

static inline bool queue_poll(struct queue *queue, struct pool_task *task)
{
    return queue->ops->poll(queue, task);
}

static inline bool queue_evict(struct queue *queue, struct pool_task *task)
{
    return queue->ops->evict(queue, task);
}

static inline enum wait_result queue_take(struct queue *queue, struct pool_task *task,
                                          int64_t timeout_ns)
{
    return queue->ops->take(queue, task, timeout_ns);
}

static inline bool queue_remove(struct queue *queue, struct pool_task task)
{
    return queue->ops->remove(queue, task, NULL);
}

/* Undoes the caller's own offer, if that task is still queued. The function and argument are not
 * enough to identify it: the task may have run and freed its argument, and another thread's task
 * may now use the same address. */
static inline bool queue_take_back(struct queue *queue, struct pool_task task)
{
    return queue->ops->remove(queue, task, parker_self());
}

static inline int queue_remove_if(struct queue *queue, queue_filter_fn wants, void *context)
{
    return queue->ops->remove_if(queue, wants, context);
}

static inline int queue_drain(struct queue *queue, queue_sink_fn sink, void *context)
{
    return queue->ops->drain(queue, sink, context);
}

static inline int queue_size(struct queue *queue)
{
    return queue->ops->size(queue);
}

static inline bool queue_is_empty(struct queue *queue)
{
    return queue_size(queue) == 0;
}

static inline int queue_remaining_capacity(struct queue *queue)
{
    return queue->ops->remaining_capacity(queue);
}

static inline void queue_destroy(struct queue *queue)
{
    queue->ops->destroy(queue);
}

/* Waits until *count is above 0. The caller holds `lock`. Reads the clock only if it has to wait.
 * The loads are sequentially consistent, because the linked queue raises its count without
 * `lock`. */
static inline enum wait_result queue_await_task(atomic_int *count, struct condition *not_empty,
                                                struct lock *lock, int64_t timeout_ns)
{
    if (atomic_load(count) > 0)
        return WAIT_DONE;
    if (timeout_ns <= 0)
        return WAIT_TIMED_OUT;
    int64_t deadline = parker_deadline(timeout_ns);
    for (;;) {
        enum wait_result result = condition_await(not_empty, lock, deadline);
        if (result == WAIT_INTERRUPTED)
            return result;
        if (atomic_load(count) > 0)
            return WAIT_DONE;
        if (result == WAIT_TIMED_OUT)
            return result;
    }
}

#endif
