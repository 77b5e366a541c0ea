#include "results/print/exports/export.h"

#include "results/model/metrics.h"

#include <string.h>

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

GPtrArray *export_append_sorted(GPtrArray *names, GHashTable *set)
{
    guint count = 0;
    g_autofree void **rest = g_hash_table_get_keys_as_array(set, &count);
    qsort(rest, count, sizeof *rest, by_text);
    for (guint i = 0; i <= count; i++)
        g_ptr_array_add(names, rest[i]);
    return names;
}

GPtrArray *export_row_metrics(const GPtrArray *results)
{
    g_autoptr(GHashTable) held = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < results->len; i++) {
        const GArray *cells = export_result_at(results, i)->store->cells;
        for (guint j = 0; j < cells->len; j++)
            g_hash_table_add(held, (char *)g_quark_to_string(
                                       g_array_index(cells, struct result_cell, j).metric));
        const struct facts *counters = &export_result_at(results, i)->explained.per_operation;
        for (size_t j = 0; j < counters->count; j++)
            g_hash_table_add(held, (char *)counters->items[j].key);
    }
    GPtrArray *names = g_ptr_array_new();
    for (const struct metric *metric = metrics; metric->name; metric++)
        if (g_hash_table_remove(held, metric->name))
            g_ptr_array_add(names, (char *)metric->name);
    return export_append_sorted(names, held);
}

GPtrArray *export_histogram_metrics(const GPtrArray *results)
{
    g_autoptr(GHashTable) held = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < results->len; i++) {
        GHashTable *histograms = export_result_at(results, i)->store->histograms;
        g_autoptr(GList) names = histograms ? g_hash_table_get_keys(histograms) : NULL;
        for (const GList *name = names; name; name = name->next)
            g_hash_table_add(held, name->data);
    }
    return export_append_sorted(g_ptr_array_new(), held);
}

bool export_includes(const struct export_request *request, const struct result_pool *result)
{
    return request->results->len > 1 || export_result_at(request->results, 0) == result;
}

void export_warn(const struct export_request *request, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(request->warnings, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

bool export_skips_failed(const struct export_request *request, const struct result_pool *result)
{
    if (!result_pool_failed(result))
        return false;
    export_warn(request, "leaving out %s, which failed (%s): %s", result->name,
                status_name(result->failure.status), result->failure.reason);
    return true;
}
