/* Finds sweeps: groups of cases that differ only in the value of one key. A sweep has a line to
 * plot for each pool of each file. */
#ifndef PLOTS_DATA_SWEEP_H
#define PLOTS_DATA_SWEEP_H

#include "plots/data/source.h"

struct sweep_step {
    double x; /* The swept key's value. */
    const struct result_pool *result;
    const struct compared_pool *pool;
};

/* The results of one pool of one file at each step of a sweep. */
struct sweep_line {
    const struct result_set *set;
    guint file;
    const char *pool;
    const char *label; /* The pool's name, plus the file's number if there are several files. */
    struct style style;
    GArray *steps; /* Each element is a struct sweep_step, sorted by x. The array is never empty. */
};

struct swept_cases {
    const GPtrArray *sets;
    const struct result_case *first; /* The case with the lowest value of `key`. */
    const char *key;
    GPtrArray *lines; /* Each element is a struct sweep_line. */
    /* Each element is the struct shown_pool of a step that has no result, such as a failed step. */
    GArray *gaps;
    guint workload_order; /* Sorts the sweeps by the first appearance of their workload. */
};

struct sweep_query {
    bool (*suits)(const struct traits *traits); /* Chooses the cases; NULL accepts all. */
    /* The swept key: "workers" or a workload's key. If it is NULL, each case is a sweep of its
     * own. */
    const char *key;
    bool skip_zero; /* Leave out the step at which the key is 0. */
};

/* Returns the sweeps (struct swept_cases) that match the query. They borrow from the source. If the
 * query has a key, a sweep is kept only if some shown pool ran with two different values of that
 * key.
 *
 * The order matters because a report opens with the first sweep. Paced workloads come first, and
 * within a workload the longest sweep comes first. */
GPtrArray *sweep_find(const struct source *source, struct sweep_query query);

static inline const struct swept_cases *sweep_at(const GPtrArray *sweeps, guint index)
{
    return sweeps->pdata[index];
}

static inline const struct sweep_step *sweep_step_at(const struct sweep_line *line, guint index)
{
    return &g_array_index(line->steps, struct sweep_step, index);
}

static inline struct sweep_line *sweep_line_at(const struct swept_cases *sweep, guint index)
{
    return sweep->lines->pdata[index];
}

#endif
