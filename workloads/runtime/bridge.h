/* Lets the workloads drive a pool in a managed runtime, such as the JVM. The producers, their
 * schedules and the ledger stay in C. Only a task's work and sleep are in the runtime's
 * language. */
#ifndef WORKLOADS_RUNTIME_BRIDGE_H
#define WORKLOADS_RUNTIME_BRIDGE_H

#include "workloads/runtime/job.h"

/* Runs the workload until the JIT compiler has compiled it. Call this after job_begin. Returns
 * false if the job fails. */
bool bridge_warm_up(struct job *job);

/* Sets job->hurried, which cuts the work, the sleep and the gaps short. Does nothing for a native
 * pool. */
void bridge_set_hurried(struct job *job, bool hurried);

/* bridge_submit calls this to submit a task to a managed pool. */
void bridge_cross(struct job *job, uint64_t id, uint64_t size_id, struct task_size extra);

/* Like job_submit, but also works on a managed pool. That pool does not call `task`. It does the
 * work of task_size_of(size_id) plus `extra` in its own language, and then calls job->on_finish.
 * The times that it reports leave out the call into the runtime. */
static inline void bridge_submit(struct job *job, struct tally *own, pool_task_fn task, uint64_t id,
                                 uint64_t size_id, struct task_size extra)
{
    if (job->managed)
        bridge_cross(job, id, size_id, extra);
    else
        job_submit(job, own, task, id);
}

/* Runs one pingpong producer inside the runtime, since returning to C between trips would give a
 * hot worker time to park. Returns the total time of this producer's round trips. */
int64_t bridge_round_trips(struct job *job, int producer, int64_t gap_ns);

#endif
