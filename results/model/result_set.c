#include "results/model/result_set.h"

#include "results/base/text.h"
#include "results/model/metrics.h"

#include <math.h>
#include <stdlib.h>

static void pool_free(struct result_pool *result)
{
    g_array_unref(result->store->cells);
    g_hash_table_unref(result->store->rounds);
    if (result->store->histograms)
        g_hash_table_unref(result->store->histograms);
    g_free(result->store);
    failure_clear(&result->failure);
    row_settings_clear(&result->settings);
    g_strfreev(result->worker_cpus);
    explanation_clear(&result->explained);
    g_free(result->name);
    g_free(result->label);
    g_free(result->spec);
    g_free(result);
}

static void case_free(struct result_case *each)
{
    for (guint i = 0; i < each->results->len; i++)
        pool_free(each->results->pdata[i]);
    g_ptr_array_unref(each->results);
    facts_clear(&each->id.assignments);
    g_free(each->name);
    g_free(each->baseline);
    g_free(each->pin);
    g_free(each->time);
    g_free(each);
}

void result_set_free(struct result_set *set)
{
    if (!set)
        return;
    for (guint i = 0; i < set->cases->len; i++)
        case_free(set->cases->pdata[i]);
    g_ptr_array_unref(set->cases);
    run_context_free(set->run);
    g_free(set->path);
    g_free(set);
}

bool result_set_complete(const struct result_set *set)
{
    return !set->run->unfinished;
}

void result_set_list_pools(const struct result_set *set, GPtrArray *pools)
{
    for (guint i = 0; i < set->cases->len; i++)
        g_ptr_array_extend(pools, ((struct result_case *)set->cases->pdata[i])->results, NULL,
                           NULL);
}

bool result_pool_failed(const struct result_pool *result)
{
    return status_is_fault(result->failure.status);
}

struct histogram *result_pool_histogram(const struct result_pool *result, const char *metric)
{
    GHashTable *histograms = result->store->histograms;
    const GPtrArray *encoded = histograms ? g_hash_table_lookup(histograms, metric) : NULL;
    if (!encoded)
        return NULL;
    /* Decoded only here, since a table needs none and a large file has thousands. */
    g_autoptr(GError) error = NULL;
    struct histogram *histogram = histogram_decode_all(encoded, &error);
    if (!histogram) {
        g_autofree char *name = text_for_terminal(result->name);
        g_printerr("poolbench: warning: leaving out the %s of %s: %s\n", metric, name,
                   error->message);
    }
    return histogram;
}

GStrv result_pool_classes(const struct result_pool *result)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    bool any = false;
    const struct result_cell *cells = (struct result_cell *)result->store->cells->data;
    for (guint i = 0; i < result->store->cells->len && cells[i].round == cells[0].round; i++) {
        const char *key = g_quark_to_string(cells[i].metric);
        g_autofree char *name = g_str_has_suffix(key, "_tasks") ? metric_class_name(key) : NULL;
        if (name)
            g_strv_builder_add(names, name);
        any |= name != NULL;
    }
    return any ? g_strv_builder_end(names) : NULL;
}

static int by_round(const void *left, const void *right)
{
    const struct round_value *a = left, *b = right;
    return (a->round > b->round) - (a->round < b->round);
}

GArray *result_pool_values(const struct result_pool *result, const char *metric)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(struct round_value));
    GQuark wanted = g_quark_try_string(metric);
    const GArray *cells = result->store->cells;
    for (guint i = 0; i < cells->len; i++) {
        const struct result_cell *cell = &g_array_index(cells, struct result_cell, i);
        if (cell->metric == wanted)
            g_array_append_vals(values, &(struct round_value){cell->round, cell->value}, 1);
    }
    g_array_sort(values, by_round);
    return values;
}

static int by_size(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double *round_values_sorted(const GArray *values)
{
    double *sorted = g_new(double, values->len + 1);
    for (guint i = 0; i < values->len; i++)
        sorted[i] = g_array_index(values, struct round_value, i).value;
    qsort(sorted, values->len, sizeof *sorted, by_size);
    return sorted;
}

static double quantile(const double *sorted, size_t count, double fraction)
{
    double rank = fraction * (double)(count - 1);
    double below = sorted[(size_t)floor(rank)], above = sorted[(size_t)ceil(rank)];
    return below + (above - below) * (rank - floor(rank));
}

struct quartiles quartiles_of(const GArray *values)
{
    size_t count = values->len;
    if (count == 0)
        return (struct quartiles){0};
    g_autofree double *sorted = round_values_sorted(values);
    return (struct quartiles){.count = count,
                              .median = quantile(sorted, count, 0.5),
                              .low_quartile = quantile(sorted, count, 0.25),
                              .high_quartile = quantile(sorted, count, 0.75)};
}

struct quartiles result_pool_quartiles(const struct result_pool *result, const char *metric)
{
    g_autoptr(GArray) values = result_pool_values(result, metric);
    return quartiles_of(values);
}

double result_pool_total(const struct result_pool *result, const char *metric)
{
    g_autoptr(GArray) values = result_pool_values(result, metric);
    double sum = 0;
    for (guint i = 0; i < values->len; i++)
        sum += g_array_index(values, struct round_value, i).value;
    return sum;
}
