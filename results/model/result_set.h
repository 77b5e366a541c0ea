/* A result file in memory: its rows, grouped by case and pool. */
#ifndef RESULTS_MODEL_RESULT_SET_H
#define RESULTS_MODEL_RESULT_SET_H

#include "results/model/context.h"
#include "results/model/details.h"
#include "results/model/histogram.h"
#include "results/model/metrics.h"
#include "results/model/setup.h"
#include "results/model/status.h"

#include <glib.h>
#include <json.h>
#include <stdbool.h>

/* One pool on one case. */
struct result_pool {
    char *name; /* CASE/LABEL */
    char *label;
    char *spec;               /* From the plan, or NULL. */
    bool reference;           /* It has no size, and stands beside a sweep over workers. */
    size_t rounds;            /* The number of rows. */
    json_object *sample;      /* Its first row, for what every round shares, such as pool_params. */
    json_object *explanation; /* NULL, or what --explain counted. */
    const char *aggregate;    /* NULL, or "median" or "mean" if that is its one row. */
    char *status;             /* NULL, or the status of its failure; there may then be no rows. */
    char *reason;
    bool expected;                /* Its suite declared that failure. */
    struct failure failure;       /* With one, there may be no rows. */
    struct row_settings settings; /* From its first row. */
    GStrv worker_cpus;            /* Likewise; NULL with no row. */
    struct explanation explained;
    struct setup setup;         /* From its first row, whether or not the sample is kept. */
    struct result_store *store; /* Read it through the functions below. */
};

struct result_case {
    char *name;
    struct case_id id;
    struct traits traits;
    char *workload;
    char *headline;
    GPtrArray *results; /* Of struct result_pool, in the order in which the pools were given. */
    char *baseline;     /* The first pool's label. An interrupted run may have no result for it. */
    /* From the plan. 0, or NULL, where the file has none. */
    int pools, rounds, max_rounds;
    char *pin, *time;
};

struct result_set {
    char *path;
    json_object *context;
    struct run_context *run; /* Never NULL. */
    GPtrArray *cases;        /* Of struct result_case, in the order of the plan. */
    guint unrun_cases;       /* Planned, but with neither a row nor a failure. */
    const char *first_unrun_case;
    /* Another program wrote it with Google Benchmark. It has one case, with no baseline, and a
     * series for each benchmark, whose rounds are repetitions that pair with nothing. */
    union {
        bool imported;
        bool foreign;
    };
};

#define RESULT_NO_TIMING "no timing" /* The status of a foreign row such as a complexity fit. */
#define RESULT_JOURNAL_SUFFIX ".journal"
enum { RESULT_FORMAT = 2, RESULT_FILE_LIMIT_MB = 512 };

/* Reads a result file, or a journal if path names one or if only PATH.journal exists.
 * NULL, with the cause and the cure in *error, for a file that cannot be used. */
struct result_set *result_set_load(const char *path, GError **error);
/* The same with no series' sample, which is most of the memory when series are many. */
struct result_set *result_set_load_numbers(const char *path, GError **error);
void result_set_free(struct result_set *set);

/* False if the run was interrupted or is still going. */
bool result_set_complete(const struct result_set *set);

/* Whether its status is a fault, and not only that there is nothing to measure. */
bool result_pool_failed(const struct result_pool *result);

/* The rounds merged, for a name such as "wait" or "ideal_latency"; NULL if none. The caller frees
 * it. */
struct histogram *result_pool_histogram(const struct result_pool *result, const char *metric);

/* The names of its mix's classes; NULL if it has none. Free them with g_strfreev. */
GStrv result_pool_classes(const struct result_pool *result);

/* One metric over the rounds of a series. */
struct quartiles {
    size_t count; /* 0 if no row has the metric. */
    double median;
    double low_quartile, high_quartile;
};

struct quartiles result_pool_quartiles(const struct result_pool *result, const char *metric);
/* The sum over the rounds; 0 if no row has the metric. */
double result_pool_total(const struct result_pool *result, const char *metric);

struct round_value {
    int round;
    double value;
};

/* A struct round_value for each row that has the metric, by rising round. The caller unrefs it. */
GArray *result_pool_values(const struct result_pool *result, const char *metric);

/* Of an array of struct round_value. */
struct quartiles quartiles_of(const GArray *values);
/* The values alone, rising. The caller frees them with g_free. */
double *round_values_sorted(const GArray *values);

#endif
