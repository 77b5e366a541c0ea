/* The sweeps of one key, as a line for each pool of each file. */
#ifndef PLOTS_DATA_SWEEP_H
#define PLOTS_DATA_SWEEP_H

#include "plots/data/source.h"

struct sweep_step {
    double x; /* The swept key's value. */
    const struct result_pool *result;
    const struct compared_pool *pool;
};

/* One pool of one file, along a sweep. */
struct sweep_line {
    const struct result_set *set;
    guint file;
    const char *pool;
    char *label;   /* The pool, and its file's number if there are several. */
    GArray *steps; /* Of struct sweep_step, by rising x. Never empty. */
};

/* The steps at which one pool has no point, all with the same status. */
struct sweep_gap {
    char *label;
    enum trial_status status;
    GString *values; /* The swept key's values at those steps, separated by commas. */
};

struct swept_cases {
    const GPtrArray *sets;
    const struct result_case *first;
    const char *key;
    GPtrArray *lines; /* Of struct sweep_line. */
    GPtrArray *gaps;  /* Of struct sweep_gap. */
};

struct sweep_query {
    bool (*suits)(const struct traits *traits); /* Chooses the cases; NULL accepts all. */
    const char *key; /* "workers" or a workload's key. NULL makes each case a sweep. */
    bool skip_zero;
};

/* Returns the sweeps (struct swept_cases) that match the query, which borrow from the source. If
 * the query has a key, some shown pool must have two different values of it. A report leads with
 * the first sweep, so paced workloads come first, and each workload's longest sweep before its
 * others. */
GPtrArray *sweep_find(const struct source *source, struct sweep_query query);

static inline const struct sweep_step *sweep_step_at(const struct sweep_line *line, guint index)
{
    return &g_array_index(line->steps, struct sweep_step, index);
}

static inline struct sweep_line *sweep_line_at(const struct swept_cases *sweep, guint index)
{
    return sweep->lines->pdata[index];
}

#endif
