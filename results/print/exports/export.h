/* A result file in the formats of other tools. The caller checks the stream for errors. */
#ifndef RESULTS_PRINT_EXPORTS_EXPORT_H
#define RESULTS_PRINT_EXPORTS_EXPORT_H

#include "results/model/result_set.h"

#include <stdio.h>

struct export_request {
    const struct result_set *set;
    GPtrArray *results;  /* Of struct result_pool: all of the set's, or one. */
    const char *metric;  /* One of the format's metrics, or NULL for its default. */
    GPtrArray *warnings; /* The format adds a sentence for each thing that it left out. */
};

struct export_format {
    const char *name;
    /* Lists the metrics of these pools that the format can write, as borrowed strings and then
     * NULL. */
    GPtrArray *(*metrics)(const GPtrArray *results);
    /* Writes nothing if it fails. */
    bool (*write)(const struct export_request *request, FILE *out, GError **error);
};

extern const struct export_format export_csv, export_hgrm, export_hlog, export_bencher,
    export_github, export_perfetto;

enum setting_group { WORKLOAD_SETTINGS, POOL_SETTINGS, SETTING_GROUPS };
const struct facts *export_settings_of(const struct result_pool *result, enum setting_group group);

/* Each of these gives borrowed strings and then NULL. The caller unrefs the array. */

/* The rows' numeric keys: the known metrics in the order of metric_table.h, then the others
 * sorted. */
GPtrArray *export_row_metrics(const GPtrArray *results);
/* The names of the histograms, sorted. */
GPtrArray *export_histogram_metrics(const GPtrArray *results);
/* The keys of the workloads' or the pools' settings, sorted. */
GPtrArray *export_settings(const GPtrArray *results, enum setting_group group);

bool export_includes(const struct export_request *request, const struct result_pool *result);
void export_warn(const struct export_request *request, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Returns true, and adds a warning, if the pool failed. Its figures would mislead. */
bool export_skips_failed(const struct export_request *request, const struct result_pool *result);

#endif
