#include "results/print/latency_tables.h"

#include "results/analysis/derived.h"
#include "results/base/units.h"

#include <math.h>
#include <string.h>

/* NAN if it was not measured, or if the pool failed. */
static double median_of(const struct result_pool *result, const char *metric)
{
    struct quartiles summary = result_pool_quartiles(result, metric);
    return summary.count && !result->failure.status ? summary.median : NAN;
}

/* A histogram counts a wait of 0 as 1 ns. */
static char *format_duration(double ns)
{
    return isnan(ns) ? g_strdup("-") : fabs(ns) <= 1 ? g_strdup("0") : units_duration(ns);
}

static bool has_ideal_queue(const struct compared_case *each)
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
    if (pool->rejected_share > 0)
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

static void add_ideal_table(struct page *page, const struct compared_case *each)
{
    g_autofree char *counterpart = g_strconcat("ideal_", each->metric.name, NULL);
    bool own = metric_find(counterpart) && strcmp(each->metric.name, METRIC_WAIT_MEAN_NS) != 0;
    const char *metric = own ? each->metric.name : METRIC_LATENCY_P99_NS;
    g_autofree char *ideal = g_strconcat("ideal_", metric, NULL);
    g_autofree char *heading =
        g_strdelimit(g_strndup(metric, strlen(metric) - strlen("_ns")), "_", ' ');
    page_add_table(page, "Against an ideal queue",
                   (const char *[]){"pool", "workers", heading, "ideal", "wait mean", "ideal",
                                    "excess", "", NULL});
    for (size_t i = 0; i < each->pool_count; i++) {
        const struct compared_pool *pool = &each->pools[i];
        if (isnan(median_of(pool->result, METRIC_WAIT_MEAN_NS)))
            continue;
        struct quartiles excess = derived_excess_wait(pool->result);
        double workers = median_of(pool->result, METRIC_IDEAL_WORKERS);
        const char *columns[] = {metric, ideal, METRIC_WAIT_MEAN_NS, METRIC_IDEAL_WAIT_MEAN_NS};
        GStrv cells = g_new0(char *, PAGE_COLUMNS + 1);
        cells[0] = g_strdup(pool->label);
        cells[1] = isnan(workers) ? g_strdup("-") : g_strdup_printf("%.0f", workers);
        for (size_t j = 0; j < G_N_ELEMENTS(columns); j++)
            cells[2 + j] = format_duration(median_of(pool->result, columns[j]));
        cells[PAGE_WORD] = format_duration(excess.count ? excess.median : NAN);
        cells[PAGE_NOTE] = ideal_note(pool, excess.median);
        page_add_row(page, cells, "");
    }
}

static void add_class_row(struct page *page, const struct compared_pool *pool, const char *name)
{
    static const char *const columns[] = {"mean", "p50", "p99", "max"};
    g_autofree char *count_key = g_strconcat("class_", name, "_tasks", NULL);
    double tasks = median_of(pool->result, count_key);
    if (isnan(tasks))
        return;
    GStrv cells = g_new0(char *, PAGE_COLUMNS + 1);
    cells[0] = g_strdup(pool->label);
    cells[1] = g_strdup_printf("%.0f", tasks);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
        g_autofree char *key = g_strconcat("class_", name, "_latency_", columns[i], "_ns", NULL);
        cells[2 + i] = format_duration(median_of(pool->result, key));
    }
    cells[PAGE_WORD] = g_strdup(name);
    cells[PAGE_NOTE] =
        g_strdup(derived_percentile_is_backed(tasks, 99) ? "" : "too few tasks for p99");
    page_add_row(page, cells, "");
}

static void add_class_table(struct page *page, const struct compared_case *each)
{
    g_auto(GStrv) names = NULL;
    for (size_t i = 0; i < each->pool_count && !names; i++)
        if (!each->pools[i].result->failure.status)
            names = result_pool_classes(each->pools[i].result);
    if (!names)
        return;
    page_add_table(
        page, "Latency by class",
        (const char *[]){"pool", "tasks", "mean", "p50", "p99", "max", "class", "", NULL});
    for (char **name = names; *name; name++)
        for (size_t i = 0; i < each->pool_count; i++)
            add_class_row(page, &each->pools[i], *name);
}

void latency_tables_add(struct page *page, const struct compared_case *each)
{
    if (has_ideal_queue(each))
        add_ideal_table(page, each);
    add_class_table(page, each);
}

void latency_tables_explain(struct page *page, const struct comparison *comparison)
{
    for (size_t i = 0; !comparison->old && i < comparison->case_count; i++) {
        if (has_ideal_queue(&comparison->cases[i])) {
            page_add_line(
                page,
                "ideal: The same arrivals (or clients) and service times in a first-come queue "
                "with that many workers and no overhead: the load's doing.");
            page_add_line(page, "excess: The mean wait beyond the ideal queue's: the pool's doing, "
                                "the kernel's, and any lateness of the submitter.");
            return;
        }
    }
}
