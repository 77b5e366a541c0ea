/* Submits as fast as a limit on outstanding tasks allows, so that a fast producer measures the
 * pool and not the growth of its queue. */
#ifndef WORKLOADS_RUNTIME_BACKLOG_H
#define WORKLOADS_RUNTIME_BACKLOG_H

#include "workloads/runtime/job.h"

struct backlog_load {
    pool_task_fn task;
    int64_t submissions;
    int64_t tasks_each; /* How many tasks one submission leads to, itself included. */
    int64_t limit;      /* In tasks. */
};

/* Returns the time per completed task, until the last has finished. */
double backlog_run(struct job *job, struct backlog_load load);

/* The usual limit. It grows with the threads, so that each has enough tasks to go on with, and so
 * that a look at every thread's tally is shared among as many tasks however many threads there are.
 */
int backlog_default(const struct workload_params *params);

#endif
