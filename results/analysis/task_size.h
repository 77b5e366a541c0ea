/* How large a task must be before a pool's overhead, or a new thread's, stops mattering. */
#ifndef RESULTS_ANALYSIS_TASK_SIZE_H
#define RESULTS_ANALYSIS_TASK_SIZE_H

#include "results/analysis/compared_case.h"

/* A new thread costs as little as a reused one once it is less than this much slower. */
#define TASK_SIZE_CREATION_MARGIN 0.1

struct crossover {
    enum { CROSSOVER_NEVER, CROSSOVER_WITHIN, CROSSOVER_ALWAYS } found;
    /* Within the sweep, the size is interpolated. Otherwise it is the largest or the smallest size
     * that was measured. It is NAN if fewer than two sizes count. */
    double work_ns;
};

/* One pool along one sweep of `work`. */
struct task_sizes {
    GPtrArray *sweep; /* Of struct compared_case, by rising work. */
    const char *label;
    struct crossover half_efficient, mostly_efficient; /* From where it stays above 50% and 90%. */
    const char *creating;      /* The sweep's pool that starts a thread for each task, or NULL. */
    struct crossover creation; /* From where that pool stays within the margin of this one. */
    bool creation_is_shown;    /* The intervals at the two ends of the sweep bear that out. */
    bool creating_has_more_cpus;
};

/* A struct task_sizes for each pool of each such sweep among `cases`. The longest sweep is first.
 * The caller unrefs the array. */
GArray *task_sizes_find(const GPtrArray *cases);

/* Two costs per task, at one task size. */
struct cost_pair {
    double work;
    double higher, lower;
};

/* Where the higher cost comes to be less than 1 + margin times the lower, and stays so. The costs
 * are sorted by work. */
struct crossover task_size_crossover(const struct cost_pair *costs, size_t count, double margin);

#endif
