#include "results/model/result_set.h"

#include "results/base/text.h"
#include "results/model/metrics.h"

#include <math.h>

static void pool_free(struct result_pool *result)
{
    g_array_unref(result->store->cells);
    g_hash_table_unref(result->store->rounds);
    g_hash_table_unref(result->store->short_rounds);
    facts_clear(&result->store->percentiles);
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
        pool_free(result_pool_at(each, i));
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
        case_free(result_case_at(set, i));
    g_ptr_array_unref(set->cases);
    g_array_unref(set->rows);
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
        g_ptr_array_extend(pools, result_case_at(set, i)->results, NULL, NULL);
}

struct result_row result_set_row(const struct result_set *set, guint index, struct facts *figures)
{
    struct result_row row = g_array_index(set->rows, struct result_row, index);
    for (guint i = row.first_cell; i < row.end_cell; i++) {
        struct result_cell cell = g_array_index(row.pool->store->cells, struct result_cell, i);
        facts_append(figures,
                     (struct fact){g_quark_to_string(cell.metric), FACT_NUMBER, cell.value, NULL});
    }
    return row;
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
    /* Histograms are decoded on demand, because a large file has thousands and few are used. */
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

GArray *result_pool_every_value(const struct result_pool *result, const char *metric)
{
    GArray *values = round_values_new();
    GQuark wanted = g_quark_try_string(metric);
    const GArray *cells = result->store->cells;
    bool long_only = metric_needs_long_trial(metric);
    for (guint i = 0; i < cells->len; i++) {
        const struct result_cell *cell = &g_array_index(cells, struct result_cell, i);
        if (cell->metric != wanted)
            continue;
        struct round_value value = {
            cell->round, cell->value,
            g_hash_table_contains(result->store->short_rounds, GINT_TO_POINTER(cell->round))};
        if (!value.is_short || !long_only)
            g_array_append_val(values, value);
    }
    /* The --explain counters come from one extra trial, so report such a counter as a single
     * round. */
    struct round_value counted = {0, facts_number(&result->explained.per_operation, metric), false};
    if (values->len == 0 && result->rounds && isfinite(counted.value))
        g_array_append_val(values, counted);
    g_array_sort(values, by_round);
    return values;
}

GArray *result_pool_values(const struct result_pool *result, const char *metric)
{
    g_autoptr(GArray) values = result_pool_every_value(result, metric);
    /* Keep every round of a total, such as the count of tasks. A total grows with the trial's
     * length, so its short and long rounds always disagree. */
    bool is_total = metric_describe(metric).goal == METRIC_NEITHER || metric_divisor(metric);
    return is_total ? g_steal_pointer(&values) : round_values_that_count(values);
}

double result_pool_percentile(const struct result_pool *result, const char *metric)
{
    double percentile = metric_percentile(metric);
    struct facts *known = &result->store->percentiles;
    if (percentile == 0 || !result->store->merges_percentiles)
        return NAN;
    if (isnan(facts_number(known, metric))) {
        g_autofree char *timing = metric_timing(metric);
        struct histogram *merged = result_pool_histogram(result, timing);
        if (!merged)
            return NAN;
        facts_put_number(known, metric, (double)histogram_percentile(merged, percentile));
        histogram_free(merged);
    }
    return facts_number(known, metric);
}

struct quartiles result_pool_quartiles(const struct result_pool *result, const char *metric)
{
    g_autoptr(GArray) values = result_pool_values(result, metric);
    struct quartiles quartiles = quartiles_of(values);
    double of_all_tasks = result_pool_percentile(result, metric);
    quartiles.median = isnan(of_all_tasks) ? quartiles.median : of_all_tasks;
    return quartiles;
}

double result_pool_median(const struct result_pool *result, const char *metric)
{
    return quartiles_median(result_pool_quartiles(result, metric));
}

bool result_pool_was_sliced(const struct result_pool *result)
{
    return result_pool_median(result, METRIC_SLICES) > 1;
}

double result_pool_total(const struct result_pool *result, const char *metric)
{
    g_autoptr(GArray) values = result_pool_values(result, metric);
    double sum = 0;
    for (guint i = 0; i < values->len; i++)
        sum += g_array_index(values, struct round_value, i).value;
    return sum;
}

double result_pool_long_median(const struct result_pool *result, const char *metric)
{
    g_autoptr(GArray) values = result_pool_every_value(result, metric);
    g_autoptr(GArray) long_values = round_values_of_length(values, false);
    return quartiles_median(quartiles_of(long_values));
}
