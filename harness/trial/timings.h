/* Collects the timings of a trial's tasks, and reports them as a row's figures and histograms. */
#ifndef HARNESS_TRIAL_TIMINGS_H
#define HARNESS_TRIAL_TIMINGS_H

#include "results/model/row.h"
#include "workloads/runtime/workload.h"

struct timings;

struct timings *timings_new(void);
/* Adds the timings of the job's latest run. */
void timings_add(struct timings *timings, const struct workload_setting *setting);
void timings_report(const struct timings *timings, struct row *row);
void timings_free(struct timings *timings);

#endif
