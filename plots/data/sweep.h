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

/* A pool that has no point at some steps, for one reason. */
struct sweep_gap {
    char *label;
    enum trial_status status;
    GString *values; /* Of the swept key, with commas between. */
};

struct swept_cases {
    const GPtrArray *sets;
    const struct result_case *first;
    const char *key;
    GPtrArray *lines; /* Of struct sweep_line. */
    GPtrArray *gaps;  /* Of struct sweep_gap. */
};

struct sweep_query {
    bool (*suits)(const struct traits *traits); /* NULL suits any case. */
    const char *key; /* "workers" or a workload's key. NULL makes each case a sweep. */
    bool skip_zero;
};

/* The sweeps (struct swept_cases) of the shown pools that have a line of two steps or more, or any
 * line if the query has no key. A report leads with the first, so paced workloads come before
 * others, and each workload starts with its longest sweep. They borrow from the source. */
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
