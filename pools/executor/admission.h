/* Two admission options that the JDK lacks, built on the `admit` operation of each design.
 *
 * grow=threads-first keeps at least min(max, outstanding) workers while tasks are queued, where
 * outstanding counts the tasks that are queued or running. A submitter raises that count, offers
 * and then reads the size; a leaving worker lowers the size and then reads the count and the queue.
 * All are sequentially consistent. So if a worker leaves just as a task is queued for it, either
 * the submitter or the leaving worker starts a replacement.
 *
 * reject=block retries the whole admission whenever the queue's `room` is notified, so a blocked
 * task obeys the same rules as any other. Submitters take turns to listen. `room` is notified when
 * a full queue gains room, a consumer joins the hand-off queue, a worker leaves or fails to start,
 * max changes, or the pool is shut down. */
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

/* Call this for tasks that have ended, or have left the queue and will not run. */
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

/* Call this after a change that may leave queued tasks short of workers, or make room for a
 * task. */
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
    /* Check even if we started a worker: another submitter may have counted on that worker to serve
     * the queue. */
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

/* A worker of this pool must not call this. Returns 0, -EAGAIN, -EINTR or -ENOMEM. */
static inline int admission_block(struct executor *executor, struct pool_task task)
{
    /* jdk6 calls the factory under the main lock. Blocking there would stop workers from
     * leaving. */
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
