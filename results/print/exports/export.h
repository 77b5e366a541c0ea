/* Exports a result file in the formats of other tools. The caller checks the stream for errors. */
#ifndef RESULTS_PRINT_EXPORTS_EXPORT_H
#define RESULTS_PRINT_EXPORTS_EXPORT_H

#include "results/model/result_set.h"

#include <stdio.h>

struct export_request {
    const struct result_set *set;
    /* Each element is a struct result_pool. The array holds either all of the set's pools or just
     * one. */
    GPtrArray *results;
    const char *metric;  /* The metric to export, or NULL for the format's default. */
    GPtrArray *warnings; /* The exporter adds a sentence here for each thing that it leaves out. */
};

struct export_format {
    const char *name;
    /* Returns the names of the metrics that the format can write for these pools. The strings are
     * borrowed, and the last element is NULL. */
    GPtrArray *(*metrics)(const GPtrArray *results);
    /* Writes the export to `out`. On failure, it writes nothing. */
    bool (*write)(const struct export_request *request, FILE *out, GError **error);
};

extern const struct export_format export_csv, export_hgrm, export_hlog, export_bencher,
    export_github, export_perfetto;

static inline const struct result_pool *export_result_at(const GPtrArray *results, guint index)
{
    return results->pdata[index];
}

/* The next three functions each return an array of borrowed strings whose last element is NULL. The
 * caller unrefs the array. */

/* Returns the rows' numeric keys. The known metrics come first, in the order of metric_table.h, and
 * the other keys follow in sorted order. */
GPtrArray *export_row_metrics(const GPtrArray *results);
/* Returns the names of the histograms, sorted. */
GPtrArray *export_histogram_metrics(const GPtrArray *results);
/* Appends the strings in the hash set to `names`, sorted, and returns `names`. */
GPtrArray *export_append_sorted(GPtrArray *names, GHashTable *set);

bool export_includes(const struct export_request *request, const struct result_pool *result);
void export_warn(const struct export_request *request, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Returns true, and adds a warning, if the pool failed. A failed pool's measurements would
 * mislead. */
bool export_skips_failed(const struct export_request *request, const struct result_pool *result);

#endif
