/* The code that a user plugs into an executor: hooks, a thread factory and a rejection handler.
 * Point pool_config.hooks at a struct executor_hooks; each callback's `context` is
 * pool_config.context. */
#ifndef POOLS_HOOKS_H
#define POOLS_HOOKS_H

#include "pools/executor.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Thread factory */

struct executor_work;

/* Describes a thread that has not started. The factory receives this struct with `stack` set to the
 * pool's stack size and the other members NULL, which means a plain thread. Unless the factory
 * refuses, exactly one of `run` and `abandon` is called later. */
struct executor_thread {
    size_t stack;
    void *data; /* This is passed to start, run and abandon. */
    /* Called on the creating thread, just before the new thread is created. jdk6 and steal hold the
     * main lock during the call, and jdk8 does not. Returning false makes the start fail. */
    bool (*start)(void *data);
    /* The main function of the new thread. It may name or pin the thread, and must call
     * executor_thread_work once. pool_destroy waits for this function to return. */
    void (*run)(void *data, struct executor_work *work);
    /* Called instead of `run` if the thread failed to start, or if jdk8 was shut down before the
     * start. The main lock may be held during the call. */
    void (*abandon)(void *data);
};

/* Runs tasks until the worker has left the pool. Returns the failure that ended the worker, if any.
 * Java would pass that failure to the uncaught-exception handler. */
struct executor_failure executor_thread_work(struct executor_work *work);

/* The factory is called for each new worker, and returns false to refuse the thread. jdk6 and steal
 * hold the main lock during the call, and jdk8 does not. */
typedef bool (*executor_factory_fn)(void *context, struct executor_thread *thread);

/* A NULL factory makes the pool use plain threads. */
void executor_set_factory(struct executor *executor, executor_factory_fn factory);
executor_factory_fn executor_factory(struct executor *executor);

/* Rejection handler */

/* The handler is called on the submitting thread with no lock held, and pool_execute returns the
 * handler's result. If the result is a negative errno, the submitter still owns the task. Otherwise
 * the handler owns the task, and must run it, pass it to executor_drop, or resubmit it
 * successfully. */
typedef int (*executor_handler_fn)(void *context, struct executor *executor, pool_task_fn task,
                                   void *arg);

/* Applies a built-in rejection policy to the task, and returns the status that a handler should
 * return. POOL_DISCARD_OLDEST submits the task again, so the handler may be called again. That
 * policy returns -EINVAL on a hand-off queue or on steal. */
int executor_apply_policy(struct executor *executor, enum pool_reject policy, pool_task_fn task,
                          void *arg);

/* A NULL handler makes the pool use its built-in rejection policy. */
void executor_set_handler(struct executor *executor, executor_handler_fn handler);
executor_handler_fn executor_handler(struct executor *executor);

/* Hooks */

/* The pool copies this struct when it is created. Every member is optional. */
struct executor_hooks {
    /* The worker calls `before` and `after` around each task, and counts as active during both. For
     * a task from executor_submit, pass `task` and `arg` to future_of to get the future. Either
     * hook may call executor_task_fail, which ends the worker in jdk6 and jdk8. If `before` fails,
     * the task goes to the release callback and `after` is skipped. */
    void (*before)(void *context, pool_task_fn task, void *arg);
    void (*after)(void *context, pool_task_fn task, void *arg, struct executor_failure failure);
    /* This hook runs once, under the main lock, on the thread that ended the pool. It may read the
     * counters. */
    void (*terminated)(void *context, struct executor *executor);
    executor_factory_fn factory;
    executor_handler_fn handler;
};

#ifdef __cplusplus
}
#endif

#endif
