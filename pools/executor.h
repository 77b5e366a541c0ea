/* An executor is a pool of the design jdk6, jdk8 or steal. This header has the functions that
 * executors offer beyond pool.h; hooks.h, future.h and invoke.h have the rest. Any thread may call
 * these functions, even from a task or a hook.
 *
 * pool_destroy shuts an executor down, so a task submitted from then on is rejected. If tasks are
 * queued and no thread can be started to run them, pool_destroy passes those tasks to the release
 * callback. */
#ifndef POOLS_EXECUTOR_H
#define POOLS_EXECUTOR_H

#include "pools/pool.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Pass this as a timeout to wait with no limit. */
#define EXECUTOR_FOREVER INT64_MAX

struct executor;

/* Returns the pool as an executor, or NULL if its design is not jdk6, jdk8 or steal. */
struct executor *executor_of(struct pool *pool);
struct pool *executor_pool(struct executor *executor);

/* Run state */

enum executor_state {
    EXECUTOR_RUNNING,
    EXECUTOR_SHUTDOWN, /* The pool refuses new tasks, and runs the queued ones. */
    EXECUTOR_STOP,     /* The pool refuses new tasks, and has interrupted the running ones. */
    EXECUTOR_TIDYING,  /* jdk8 only: the terminated hook is running. */
    EXECUTOR_TERMINATED,
};

enum executor_state executor_run_state(struct executor *executor);

/* Returns "RUNNING", "SHUTDOWN" and so on, or NULL if `state` is not valid. */
const char *executor_state_name(enum executor_state state);

/* A pool is shut down in every state but RUNNING. It is terminating from the shutdown until it
 * reaches TERMINATED. */
bool executor_is_shutdown(struct executor *executor);
bool executor_is_terminating(struct executor *executor);
bool executor_is_terminated(struct executor *executor);

/* Refuses new tasks and lets the queued ones run. Does not wait. */
void executor_shutdown(struct executor *executor);

/* Refuses new tasks, interrupts the running ones, and empties the queue. Returns the number of
 * tasks removed, without waiting for the pool to terminate.
 *
 * The removed tasks go to `drained`, or to the release callback if `drained` is NULL. They arrive
 * oldest first (in steal, one ring buffer after another). Either callback runs with the pool
 * locked, and must not call into the pool. Whoever receives a drained task owns it, and later calls
 * task(arg) or executor_drop. future_of tells whether the task is a future. */
int executor_shutdown_now(struct executor *executor,
                          void (*drained)(void *context, pool_task_fn task, void *arg),
                          void *context);

/* Returns 0, -ETIMEDOUT, or -EINTR if the caller was interrupted. Returning -EINTR clears the
 * caller's interrupt flag. */
int executor_await_termination(struct executor *executor, int64_t timeout_ns);

/* Settings. Each setter returns 0, or returns -EINVAL and changes nothing. steal has a fixed size,
 * so setting its core or max returns -ENOTSUP. */

/* `core` must be from 0 to POOL_MAX_THREADS. As in both JDKs, it may exceed max. */
int executor_set_core(struct executor *executor, int core);
/* `max` must be from 1 to POOL_MAX_THREADS, and at least core. */
int executor_set_max(struct executor *executor, int max);
/* The keep-alive must not be negative. It cannot be 0 while core timeout is on. */
int executor_set_keepalive(struct executor *executor, int64_t keepalive_ns);
int executor_set_core_timeout(struct executor *executor, bool core_timeout);
/* Sets the rejection policy, which applies while no rejection handler is set. POOL_DISCARD_OLDEST
 * is refused for a hand-off queue and for steal. Submitters that are already blocked go on
 * waiting. */
int executor_set_policy(struct executor *executor, enum pool_reject policy);

int executor_core(struct executor *executor);
int executor_max(struct executor *executor);
int64_t executor_keepalive(struct executor *executor);
bool executor_core_timeout(struct executor *executor);
enum pool_reject executor_policy(struct executor *executor);

/* Starts one idle worker if the pool has fewer than core workers. Returns whether a worker
 * started. */
bool executor_prestart(struct executor *executor);
/* Calls executor_prestart until it fails, and returns how many workers started. */
int executor_prestart_all(struct executor *executor);

/* The queue. steal cannot remove a task from the middle of its queues, so on steal executor_remove
 * and executor_purge never find a task. */

/* Removes the first queued task with this function and argument, and passes it to the release
 * callback. Returns false if there is no such task. A task from executor_submit is queued as a
 * future, so remove it with executor_remove_future (future.h). */
bool executor_remove(struct executor *executor, pool_task_fn task, void *arg);

/* Removes the cancelled futures from the queue, releases their tasks, and returns how many it
 * removed. */
int executor_purge(struct executor *executor);

/* Passes a drained or rejected task, which the caller owns, to the release callback. If the task is
 * a future, the callback receives the task inside the future. */
void executor_drop(struct executor *executor, pool_task_fn task, void *arg);

/* The counters are exact only while the pool is at rest. */

struct executor_counters {
    int pool_size;
    int largest_pool_size;
    int active;
    int queued;
    int64_t completed;
    int64_t tasks; /* The sum of completed, active and queued. */
};

struct executor_counters executor_read_counters(struct executor *executor);
int executor_pool_size(struct executor *executor);
int executor_queue_size(struct executor *executor);
int executor_queue_room(struct executor *executor);

/* Task failures, which take the place of Java's exceptions */

enum executor_failure_kind {
    EXECUTOR_NO_FAILURE,
    EXECUTOR_EXCEPTION,
    EXECUTOR_ERROR, /* Corresponds to Java's Error. jdk6 skips the after hook for this kind. */
};

struct executor_failure {
    enum executor_failure_kind kind;
    int code; /* The task chooses the code; the library only passes it on. */
};

/* A call returns this status if a task that it ran or waited for has failed. pool_execute returns
 * it when the rejection policy ran the task on the caller and the task failed. If the caller is
 * itself a task, the status does not make that task fail. */
enum { EXECUTOR_TASK_FAILED = 1 };

/* Marks the running task, or its before or after hook, as failed. The failure takes effect when the
 * task or hook returns, and the last call wins. A future stores the failure, and the caller-runs
 * policy reports it to the submitter. Any other failure ends the worker in jdk6 and jdk8, while a
 * worker of steal carries on. */
void executor_task_fail(enum executor_failure_kind kind, int code);

/* Returns the cause of the last EXECUTOR_TASK_FAILED that any call returned on this thread. */
struct executor_failure executor_last_failure(void);

/* Interrupts. Each thread has an interrupt flag, and setting it ends that thread's waits in this
 * library. */

/* Returns whether the calling thread's interrupt flag is set. Does not clear the flag. */
bool executor_task_interrupted(void);

/* Like executor_task_interrupted, but also clears the flag. */
bool executor_task_take_interrupt(void);

/* Sets the calling thread's flag, for example to pass on an interrupt that -EINTR has cleared. */
void executor_task_interrupt(void);

/* Sleeps for duration_ns and returns 0. If the thread is interrupted, clears its flag and returns
 * -EINTR. */
int executor_task_sleep(int64_t duration_ns);

#ifdef __cplusplus
}
#endif

#endif
