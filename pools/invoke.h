/* Runs a batch of calls on an executor, like Java's invokeAll and invokeAny.
 *
 * A null function or a count out of range gives -EINVAL, and then no call is run or released. After
 * any other status, each call either runs or goes to the release callback, exactly once. This
 * includes calls that were rejected or never submitted. A cancelled call may run or be released
 * after the invoke function has returned.
 *
 * The futures of one batch share their memory, which is freed once all of them are unreferenced. */
#ifndef POOLS_INVOKE_H
#define POOLS_INVOKE_H

#include "pools/future.h"

#ifdef __cplusplus
extern "C" {
#endif

#define EXECUTOR_MAX_CALLS POOL_MAX_ARRAY_CAPACITY

struct executor_call {
    future_fn function;
    void *arg;
};

/* Executes the calls in order and waits for each. On success, returns 0 and stores a reference to
 * each call's ended future in futures[0..count). Each future holds its call's failure, if any. A
 * count of 0 is allowed.
 *
 * The other results are -EINTR, -ENOMEM, a rejection that pool_execute reports, and -ECANCELED,
 * which means that the pool dropped a call. On any of these, all the calls are cancelled with
 * interrupt, and `futures` is filled with NULL. A call that the caller is running at that moment,
 * under caller-runs, is left to finish. */
int executor_invoke_all(struct executor *executor, const struct executor_call *calls, int count,
                        struct future **futures);

/* Like executor_invoke_all, but may also return -ETIMEDOUT. In that case `futures` is filled as on
 * success, and the calls that had not ended are cancelled with interrupt. The deadline is checked
 * after each submission, so some calls may never have been submitted. */
int executor_invoke_all_within(struct executor *executor, const struct executor_call *calls,
                               int count, int64_t timeout_ns, struct future **futures);

/* Submits the calls one by one until one of them succeeds, and then returns 0 and stores that
 * call's value in *value. If every call fails, returns EXECUTOR_TASK_FAILED, with the last failure
 * in executor_last_failure. If no call succeeds and the pool dropped one, returns -ECANCELED. It
 * may also return -EINTR, -ENOMEM, or a rejection that pool_execute reports. A count of 0 gives
 * -EINVAL.
 *
 * Whatever the result, the unfinished calls are cancelled with an interrupt. As in Java,
 * executor_purge does not remove those cancelled calls. */
int executor_invoke_any(struct executor *executor, const struct executor_call *calls, int count,
                        void **value);

/* Like executor_invoke_any, but returns -ETIMEDOUT if there is no result within timeout_ns. */
int executor_invoke_any_within(struct executor *executor, const struct executor_call *calls,
                               int count, int64_t timeout_ns, void **value);

#ifdef __cplusplus
}
#endif

#endif
