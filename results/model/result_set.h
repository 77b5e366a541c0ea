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

/* Stores the rows of one pool compactly, in a fraction of the memory of their JSON trees. */
struct result_store {
    int family; /* The family_index of an imported benchmark. */
    /* Each element is a struct result_cell. There is one for every finite number of every row. */
    GArray *cells;
    GHashTable *rounds;       /* The set of rounds seen. */
    GHashTable *short_rounds; /* The set of rounds whose trials were short. */
    /* Maps a metric to a GPtrArray of histograms in base64. The table may be NULL. */
    GHashTable *histograms;
    /* Whether a percentile is taken from the rounds' merged histogram. File formats 1 and 2 use the
     * median of the rounds' percentiles instead. */
    bool merges_percentiles;
    struct facts percentiles; /* A cache for result_pool_percentile. */
};

struct result_cell {
    GQuark metric;
    int round;
    double value;
};

/* The results of one pool on one case. */
struct result_pool {
    char *name; /* The name has the form CASE/LABEL. */
    char *label;
    /* The spec that the user typed for the pool, or NULL if the plan lacks it. */
    char *spec;
    size_t rounds; /* The number of rows. */
    /* This is "median" or "mean" if an imported file has only that aggregate, and NULL
     * otherwise. */
    const char *aggregate;
    struct failure failure;       /* A pool that failed may have no rows. */
    struct row_settings settings; /* The settings are taken from the pool's first row. */
    /* The CPUs of each worker in the pool's first row, or NULL if the pool has no rows. */
    GStrv worker_cpus;
    struct explanation explained;
    struct setup setup; /* The setup is taken from the pool's first row. */
    struct result_store *store;
};

/* Locates one row among its pool's cells. */
struct result_row {
    const struct result_pool *pool;
    int round;
    guint first_cell, end_cell;
};

struct result_case {
    char *name;
    struct case_id id;
    struct traits traits;
    /* Each element is a struct result_pool, in the order in which the user gave the pools. */
    GPtrArray *results;
    /* The first pool's label. An interrupted run may have no result for that pool. */
    char *baseline;
    /* These come from the plan, and are 0 or NULL if the file does not record them. */
    int pools, rounds, max_rounds;
    double horizon_ns;
    char *pin, *time;
};

struct result_set {
    char *path;
    struct run_context *run; /* The run's context is never NULL. */
    GPtrArray *cases;        /* Each element is a struct result_case, in the order of the plan. */
    /* Each element is a struct result_row, in the order of the file. An imported set has none. */
    GArray *rows;
    guint unrun_cases; /* Counts the planned cases that have neither a row nor a failure. */
    const char *first_unrun_case;
    /* Set if another program wrote the file with Google Benchmark. The set then has one case with
     * no baseline, and a pool for each benchmark. Its rounds are repetitions, which cannot be
     * paired. */
    bool imported;
};

#define RESULT_JOURNAL_SUFFIX ".journal"
enum { RESULT_FORMAT = 3, RESULT_FILE_LIMIT_MB = 512 };

void result_set_free(struct result_set *set);

/* Returns false if the run was interrupted or is still going. */
bool result_set_complete(const struct result_set *set);

/* Appends every struct result_pool of the set to `pools`, case by case. */
void result_set_list_pools(const struct result_set *set, GPtrArray *pools);

/* Returns an element of set->rows, and adds that row's numbers to the empty `figures`. */
struct result_row result_set_row(const struct result_set *set, guint index, struct facts *figures);

/* Whether the pool had a fault. Being unsupported or skipped is not a fault. */
bool result_pool_failed(const struct result_pool *result);

/* Merges the rounds' histograms of this name, such as "wait" or "ideal_latency". Returns NULL if
 * there are none. The caller frees the result. */
struct histogram *result_pool_histogram(const struct result_pool *result, const char *metric);

/* Returns the names of the task classes in the case's mix, or NULL if there is no mix. Free them
 * with g_strfreev. */
GStrv result_pool_classes(const struct result_pool *result);

/* Returns a struct round_value for each row that has the metric, by rising round. Short rounds are
 * left out if the metric needs a long trial. The caller unrefs the array. */
GArray *result_pool_every_value(const struct result_pool *result, const char *metric);
/* Like result_pool_every_value, but drops the short rounds if they disagree with the long ones. */
GArray *result_pool_values(const struct result_pool *result, const char *metric);
/* For a key such as latency_p99_ns, returns that percentile over the tasks of all the long rounds
 * together. Returns NAN for any other key, or if the file has no histogram for the key. */
double result_pool_percentile(const struct result_pool *result, const char *metric);
/* Returns the quartiles of result_pool_values. For a percentile, result_pool_percentile replaces
 * the median where it can, because a median of the rounds would ignore the tasks of the slow
 * rounds. */
struct quartiles result_pool_quartiles(const struct result_pool *result, const char *metric);
/* Returns the median from result_pool_quartiles, or NAN if no round has the metric. */
double result_pool_median(const struct result_pool *result, const char *metric);
/* Returns the median of the long rounds alone. Use it for totals such as task counts, which grow
 * with the trial's length. */
double result_pool_long_median(const struct result_pool *result, const char *metric);
/* Returns the sum of result_pool_values, or 0 if no row has the metric. */
double result_pool_total(const struct result_pool *result, const char *metric);

/* Whether the pool's trials were timed in short slices, as some trials in file format 2 were. */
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
