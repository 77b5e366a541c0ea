/* Steady traffic whose rate is higher for the first part of each period, and how long a pool takes
 * to recover from that. */
#ifndef WORKLOADS_RUNTIME_SURGE_H
#define WORKLOADS_RUNTIME_SURGE_H

#include "results/model/setup.h"

/* Returns when a task arrives that would have arrived at steady_ns without the surges. */
double surge_arrival_ns(struct surge surge, double steady_ns);

/* The rest keep one record for the process. Reset it only while no task exists. Each task is noted
 * once as arrived, and once more if it was on time. Both give its arrival in the schedule. */
void surge_reset_record(struct surge surge);
void surge_note_arrival(int64_t arrival_ns);
void surge_note_on_time(int64_t arrival_ns);
/* The time from the end of a surge until the tasks that arrive are on time again. If they never
 * are, it is the whole time to the next surge. */
double surge_recovery_ns(void);

#endif
