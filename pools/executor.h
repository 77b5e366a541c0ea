/* What the JDK designs offer beyond pool.h. Any thread may call these, tasks included.
 *
 * pool_destroy shuts an executor down, so a task submitted from then on is rejected. If tasks are
 * queued and the system gives no thread to run them, it passes them to the release callback. */
#ifndef POOLS_EXECUTOR_H
#define POOLS_EXECUTOR_H

#include "pools/pool.h"

#define EXECUTOR_FOREVER INT64_MAX

struct executor;

/* Exact only while the pool is at rest. */
struct executor_counters {
    int pool_size;
    int largest_pool_size;
    int active;
    int queued;
    int64_t completed;
    int64_t tasks; /* Completed, active and queued. */
};

/* The same object as an executor; NULL unless its design is jdk6 or jdk8. */
struct executor *executor_of(struct pool *pool);

/* Refuses new tasks and lets the queued ones run. Does not wait. */
void executor_shutdown(struct executor *executor);

/* Refuses new tasks, interrupts the running ones, and returns how many it took from the queue.
 * Does not wait. Those go to drained, oldest first, or to the release callback if drained is NULL.
 * Either is called with the pool locked, and must not call into it. */
int executor_shutdown_now(struct executor *executor,
                          void (*drained)(void *context, pool_task_fn task, void *arg),
                          void *context);

/* Returns 0, -ETIMEDOUT, or -EINTR if the caller was interrupted, which clears its flag. */
int executor_await_termination(struct executor *executor, int64_t timeout_ns);

bool executor_is_shutdown(struct executor *executor);
bool executor_is_terminating(struct executor *executor);
bool executor_is_terminated(struct executor *executor);

int executor_pool_size(struct executor *executor);
struct executor_counters executor_read_counters(struct executor *executor);

/* For tasks: whether the calling thread has been asked to stop. Leaves the flag set. */
bool executor_task_interrupted(void);

/* For tasks: returns 0 after that long, or -EINTR once interrupted, which clears the flag. */
int executor_task_sleep(int64_t duration_ns);

#endif
