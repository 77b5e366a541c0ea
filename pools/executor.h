/* What jdk6, jdk8 and steal offer beyond pool.h. Any thread may call these, tasks and hooks
 * included. hooks.h, future.h and invoke.h have the rest.
 *
 * pool_destroy shuts an executor down, so a task submitted from then on is rejected. If tasks are
 * queued and the system gives no thread to run them, it passes them to the release callback. */
#ifndef POOLS_EXECUTOR_H
#define POOLS_EXECUTOR_H

#include "pools/pool.h"

#ifdef __cplusplus
extern "C" {
#endif

#define EXECUTOR_FOREVER INT64_MAX

struct executor;

/* The same object as an executor; NULL unless its design is jdk6, jdk8 or steal. */
struct executor *executor_of(struct pool *pool);
struct pool *executor_pool(struct executor *executor);

/* Run state */

enum executor_state {
    EXECUTOR_RUNNING,
    EXECUTOR_SHUTDOWN, /* Refuses new tasks, and runs the queued ones. */
    EXECUTOR_STOP,     /* Refuses new tasks, and has interrupted the running ones. */
    EXECUTOR_TIDYING,  /* jdk8 only: the terminated hook is running. */
    EXECUTOR_TERMINATED,
};

enum executor_state executor_run_state(struct executor *executor);

/* "RUNNING", "SHUTDOWN" and so on; NULL for a value that is no state. */
const char *executor_state_name(enum executor_state state);

bool executor_is_shutdown(struct executor *executor);
bool executor_is_terminating(struct executor *executor);
bool executor_is_terminated(struct executor *executor);

/* Refuses new tasks and lets the queued ones run. Does not wait. */
void executor_shutdown(struct executor *executor);

/* Refuses new tasks, interrupts the running ones, and returns how many it took from the queue. Does
 * not wait. The removed tasks go to drained, oldest first (in steal, ring by ring), or to the
 * release callback if drained is NULL. Either callback runs with the pool locked, and must not call
 * into it. Whoever receives a drained task owns it, and later calls task(arg) or executor_drop;
 * future_of tells if it is a future. */
int executor_shutdown_now(struct executor *executor,
                          void (*drained)(void *context, pool_task_fn task, void *arg),
                          void *context);

/* Returns 0, -ETIMEDOUT, or -EINTR if the caller was interrupted, which clears its flag. */
int executor_await_termination(struct executor *executor, int64_t timeout_ns);

/* Settings. A setter returns 0, or -EINVAL and changes nothing. steal has one size, so setting its
 * core or max gives -ENOTSUP. */

/* 0 to POOL_MAX_THREADS. As in both JDKs, it may exceed max. */
int executor_set_core(struct executor *executor, int core);
/* 1 to POOL_MAX_THREADS, and at least core. */
int executor_set_max(struct executor *executor, int max);
/* Not negative. A keep-alive of 0 and core timeout exclude each other. */
int executor_set_keepalive(struct executor *executor, int64_t keepalive_ns);
int executor_set_core_timeout(struct executor *executor, bool core_timeout);
/* Sets the policy that applies while there is no handler. A hand-off queue and steal refuse
 * POOL_DISCARD_OLDEST. Submitters that are already blocked go on waiting. */
int executor_set_policy(struct executor *executor, enum pool_reject policy);

int executor_core(struct executor *executor);
int executor_max(struct executor *executor);
int64_t executor_keepalive(struct executor *executor);
bool executor_core_timeout(struct executor *executor);
enum pool_reject executor_policy(struct executor *executor);

/* Starts one idle worker if there are fewer than core, and says whether it did. */
bool executor_prestart(struct executor *executor);
/* Calls executor_prestart until it fails, and returns how many workers started. */
int executor_prestart_all(struct executor *executor);

/* The queue. steal cannot take a task out of the middle, so its remove and purge find nothing. */

/* Takes out the first queued task with this function and argument, and passes it to the release
 * callback. False if there is none. A submitted task is queued as its future: see future.h. */
bool executor_remove(struct executor *executor, pool_task_fn task, void *arg);

/* Takes out the cancelled futures, releases their tasks, and returns how many. */
int executor_purge(struct executor *executor);

/* Gives up a drained or rejected task that the caller owns. It goes to the release callback; for
 * a future, the task inside does. */
void executor_drop(struct executor *executor, pool_task_fn task, void *arg);

/* Counters. Exact only while the pool is at rest. */

struct executor_counters {
    int pool_size;
    int largest_pool_size;
    int active;
    int queued;
    int64_t completed;
    int64_t tasks; /* Completed, active and queued. */
};

struct executor_counters executor_read_counters(struct executor *executor);
int executor_pool_size(struct executor *executor);
int executor_queue_size(struct executor *executor);
int executor_queue_room(struct executor *executor);

/* Failure: what Java does by throwing */

enum executor_failure_kind {
    EXECUTOR_NO_FAILURE,
    EXECUTOR_EXCEPTION,
    EXECUTOR_ERROR, /* Java's Error: jdk6 skips the after hook for it. */
};

struct executor_failure {
    enum executor_failure_kind kind;
    int code; /* Chosen by the task; the library only passes it on. */
};

/* The status of a call that ran a task, or waited for one, and found that it failed. pool_execute
 * returns it when the caller-runs policy ran the task; that does not make the submitting task
 * fail. */
enum { EXECUTOR_TASK_FAILED = 1 };

/* Marks the running task, or its before or after hook, as failed once it returns. The last call
 * wins. A future captures the failure and caller-runs reports it; otherwise it ends the worker. */
void executor_task_fail(enum executor_failure_kind kind, int code);

/* The failure behind the last EXECUTOR_TASK_FAILED that any call returned on this thread. */
struct executor_failure executor_last_failure(void);

/* Interrupts: a flag for each thread, which also ends the waits of this library */

/* Whether the calling thread has been asked to stop. Leaves the flag set. */
bool executor_task_interrupted(void);

/* The same, but clears the flag. */
bool executor_task_take_interrupt(void);

/* Sets the calling thread's flag, for example to pass on an interrupt that -EINTR has cleared. */
void executor_task_interrupt(void);

/* Returns 0 after that long, or -EINTR once interrupted, which clears the flag. */
int executor_task_sleep(int64_t duration_ns);

#ifdef __cplusplus
}
#endif

#endif
