/* Collects the timings of a trial's tasks, and reports them as a row's figures and histograms. */
#ifndef HARNESS_TRIAL_TIMINGS_H
#define HARNESS_TRIAL_TIMINGS_H

#include "results/model/row.h"
#include "workloads/runtime/ledger.h"
#include "workloads/runtime/workload.h"

enum { TIMING_IDEAL_WAIT = TIMING_KINDS, TIMING_IDEAL_LATENCY, ALL_TIMINGS };

/* A zeroed struct is empty. The histograms last until the trial's process exits. */
struct timings {
    struct histogram *merged[ALL_TIMINGS]; /* An entry is NULL until a run adds to it. */
    int ideal_workers;                     /* 0 unless the ideal queue was replayed. */
};

/* Adds the timings of the job's latest run. */
void timings_add(struct timings *timings, const struct workload_setting *setting);
/* Call this only after timings_add. */
void timings_report(const struct timings *timings, const struct workload_params *params,
                    struct row *row);

#endif
