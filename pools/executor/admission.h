/* Two options that the JDK lacks: grow=threads-first and reject=block. Both are built on each
 * design's `admit` operation, which starts a worker for a task or queues the task.
 *
 * grow=threads-first keeps at least min(max, outstanding) workers while tasks are queued.
 * `outstanding` counts the tasks that are queued or running. A submitter raises that count, queues
 * its task and then reads the number of workers. An exiting worker lowers the number of workers,
 * and then reads the count and the queue. All these accesses are sequentially consistent. So if a
 * worker exits just as a task is queued, one of the two threads starts a replacement.
 *
 * reject=block calls `admit` again whenever the queue's `room` is notified, so a blocked task obeys
 * the same rules as any other. A notifier has one listener at a time, so blocked submitters take
 * turns. `room` is notified when:
 * - a full queue gains room, or a worker starts to wait on the hand-off queue;
 * - a worker exits or fails to start;
 * - max changes, or the pool is shut down. */
#ifndef POOLS_EXECUTOR_ADMISSION_H
#define POOLS_EXECUTOR_ADMISSION_H

#include "pools/executor/executor_base.h"

static inline bool admission_is_refusal(int status)
{
    return status == ADMIT_REFUSED || status == ADMIT_NO_THREAD;
}

/* Converts the status from admit into the status for execute. A refusal invokes the rejection
 * policy. */
static inline int admission_conclude(struct executor *executor, struct pool_task task, int status)
{
    return admission_is_refusal(status) ? executor_reject(executor, task) : status;
}

/* The next functions implement grow=threads-first. */

static inline int admission_workers_wanted(struct executor *executor)
{
    int64_t outstanding = atomic_load(&executor->outstanding);
    int max = atomic_load(&executor->max);
    return outstanding < max ? (int)outstanding : max;
}

/* Lowers `outstanding` for tasks that have ended, or that have left the queue and will not run. */
static inline void admission_note_ended(struct executor *executor, int tasks)
{
    if (executor->threads_first)
        atomic_fetch_sub(&executor->outstanding, tasks);
}

static inline void admission_start_workers(struct executor *executor)
{
    while (executor->ops->grow(executor, admission_workers_wanted(executor), (struct pool_task){0}))
        continue;
}

/* Call this after a worker exits or a size changes. It starts any workers that threads-first needs,
 * and wakes a blocked submitter. */
static inline void admission_note_change(struct executor *executor)
{
    if (executor->threads_first)
        admission_start_workers(executor);
    notifier_notify(&executor->queue->room);
}

static inline int admission_try(struct executor *executor, struct pool_task task)
{
    if (!executor->threads_first)
        return executor->ops->admit(executor, task);
    atomic_fetch_add(&executor->outstanding, 1);
    bool started = executor->ops->grow(executor, admission_workers_wanted(executor), task);
    int status = started ? 0 : executor->ops->admit(executor, task);
    /* Check again even if we started a worker. Another submitter may have counted on that worker to
     * serve the queue, but the worker runs our task first. */
    if (status == 0)
        admission_start_workers(executor);
    else
        admission_note_ended(executor, 1);
    return status;
}

/* The next functions implement reject=block. */

/* Waits for this submitter's turn to wait for room. Returns 0 or -EINTR. Returns -EAGAIN if the
 * thread already has the turn, which happens when a thread factory submits a task. */
static inline int admission_await_turn(struct turns *turns)
{
    lock_acquire(&turns->lock);
    int status = turns->holder == parker_self() ? -EAGAIN : 0;
    while (status == 0 && turns->holder)
        status = wait_status(condition_await(&turns->passed, &turns->lock, FOREVER));
    if (status == 0)
        turns->holder = parker_self();
    lock_release(&turns->lock);
    return status;
}

static inline void admission_pass_turn(struct turns *turns)
{
    lock_acquire(&turns->lock);
    turns->holder = NULL;
    condition_signal(&turns->passed, &turns->lock);
    lock_release(&turns->lock);
}

static inline int admission_retry_until_room(struct executor *executor, struct pool_task task)
{
    struct notifier *room = &executor->queue->room;
    for (;;) {
        notifier_listen(room);
        int status = admission_try(executor, task);
        /* If the pool has no worker and cannot start one, nothing would ever end the wait. */
        if (!admission_is_refusal(status) || executor_is_shutdown(executor) ||
            (status == ADMIT_NO_THREAD && executor_pool_size(executor) == 0)) {
            notifier_stop_listening(room);
            return admission_is_refusal(status) ? -EAGAIN : status;
        }
        if (notifier_await(room) == WAIT_INTERRUPTED)
            return -EINTR;
    }
}

/* Waits until the pool admits the task. Returns 0, -EAGAIN, -EINTR or -ENOMEM. A worker of this
 * pool must not call this. */
static inline int admission_block(struct executor *executor, struct pool_task task)
{
    /* A thread factory that submits a task may hold main_lock, as in jdk6. It must not block,
     * because workers need that lock to exit. */
    if (reentrant_is_mine(&executor->main_lock))
        return -EAGAIN;
    int status = admission_await_turn(&executor->turns);
    if (status != 0)
        return status;
    status = admission_retry_until_room(executor, task);
    admission_pass_turn(&executor->turns);
    return status;
}

#endif
