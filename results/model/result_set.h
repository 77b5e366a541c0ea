/* A result file in memory: its rows, grouped by case and pool. */
#ifndef RESULTS_MODEL_RESULT_SET_H
#define RESULTS_MODEL_RESULT_SET_H

#include "results/model/context.h"
#include "results/model/details.h"
#include "results/model/histogram.h"
#include "results/model/metrics.h"
#include "results/model/round_values.h"
#include "results/model/setup.h"
#include "results/model/status.h"

#include <glib.h>
#include <stdbool.h>

/* The rows of a pool, in a fraction of the memory of their JSON trees. */
struct result_store {
    int family;               /* Of an imported benchmark. */
    GArray *cells;            /* Of struct result_cell: every finite number of every row. */
    GHashTable *rounds;       /* The set of rounds seen. */
    GHashTable *short_rounds; /* Those of them whose trials were short. */
    GHashTable *histograms;   /* NULL, or from a metric to a GPtrArray of base64 strings. */
    bool merges_percentiles;  /* False for formats 1 and 2, whose figures stay as they were. */
    struct facts percentiles; /* A cache for result_pool_percentile. */
};

struct result_cell {
    GQuark metric;
    int round;
    double value;
};

/* One pool on one case. */
struct result_pool {
    char *name; /* CASE/LABEL */
    char *label;
    char *spec;                   /* From the plan, or NULL. */
    size_t rounds;                /* The number of rows. */
    const char *aggregate;        /* NULL, or "median" or "mean" if that is its one row. */
    struct failure failure;       /* With one, there may be no rows. */
    struct row_settings settings; /* From its first row. */
    GStrv worker_cpus;            /* Likewise; NULL with no row. */
    struct explanation explained;
    struct setup setup; /* From its first row. */
    struct result_store *store;
};

struct result_case {
    char *name;
    struct case_id id;
    struct traits traits;
    GPtrArray *results; /* Of struct result_pool, in the order in which the pools were given. */
    char *baseline;     /* The first pool's label. An interrupted run may have no result for it. */
    /* From the plan. 0, or NULL, where the file has none. */
    int pools, rounds, max_rounds;
    double horizon_ns;
    char *pin, *time;
};

struct result_set {
    char *path;
    struct run_context *run; /* Never NULL. */
    GPtrArray *cases;        /* Of struct result_case, in the order of the plan. */
    guint unrun_cases;       /* Planned, but with neither a row nor a failure. */
    const char *first_unrun_case;
    /* Another program wrote it with Google Benchmark. It has one case, with no baseline, and a
     * pool for each benchmark, whose rounds are repetitions that pair with nothing. */
    bool imported;
};

#define RESULT_JOURNAL_SUFFIX ".journal"
enum { RESULT_FORMAT = 3, RESULT_FILE_LIMIT_MB = 512 };

void result_set_free(struct result_set *set);

/* False if the run was interrupted or is still going. */
bool result_set_complete(const struct result_set *set);

/* Adds every struct result_pool of the set, case by case. */
void result_set_list_pools(const struct result_set *set, GPtrArray *pools);

/* Whether its status is a fault, and not only that there is nothing to measure. */
bool result_pool_failed(const struct result_pool *result);

/* The rounds merged, for a name such as "wait" or "ideal_latency"; NULL if none. The caller frees
 * it. */
struct histogram *result_pool_histogram(const struct result_pool *result, const char *metric);

/* The names of its mix's classes; NULL if it has none. Free them with g_strfreev. */
GStrv result_pool_classes(const struct result_pool *result);

/* A struct round_value for each row that has the metric, by rising round, but for the short rounds
 * of a metric_needs_long_trial. The caller unrefs it. */
GArray *result_pool_every_value(const struct result_pool *result, const char *metric);
/* The same, less any short rounds with which the long rounds disagree. */
GArray *result_pool_values(const struct result_pool *result, const char *metric);
/* For a key such as latency_p99_ns: that percentile of all the long rounds' tasks together. NAN for
 * any other key, and where the file has no histogram for it. */
double result_pool_percentile(const struct result_pool *result, const char *metric);
/* Of the rounds that count. Where there is a result_pool_percentile, it stands in the median's
 * place, since a median of the rounds would leave out the tasks of the slow ones. */
struct quartiles result_pool_quartiles(const struct result_pool *result, const char *metric);
/* The median of those quartiles, or NAN if no round has the metric. */
double result_pool_median(const struct result_pool *result, const char *metric);
/* The sum over the rounds that count; 0 if no row has the metric. */
double result_pool_total(const struct result_pool *result, const char *metric);

/* Whether its trials were timed in short slices, as some in format 2 were. */
bool result_pool_was_sliced(const struct result_pool *result);

static inline const struct result_set *result_set_at(const GPtrArray *sets, size_t index)
{
    return sets->pdata[index];
}

static inline struct result_case *result_case_at(const struct result_set *set, size_t index)
{
    return set->cases->pdata[index];
}

static inline struct result_pool *result_pool_at(const struct result_case *each, size_t index)
{
    return each->results->pdata[index];
}

#endif
