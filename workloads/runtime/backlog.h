/* Submits as fast as a limit on outstanding tasks allows, so that a fast producer measures the
 * pool and not the growth of its queue. */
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

/* Returns the default backlog limit, which grows with the thread count. Each thread then has enough
 * queued work, and the cost per task of reading every thread's tally stays constant. */
int backlog_default(const struct workload_params *params);

#endif
