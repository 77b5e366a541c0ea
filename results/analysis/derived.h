/* Figures that are worked out from one pool's rows. */
#ifndef RESULTS_ANALYSIS_DERIVED_H
#define RESULTS_ANALYSIS_DERIVED_H

#include "results/analysis/compared_case.h"

/* Operations per second. */
struct quartiles derived_rate(const struct compared_pool *pool);

/* The CPUs on which a pool could run its tasks. 0 if the file does not say. */
double derived_task_cpus(const struct compared_pool *pool);
/* What that many of the pool's CPUs are worth, with a slow core counting for less than 1. */
double derived_capacity(const struct compared_pool *pool, double cpus);
/* How long a task's work really took in this pool's rounds. Work is calibrated at the CPU's best
 * speed, so it can take longer than the case asked for. */
double derived_work_ns(const struct compared_pool *pool);
/* The percentage of the time of derived_task_cpus that went into the tasks' own computation. */
struct quartiles derived_efficiency(const struct compared_pool *pool);

/* A computation's wall time over its joins. */
struct quartiles derived_time_per_join(const struct compared_pool *pool);
struct quartiles derived_threads_per_burst(const struct compared_pool *pool);

/* The mean wait less the ideal queue's, round by round. */
struct quartiles derived_excess_wait(const struct result_pool *result);

#endif
