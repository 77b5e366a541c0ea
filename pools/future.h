/* Submitting a task to an executor for its result. A future ends once: with a value, with a
 * failure, cancelled, or given up. It counts its references, and may outlive its pool.
 *
 * The pool holds a future as an ordinary task, a function and an argument, with a reference of its
 * own. Running or dropping that task gives the reference up. A future whose task is dropped, as by
 * a policy, a removal or a drain, is given up: it is done, and every wait for it returns -ECANCELED
 * once the release callback has run. As in Java, such a future does not count as cancelled, and
 * future_cancel still succeeds on it.
 *
 * The submitted function either runs or goes to the pool's release callback, exactly once. A
 * cancelled future's function is released when the future leaves the queue. A future_fn arrives
 * there converted: compare it with FUTURE_AS_TASK(function), and do not call it. */
#ifndef POOLS_FUTURE_H
#define POOLS_FUTURE_H

#include "pools/executor.h"

#ifdef __cplusplus
extern "C" {
#endif

#define FUTURE_AS_TASK(function) ((pool_task_fn)(void (*)(void))(function))

struct future;

/* The library never looks at the value, and does not free one that a cancel made it ignore. */
typedef void *(*future_fn)(void *arg);

/* The three forms: a function that gives a value, a plain task whose value is NULL, and a plain
 * task with a fixed value. Each returns what pool_execute does. Unless that is negative, *future
 * is a reference for the caller to give up; otherwise it is NULL, and nothing runs or is released.
 */
int executor_submit(struct executor *executor, future_fn function, void *arg,
                    struct future **future);
int executor_submit_task(struct executor *executor, pool_task_fn task, void *arg,
                         struct future **future);
int executor_submit_with_value(struct executor *executor, pool_task_fn task, void *arg, void *value,
                               struct future **future);

/* executor_remove, for a submitted task. */
bool executor_remove_future(struct executor *executor, struct future *future);

/* Waits for the end. Returns 0 and stores the value, unless value is NULL; EXECUTOR_TASK_FAILED,
 * with the cause in executor_last_failure; -ECANCELED if it is cancelled or given up; or -EINTR,
 * which clears the caller's flag. If the flag is set and the future has already ended, jdk6 gives
 * -EINTR and jdk8 the outcome. */
int future_get(struct future *future, void **value);

/* The same, or -ETIMEDOUT. */
int future_get_within(struct future *future, int64_t timeout_ns, void **value);

/* Cancels the future unless it has an outcome or is cancelled, and says whether it did. Waiters
 * return at once, though a running task goes on; interrupt sets the flag of the thread that runs
 * it. */
bool future_cancel(struct future *future, bool interrupt);

bool future_is_done(struct future *future);
bool future_is_cancelled(struct future *future);

/* Takes another reference, and returns the future. */
struct future *future_ref(struct future *future);
/* Gives up a reference, without cancelling. Accepts NULL. */
void future_unref(struct future *future);

/* The future behind a task that a hook, a handler or executor_shutdown_now gave; NULL for a plain
 * task. Takes no reference. */
struct future *future_of(pool_task_fn task, void *arg);

/* The argument that was submitted. */
void *future_arg(struct future *future);

/* executor_drop for a task that future_of recognised. It works after pool_destroy too. */
void future_drop(struct future *future);

#ifdef __cplusplus
}
#endif

#endif
