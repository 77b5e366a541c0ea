/* A trial's timed tasks, as a row's keys and histograms. */
#ifndef HARNESS_TRIAL_TIMINGS_H
#define HARNESS_TRIAL_TIMINGS_H

#include "results/model/row.h"
#include "workloads/runtime/workload.h"

/* Covers the job's last run. Call it once, before job_end. */
void timings_report(const struct workload_setting *setting, struct row *row);

#endif
