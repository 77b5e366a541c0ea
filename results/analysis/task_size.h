/* How large a task must be before a pool's overhead, or a new thread's, stops mattering. */
#ifndef RESULTS_ANALYSIS_TASK_SIZE_H
#define RESULTS_ANALYSIS_TASK_SIZE_H

#include "results/analysis/compared_case.h"

/* A new thread counts as being as cheap as a reused one if it is slower by less than this
 * fraction. */
#define TASK_SIZE_CREATION_MARGIN 0.1

struct crossover {
    enum { CROSSOVER_NEVER, CROSSOVER_WITHIN, CROSSOVER_ALWAYS } found;
    /* For CROSSOVER_WITHIN, this is the interpolated task size at the crossover. For NEVER it is
     * the largest size measured, and for ALWAYS the smallest. It is NAN if fewer than two sizes
     * were measured. */
    double work_ns;
};

/* Holds the task-size thresholds of one pool along one sweep of `work`. */
struct task_sizes {
    GPtrArray *sweep; /* Each element is a struct compared_case, sorted by rising work. */
    const char *label;
    /* The task sizes from which the pool's efficiency stays above 50% and above 90%. */
    struct crossover half_efficient, mostly_efficient;
    const char *creating; /* The label of the pool that starts a thread for each task, or NULL if
                             the sweep has none. */
    /* The task size from which `creating` is within the creation margin of this pool. */
    struct crossover creation;
    bool creation_is_shown; /* The intervals at both ends of the sweep confirm `creation`. */
    bool creating_has_more_cpus;
};

/* Returns a struct task_sizes for each pool of each sweep of `work` among the throughput cases,
 * longest sweep first. The caller unrefs the array. */
GArray *task_sizes_find(const GPtrArray *cases);

/* Two costs per task, at one task size. */
struct cost_pair {
    double work;
    double higher, lower;
};

/* Finds the task size from which the higher cost stays under 1 + margin times the lower. The costs
 * must be sorted by work. */
struct crossover task_size_crossover(const struct cost_pair *costs, size_t count, double margin);

#endif
