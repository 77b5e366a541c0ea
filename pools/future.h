/* A future holds the result of a task that was submitted to an executor. It ends exactly once: with
 * a value, with a failure, cancelled, or given up. It is reference-counted, and may outlive its
 * pool.
 *
 * The pool queues a future as an ordinary task (a function and an argument), and holds a reference
 * of its own. Running or dropping that task releases the reference. If the task is dropped, for
 * example by a policy, a removal or a drain, the future is given up. It is then done, and every
 * wait for it returns -ECANCELED once the release callback has run. As in Java, such a future does
 * not count as cancelled, and future_cancel still succeeds on it.
 *
 * The submitted function either runs or goes to the pool's release callback, exactly once. A
 * cancelled future's function is released when the future leaves the queue. The release callback
 * receives a future_fn cast to pool_task_fn: compare that pointer with FUTURE_AS_TASK(function),
 * and do not call it. */
#ifndef POOLS_FUTURE_H
#define POOLS_FUTURE_H

#include "pools/executor.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FUTURE_AS_TASK(function) ((pool_task_fn)(void (*)(void))(function))

struct future;

/* The library never inspects or frees the returned value, even if the future was cancelled and the
 * value is ignored. */
typedef void *(*future_fn)(void *arg);

/* These three functions submit a task and store its future in *future. With executor_submit, the
 * future's value is what `function` returns. With executor_submit_task it is NULL, and with
 * executor_submit_with_value it is `value`.
 *
 * Each returns the same statuses as pool_execute. If the status is negative, *future is NULL and
 * the task is neither run nor released. Otherwise the caller must pass *future to future_unref. */
int executor_submit(struct executor *executor, future_fn function, void *arg,
                    struct future **future);
int executor_submit_task(struct executor *executor, pool_task_fn task, void *arg,
                         struct future **future);
int executor_submit_with_value(struct executor *executor, pool_task_fn task, void *arg, void *value,
                               struct future **future);

/* Like executor_remove, but for a task that was submitted as this future. */
bool executor_remove_future(struct executor *executor, struct future *future);

/* Waits for the future to end. On success, returns 0 and stores the future's value in *value,
 * unless `value` is NULL. If the task failed, returns EXECUTOR_TASK_FAILED, with the cause in
 * executor_last_failure. Returns -ECANCELED if the future was cancelled or given up. If the caller
 * is interrupted, clears its interrupt flag and returns -EINTR.
 *
 * If the caller's interrupt flag is set and the future has already ended, jdk6 returns -EINTR. jdk8
 * and steal return the outcome. */
int future_get(struct future *future, void **value);

/* Like future_get, but returns -ETIMEDOUT if the future has not ended within timeout_ns. */
int future_get_within(struct future *future, int64_t timeout_ns, void **value);

/* Cancels the future, unless it already has an outcome or is cancelled. Returns whether this call
 * cancelled it. A running task keeps running, but if `interrupt` is true, its thread is
 * interrupted. Threads that wait for the future return at once. The exception is a steal worker
 * that is running the task inside its own wait, which returns when the task ends. */
bool future_cancel(struct future *future, bool interrupt);

bool future_is_done(struct future *future);
bool future_is_cancelled(struct future *future);

/* Takes another reference, and returns the future. */
struct future *future_ref(struct future *future);
/* Drops a reference. This does not cancel the future. `future` may be NULL. */
void future_unref(struct future *future);

/* Returns the future behind a task that came from a hook, a handler or executor_shutdown_now.
 * Returns NULL for a plain task. Does not add a reference. */
struct future *future_of(pool_task_fn task, void *arg);

/* Returns the `arg` with which the future's task was submitted. */
void *future_arg(struct future *future);

/* Like executor_drop, but for a future that future_of returned. It also works after
 * pool_destroy. */
void future_drop(struct future *future);

#ifdef __cplusplus
}
#endif

#endif
