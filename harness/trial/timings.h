/* A trial's timed tasks, as a row's keys and histograms. */
#ifndef HARNESS_TRIAL_TIMINGS_H
#define HARNESS_TRIAL_TIMINGS_H

#include "results/model/row.h"
#include "workloads/runtime/workload.h"

struct timings;

struct timings *timings_new(void);
/* Adds the job's last run, as one slice. */
void timings_add(struct timings *timings, const struct workload_setting *setting);
/* With by_slice, the mean and the percentiles up to p99 are those of the median slice. The rarer
 * ones and the histograms cover every task. */
void timings_report(const struct timings *timings, bool by_slice, struct row *row);
void timings_free(struct timings *timings);

#endif
