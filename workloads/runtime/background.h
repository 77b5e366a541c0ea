/* A task that computes and then resubmits itself, so that a pool always has work from within. It is
 * only a condition of the measurement, so the ledger does not count it. Its turns are numbered
 * instead, and the job fails if the pool loses or repeats one. Only one producer may call these. */
#ifndef WORKLOADS_RUNTIME_BACKGROUND_H
#define WORKLOADS_RUNTIME_BACKGROUND_H

#include "workloads/runtime/job.h"

/* Returns once the task is running. The pool must have room for it, and must not drop it. */
void background_start(struct job *job, int64_t work_ns);
/* Makes the task's turns empty for this long. Returns as its next full turn begins, or false if the
 * job has failed. */
bool background_run_empty(int64_t duration_ns);
/* Returns once the task's last turn has ended. */
void background_stop(void);

#endif
