/* Calibrates or times a pool, and fills in the trial's reply. */
#ifndef HARNESS_TRIAL_MEASUREMENT_H
#define HARNESS_TRIAL_MEASUREMENT_H

#include "harness/process/reply.h"
#include "harness/trial/gbench.h"
#include "harness/trial/meters.h"
#include "harness/trial/timings.h"
#include "workloads/runtime/job.h"

/* While the pool exists, only producer 0's thread uses this state. */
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
    struct timings timings;
    int64_t busy_ns;
    int64_t metering_ns; /* The CPU time spent on metering while the CPU clock was running. */
    struct trial_reply reply;
    struct job job;
    bool has_rejected;
    bool measured; /* The measurement succeeded, and the reply holds its results. */
};

/* Finds what one operation costs the pool, so that its trials can be sized. */
void calibration_run(struct trial *trial);
/* Warms the pool up, and then times it. */
void measurement_run(struct trial *trial);

#endif
