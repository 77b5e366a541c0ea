/* Lets the workloads drive a pool of a managed runtime. The producers, their schedules and the
 * ledger stays in C; only a task's work and sleep are in the runtime's language. */
#ifndef WORKLOADS_RUNTIME_BRIDGE_H
#define WORKLOADS_RUNTIME_BRIDGE_H

#include "workloads/runtime/job.h"

/* After job_begin: runs the workload until the runtime has compiled it. False if the job fails. */
bool bridge_warm_up(struct job *job);

/* Cuts work, sleep and gaps short, or ends that. Does nothing for a native pool. */
void bridge_set_hurried(struct job *job, bool hurried);

/* For bridge_submit. */
void bridge_cross(struct job *job, uint64_t id, uint64_t size_id, struct task_size extra);

/* job_submit for a task that performs size_id and `extra`, as task_spend_timed does. A managed pool
 * performs it itself, and then calls job->on_finish in place of `task`, with times that leave out
 * the crossing to the runtime. */
static inline void bridge_submit(struct job *job, struct tally *own, pool_task_fn task, uint64_t id,
                                 uint64_t size_id, struct task_size extra)
{
    if (job->managed)
        bridge_cross(job, id, size_id, extra);
    else
        job_submit(job, own, task, id);
}

/* On each producer of pingpong: the runtime itself submits one task at a time, each after a gap,
 * and waits for its answer. A crossing between trips would give a hot worker the time to park.
 * Returns the time of this producer's round trips. */
int64_t bridge_round_trips(struct job *job, int producer, int64_t gap_ns);

#endif
