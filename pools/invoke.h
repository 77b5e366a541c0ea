/* Running a batch on a JDK design: invokeAll and invokeAny.
 *
 * -EINVAL, for a null function or a count out of range, means that nothing was touched. After any
 * other status, each call runs or goes to the release callback exactly once, those that were
 * rejected or never submitted included. A cancelled call may do so after the function returns. */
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

/* Executes the calls in order and waits for each. Returns 0 with a reference to each call's ended
 * future in futures[0..count); each future holds its call's failure, if any. A count of 0 is
 * allowed.
 *
 * On -EINTR, -ENOMEM or a rejection that execute reports, it cancels them all with interrupt, and
 * fills futures with NULL. It does the same on -ECANCELED, which means that the pool gave a call
 * up. A call that the caller is running at that moment, under caller-runs, is left to finish. */
int executor_invoke_all(struct executor *executor, const struct executor_call *calls, int count,
                        struct future **futures);

/* The same, or -ETIMEDOUT: futures is filled as for 0, and those that had not ended are cancelled
 * with interrupt. It reads the clock after each execute, so some may never have been submitted. */
int executor_invoke_all_within(struct executor *executor, const struct executor_call *calls,
                               int count, int64_t timeout_ns, struct future **futures);

/* Submits one call after another while none has finished, and returns 0 with the first value. If
 * all fail it returns EXECUTOR_TASK_FAILED, with the last failure in executor_last_failure. If none
 * succeeds and the pool gave one up, it returns -ECANCELED. Also -EINTR, -ENOMEM, or a rejection
 * that execute reports. A count of 0 is -EINVAL.
 *
 * However it ends, it cancels what it submitted, with interrupt. As in Java, executor_purge does
 * not remove those cancelled calls. */
int executor_invoke_any(struct executor *executor, const struct executor_call *calls, int count,
                        void **value);

/* The same, or -ETIMEDOUT. */
int executor_invoke_any_within(struct executor *executor, const struct executor_call *calls,
                               int count, int64_t timeout_ns, void **value);

#ifdef __cplusplus
}
#endif

#endif
