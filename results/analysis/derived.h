/* Statistics that are worked out from a pool's quartiles. */
#ifndef RESULTS_ANALYSIS_DERIVED_H
#define RESULTS_ANALYSIS_DERIVED_H

#include "results/model/result_set.h"

/* Operations per second. */
struct quartiles derived_rate(const struct result_pool *result);

/* The CPUs that a pool had for its tasks: those of the case's workers, and any others that this
 * pool could reach. 0 if the file does not say. */
double derived_task_cpus(const struct result_set *set, const struct result_pool *result);
/* How long a task's work took in this pool's rounds. It is calibrated at the CPU's best speed. */
double derived_work_ns(const struct result_set *set, const struct result_pool *result);
/* The percentage of those CPUs' time that went into the tasks' own computation. */
struct quartiles derived_efficiency(const struct result_set *set, const struct result_pool *result);

struct quartiles derived_threads_per_burst(const struct result_pool *result);

/* The mean wait less the ideal queue's, round by round. */
struct quartiles derived_excess_wait(const struct result_pool *result);

/* The metric that counts the samples behind a percentile: the timed tasks, or those of its class.
 * Free it with g_free. */
char *derived_sample_metric(const char *metric);
/* Whether enough samples lie beyond a percentile (0 to 100) for it to be worth showing. */
bool derived_percentile_is_backed(double samples, double percentile);

/* Two costs per task, at one task size. */
struct cost_pair {
    double work;
    double creating, reusing;
};

enum crossover { CROSSOVER_NEVER, CROSSOVER_WITHIN, CROSSOVER_ALWAYS };

/* Where creating comes to cost less than (1 + margin) times reusing, and stays so. costs is sorted
 * by work, and count is at least 1. Sets *work for CROSSOVER_WITHIN alone. */
enum crossover derived_crossover(const struct cost_pair *costs, size_t count, double margin,
                                 double *work);

#endif
