#include "results/print/tables.h"

#include "results/analysis/derived.h"
#include "results/base/text.h"
#include "results/base/units.h"

#include <math.h>
#include <string.h>

/* Returns the metric's median, or NAN if it was not measured or the pool failed. */
static double median_of(const struct result_pool *result, const char *metric)
{
    return result->failure.status ? NAN : result_pool_median(result, metric);
}

/* A histogram records a wait of 0 as 1 ns, so print 1 ns as "0". */
static char *format_duration(double ns)
{
    return isnan(ns) ? g_strdup("-") : fabs(ns) <= 1 ? g_strdup("0") : units_duration(ns);
}

bool detail_tables_have_ideal_queue(const struct compared_case *each)
{
    for (size_t i = 0; i < each->pool_count; i++)
        if (!isnan(median_of(each->pools[i].result, METRIC_IDEAL_WORKERS)))
            return true;
    return false;
}

static char *ideal_note(const struct compared_pool *pool, double excess_ns)
{
    if (isnan(median_of(pool->result, METRIC_IDEAL_WORKERS)))
        return g_strdup("too many tasks for the ideal queue; lower --time");
    g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
    if (pool->shares.rejected > 0)
        g_strv_builder_add(notes, "both leave out the rejected tasks");
    if (median_of(pool->result, METRIC_TASKS_CALLER_RAN) > 0)
        g_strv_builder_add(notes, "callers ran tasks that the ideal queue gives to its workers");
    double lag_ns = median_of(pool->result, METRIC_SUBMIT_LAG_MEAN_NS);
    g_autofree char *lag = format_duration(lag_ns);
    g_autofree char *late = g_strdup_printf("the submitter was %s late", lag);
    if (excess_ns > 1 && lag_ns > excess_ns / 4)
        g_strv_builder_add(notes, late);
    g_auto(GStrv) all = g_strv_builder_end(notes);
    return g_strjoinv("; ", all);
}

static void add_ideal_table(struct page *page, const struct compared_case *each,
                            const GPtrArray *pools)
{
    g_autofree char *counterpart = g_strconcat("ideal_", each->metric.name, NULL);
    bool own = metric_find(counterpart) && strcmp(each->metric.name, METRIC_WAIT_MEAN_NS) != 0;
    const char *metric = own ? each->metric.name : METRIC_LATENCY_P99_NS;
    g_autofree char *ideal = g_strconcat("ideal_", metric, NULL);
    g_autofree char *heading =
        g_strdelimit(g_strndup(metric, strlen(metric) - strlen("_ns")), "_", ' ');
    page_add_table(page, "Against an ideal queue", "rrrrrrn",
                   (const char *[]){"pool", "workers", heading, "ideal", "wait mean", "ideal",
                                    "excess", "", NULL});
    for (guint i = 0; i < pools->len; i++) {
        const struct compared_pool *pool = compared_pool_at(pools, i);
        if (isnan(median_of(pool->result, METRIC_WAIT_MEAN_NS)))
            continue;
        struct quartiles excess = derived_excess_wait(pool->result);
        double workers = median_of(pool->result, METRIC_IDEAL_WORKERS);
        const char *columns[] = {metric, ideal, METRIC_WAIT_MEAN_NS, METRIC_IDEAL_WAIT_MEAN_NS};
        page_add_row(page, pool->label);
        page_add_cell(page, isnan(workers) ? g_strdup("-") : g_strdup_printf("%.0f", workers));
        for (size_t j = 0; j < G_N_ELEMENTS(columns); j++)
            page_add_cell(page, format_duration(median_of(pool->result, columns[j])));
        page_add_cell(page, format_duration(quartiles_median(excess)));
        page_add_cell(page, ideal_note(pool, excess.median));
    }
}

static void add_class_row(struct page *page, const struct compared_pool *pool, const char *name)
{
    static const char *const columns[] = {"mean", "p50", "p99", "max"};
    g_autofree char *count_key = g_strconcat("class_", name, "_tasks", NULL);
    double tasks = median_of(pool->result, count_key);
    if (isnan(tasks))
        return;
    page_add_row(page, pool->label);
    page_add_cell(page, g_strdup_printf("%.0f", tasks));
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        g_autofree char *key = g_strconcat("class_", name, "_latency_", columns[i], "_ns", NULL);
        page_add_cell(page, format_duration(median_of(pool->result, key)));
    }
    page_add_cell(page, g_strdup(name));
    page_add_cell(page,
                  g_strdup(metric_percentile_is_backed(tasks, 99) ? "" : "too few tasks for p99"));
}

static void add_class_table(struct page *page, const GPtrArray *pools)
{
    g_auto(GStrv) names = NULL;
    for (guint i = 0; i < pools->len && !names; i++) {
        const struct compared_pool *pool = compared_pool_at(pools, i);
        names = pool->result->failure.status ? NULL : result_pool_classes(pool->result);
    }
    if (!names)
        return;
    page_add_table(
        page, "Latency by class", "rrrrrln",
        (const char *[]){"pool", "tasks", "mean", "p50", "p99", "max", "class", "", NULL});
    for (char **name = names; *name; name++)
        for (guint i = 0; i < pools->len; i++)
            add_class_row(page, compared_pool_at(pools, i), *name);
}

static const struct facts *events_of(const GPtrArray *pools, guint index)
{
    return &compared_pool_at(pools, index)->result->explained.per_operation;
}

/* Adds a table with a row for each event that happened in any pool. */
static void add_event_table(struct page *page, const struct compared_case *each,
                            const GPtrArray *pools)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autofree const char **headings = g_new0(const char *, pools->len + 2);
    headings[0] = "event";
    for (guint i = 0; i < pools->len; i++) {
        const struct facts *events = events_of(pools, i);
        headings[i + 1] = compared_pool_at(pools, i)->label;
        for (size_t j = 0; j < events->count; j++)
            if (events->items[j].number > 0 && !g_ptr_array_find(keys, events->items[j].key, NULL))
                g_ptr_array_add(keys, (char *)events->items[j].key);
    }
    if (keys->len == 0)
        return;
    g_autofree char *title = g_strconcat("Events per ", each->source->traits.unit, NULL);
    page_add_table(page, title, "r", headings);
    for (guint row = 0; row < keys->len; row++) {
        page_add_row(page, text_list_at(keys, row));
        for (guint i = 0; i < pools->len; i++)
            page_add_cell(
                page, metric_format(metric_describe(text_list_at(keys, row)).unit,
                                    facts_number(events_of(pools, i), text_list_at(keys, row))));
    }
}

void detail_tables_add(struct page *page, const struct compared_case *each, const GPtrArray *pools)
{
    if (detail_tables_have_ideal_queue(each))
        add_ideal_table(page, each, pools);
    add_class_table(page, pools);
    add_event_table(page, each, pools);
}
