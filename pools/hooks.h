/* The code that a user plugs into an executor: hooks, a thread factory and a rejection handler.
 * Point pool_config.hooks at a struct executor_hooks; context is pool_config.context. */
#ifndef POOLS_HOOKS_H
#define POOLS_HOOKS_H

#include "pools/executor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Thread factory */

struct executor_work;

/* Describes a thread that has not started. The factory receives it with the pool's stack size and
 * all else NULL, which means a plain thread. Unless the factory refuses, exactly one of run and
 * abandon is called later. */
struct executor_thread {
    size_t stack;
    void *data; /* Passed to the three below. */
    /* Called on the creating thread just before the system is asked for the new one. jdk6 holds the
     * main lock then, and jdk8 does not. Returning false makes the start fail. */
    bool (*start)(void *data);
    /* The whole life of the new thread. It may name or pin the thread, and must call
     * executor_thread_work once. pool_destroy waits for it to return. */
    void (*run)(void *data, struct executor_work *work);
    /* Called if the start failed or jdk8 was shut down first, possibly under the main lock. */
    void (*abandon)(void *data);
};

/* Runs tasks until the worker has left the pool. Returns the failure that ended it, if any: what
 * Java gives to the handler of uncaught exceptions. */
struct executor_failure executor_thread_work(struct executor_work *work);

/* Asked for each new worker: by jdk6 inside the main lock, by jdk8 outside it. False refuses. */
typedef bool (*executor_factory_fn)(void *context, struct executor_thread *thread);

/* NULL for plain threads. */
void executor_set_factory(struct executor *executor, executor_factory_fn factory);
executor_factory_fn executor_factory(struct executor *executor);

/* Rejection handler */

/* Called on the submitting thread with no lock held; execute returns what it returns. With a
 * negative errno the task stays the submitter's. Otherwise the handler has taken it, and must run
 * it, pass it to executor_drop, or resubmit it successfully. */
typedef int (*executor_handler_fn)(void *context, struct executor *executor, pool_task_fn task,
                                   void *arg);

/* Applies a stock policy, and returns what a handler should. POOL_DISCARD_OLDEST executes the task
 * again, so the handler may be called again. -EINVAL for that policy on a hand-off queue or on
 * steal. */
int executor_apply_policy(struct executor *executor, enum pool_reject policy, pool_task_fn task,
                          void *arg);

/* NULL for the pool's stock policy. */
void executor_set_handler(struct executor *executor, executor_handler_fn handler);
executor_handler_fn executor_handler(struct executor *executor);

/* Hooks */

/* Copied when the pool is created. Every member is optional. */
struct executor_hooks {
    /* Both run on the worker, under its run lock. For a submitted task they see the future, which
     * future_of recognises. Either may call executor_task_fail, which ends the worker. If before
     * fails, the task goes to the release callback and after is skipped. */
    void (*before)(void *context, pool_task_fn task, void *arg);
    void (*after)(void *context, pool_task_fn task, void *arg, struct executor_failure failure);
    /* Once, under the main lock, on the thread that ended the pool. It may read the counters. */
    void (*terminated)(void *context, struct executor *executor);
    executor_factory_fn factory;
    executor_handler_fn handler;
};

#ifdef __cplusplus
}
#endif

#endif
