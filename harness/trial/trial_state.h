/* The state that the modules of a trial share. While the pool exists, only producer 0's thread uses
 * this state. */
#ifndef HARNESS_TRIAL_TRIAL_STATE_H
#define HARNESS_TRIAL_TRIAL_STATE_H

#include "harness/process/reply.h"
#include "harness/trial/gbench.h"
#include "harness/trial/meters.h"
#include "workloads/runtime/job.h"

struct trial {
    struct wakeup finished;
    struct trial_request *request;
    const struct workload *workload;
    int64_t unit;
    struct gbench_timer *timer;
    struct meters meters;
    struct job_result result; /* The result of the latest job_run. */
    struct job_result total;  /* The sum of the timed runs' results, including their times. */
    /* The operations requested and the wall time, summed over the timed runs. */
    int64_t iterations, timed_ns;
    struct timings *timings;
    int64_t busy_ns;
    int64_t metering_ns; /* The CPU time spent on metering while the CPU clock was running. */
    struct trial_reply reply;
    struct job job;
    bool has_rejected;
    bool measured; /* The measurement succeeded, and the reply holds its results. */
};

/* Returns the wall time of the operations, or -1 if the job failed. */
static inline int64_t trial_run_job(struct trial *trial, int64_t operations, bool warm_up)
{
    int64_t start = timing_now();
    bool sound = job_run(&trial->job, operations, warm_up, &trial->result);
    int64_t elapsed = timing_now() - start;
    trial->busy_ns += elapsed;
    trial->has_rejected |= trial->result.tasks.rejected > 0;
    return sound ? elapsed : -1;
}

#endif
