/* Figures that are computed from a pool's measurements: rates, efficiency and speed-ups. */
#ifndef RESULTS_ANALYSIS_DERIVED_H
#define RESULTS_ANALYSIS_DERIVED_H

#include "results/analysis/compared_case.h"

/* Returns the operations per second. */
struct quartiles derived_rate(const struct compared_pool *pool);

/* Returns how many CPUs the pool could run tasks on, or 0 if the file does not say. */
double derived_task_cpus(const struct compared_pool *pool);
/* Returns the computing capacity that this number of the pool's CPUs provides. A slow core counts
 * as less than one CPU. */
double derived_capacity(const struct compared_pool *pool, double cpus);
/* Returns how long a task's work really took in this pool's rounds. Work is calibrated at the CPU's
 * best speed, so it can take longer than the case asked for. */
double derived_work_ns(const struct compared_pool *pool);
/* Returns the percentage of the available CPU time (see derived_task_cpus) that the tasks' own work
 * used. */
struct quartiles derived_efficiency(const struct compared_pool *pool);

/* Returns a computation's wall time divided by its number of joins. */
struct quartiles derived_time_per_join(const struct compared_pool *pool);
struct quartiles derived_threads_per_burst(const struct compared_pool *pool);

/* Subtracts the ideal queue's mean wait from the pool's in each round, and returns the
 * quartiles. */
struct quartiles derived_excess_wait(const struct result_pool *result);

/* Returns the case's pool that has no threads and runs tasks serially, or NULL. */
const struct compared_pool *speedup_serial_pool(const struct compared_case *each);
/* Judges the serial time divided by the pool's time, so VERDICT_HIGHER means a speed-up. */
struct verdict speedup_of(const struct compared_case *each, const char *label);
/* Returns the ratio from speedup_of as the median, with the quartiles of the per-round ratios. */
struct quartiles speedup_quartiles(const struct compared_pool *pool);
/* Returns the smallest `grain` in the sweep at which the pool is shown to beat the serial pool, or
 * NAN if there is none. */
double speedup_smallest_grain(const GPtrArray *sweep, const char *label);

#endif
