/* Submits tasks as fast as possible, but limits how many are outstanding. Without the limit, a fast
 * producer would measure the growth of the queue instead of the pool. */
#ifndef WORKLOADS_RUNTIME_BACKLOG_H
#define WORKLOADS_RUNTIME_BACKLOG_H

#include "workloads/runtime/job.h"

struct backlog_load {
    pool_task_fn task;
    int64_t submissions;
    int64_t tasks_each; /* How many tasks one submission leads to, itself included. */
    int64_t limit;      /* The most tasks that may be outstanding. */
};

/* Runs the load until its last task finishes, and returns the time per completed task. */
double backlog_run(struct job *job, struct backlog_load load);

/* Returns the default limit on outstanding tasks. The limit grows with the thread count, so that
 * every thread has enough queued work. A larger limit also spreads the cost of reading every
 * thread's tally over more tasks. */
int backlog_default(const struct workload_params *params);

#endif
