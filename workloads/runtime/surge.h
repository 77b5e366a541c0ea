/* Steady traffic whose rate is higher for the first part of each period, and how long a pool takes
 * to recover from that. */
#ifndef WORKLOADS_RUNTIME_SURGE_H
#define WORKLOADS_RUNTIME_SURGE_H

#include "results/model/setup.h"

/* Returns when a task arrives that would have arrived at steady_ns without the surges. */
double surge_arrival_ns(struct surge surge, double steady_ns);

/* The functions below share one record for the process. Reset the record only while no task exists.
 * Note each task once on arrival, and again if it finished on time. Both calls take the task's
 * scheduled arrival time. */
void surge_reset_record(struct surge surge);
void surge_note_arrival(int64_t arrival_ns);
void surge_note_on_time(int64_t arrival_ns);
/* Returns the time from the end of a surge until arriving tasks are on time again. If the pool
 * never recovers, returns the whole time until the next surge. */
double surge_recovery_ns(void);

#endif
