#include "results/print/tables.h"

#include "results/analysis/derived.h"
#include "results/base/text.h"
#include "results/base/units.h"
#include "results/explain/likely_causes.h"
#include "results/explain/pool_notes.h"
#include "results/print/table_cells.h"

#include <math.h>
#include <string.h>

static char *format_median(const struct compared_case *each, const struct compared_pool *pool)
{
    return pool->value.count ? cell_median(each, pool) : g_strdup("-");
}

static char *format_quartiles(const struct compared_pool *pool, enum metric_unit unit)
{
    g_autofree char *low = metric_format(unit, pool->value.low_quartile);
    g_autofree char *high = metric_format(unit, pool->value.high_quartile);
    /* One round says nothing about the spread. */
    return pool->value.count > 1 ? g_strdup_printf("%s - %s", low, high) : g_strdup("-");
}

static size_t rounds_of(const struct compared_pool *pool)
{
    return pool->value.count ? pool->value.count : pool->result->rounds;
}

/* Adds the last cells of the row, and takes ownership of `note`. */
static void add_verdict(struct page *page, const struct compared_case *each,
                        const struct compared_pool *pool, char *note)
{
    struct verdict verdict = pool->verdict;
    page_add_cell(page, isnan(verdict.ratio) ? g_strdup(pool->baseline ? "baseline" : "-")
                                             : cell_ratio(verdict));
    page_add_cell(page,
                  isnan(verdict.low) && !pool->baseline ? g_strdup("-") : cell_interval(verdict));
    page_add_cell(page, cell_verdict(each, verdict));
    page_style(page, cell_class(each, pool));
    page_add_cell(page, note);
    g_autofree char *causes = causes_describe(each, pool, pool->against, CAUSES_SHOWN);
    g_autofree char *why = g_strconcat(*causes ? "why: " : "", causes, NULL);
    page_add_detail(page, why);
}

static void add_table(struct page *page, const char *name, struct metric metric,
                      const char *const *headings)
{
    static const char *const goals[] = {[METRIC_NEITHER] = "",
                                        [METRIC_LOWER] = ", lower is better",
                                        [METRIC_HIGHER] = ", higher is better"};
    const char *divisor = metric_divisor(metric.name);
    g_autofree char *title =
        g_strdup_printf("%s (%s%s%s%s)", name, metric.name, divisor ? " / " : "",
                        divisor ? divisor : "", goals[metric.goal]);
    page_add_table(page, title, "rrrrrln", headings);
}

/* Returns the metric's median, or NAN if it was not measured or the pool failed. */
static double median_of(const struct result_pool *result, const char *metric)
{
    return result->failure.status ? NAN : result_pool_median(result, metric);
}

/* A histogram records a wait of 0 as 1 ns, so print 1 ns as "0". */
static char *format_duration(double ns)
{
    return fabs(ns) <= 1 ? g_strdup("0") : units_duration(ns);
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
    GString *notes = g_string_new(NULL);
    if (pool->shares.rejected > 0)
        text_append_clause(notes, "both leave out the rejected tasks");
    if (median_of(pool->result, METRIC_TASKS_CALLER_RAN) > 0)
        text_append_clause(notes, "callers ran tasks that the ideal queue gives to its workers");
    double lag_ns = median_of(pool->result, METRIC_SUBMIT_LAG_MEAN_NS);
    g_autofree char *lag = format_duration(lag_ns);
    if (excess_ns > 1 && lag_ns > excess_ns / 4)
        text_append_clause(notes, "the submitter was %s late", lag);
    return g_string_free(notes, FALSE);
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
    for (guint i = 0; i < pools->len; i++) {
        const struct facts *events = events_of(pools, i);
        for (size_t j = 0; j < events->count; j++)
            if (events->items[j].number > 0)
                text_list_add_once(keys, events->items[j].key);
    }
    if (keys->len == 0)
        return;
    g_autofree char *title = g_strconcat("Events per ", each->source->traits.unit, NULL);
    page_add_table(page, title, "r", (const char *[]){"event", NULL});
    for (guint i = 0; i < pools->len; i++)
        page_add_cell(page, g_strdup(compared_pool_at(pools, i)->label));
    for (guint row = 0; row < keys->len; row++) {
        const char *key = text_list_at(keys, row);
        page_add_row(page, key);
        for (guint i = 0; i < pools->len; i++)
            page_add_cell(page, metric_format(metric_describe(key).unit,
                                              facts_number(events_of(pools, i), key)));
    }
}

/* Adds the case's verdicts, and then each table of details for which the case has data. */
static void add_case(struct page *page, const struct compared_case *each, const char *const *shown)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    for (size_t i = 0; i < each->pool_count; i++)
        if (!shown || g_strv_contains(shown, each->pools[i].label))
            g_ptr_array_add(pools, &each->pools[i]);
    if (pools->len == 0)
        return;
    add_table(page, each->name, each->metric,
              (const char *[]){each->set->imported ? "name" : "pool", "rounds", "median",
                               "quartiles", "ratio", "interval", "verdict", "", NULL});
    for (guint i = 0; i < pools->len; i++) {
        const struct compared_pool *pool = compared_pool_at(pools, i);
        page_add_row(page, pool->label);
        page_add_cell(page, g_strdup_printf("%zu", rounds_of(pool)));
        page_add_cell(page, format_median(each, pool));
        page_add_cell(page, format_quartiles(pool, each->metric.unit));
        add_verdict(page, each, pool, notes_of_pool(each, pool));
    }
    if (has_ideal_queue(each))
        add_ideal_table(page, each, pools);
    add_class_table(page, pools);
    add_event_table(page, each, pools);
}

static char *join_notes(const struct compared_case *each)
{
    g_autofree char *old = notes_of_pool(each, &each->pools[0]);
    g_autofree char *now = notes_of_pool(each, &each->pools[1]);
    if (strcmp(old, now) == 0)
        return g_strdup(now);
    return g_strconcat(*old ? "old: " : "", old, *old && *now ? "; " : "", *now ? "new: " : "", now,
                       NULL);
}

/* Adds a line for each benchmark in both runs, and starts a new table wherever the metric
 * changes. */
static void add_two_runs(struct page *page, const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct compared_case *each = &analysis->cases[i];
        const struct compared_pool *old = &each->pools[0], *now = &each->pools[1];
        if (i == 0 || strcmp(each->metric.name, each[-1].metric.name) != 0)
            add_table(page, "new against old", each->metric,
                      (const char *[]){"name", "rounds", "old", "new", "ratio", "interval",
                                       "verdict", "", NULL});
        page_add_row(page, each->name);
        page_add_cell(page, g_strdup_printf("%zu, %zu", rounds_of(old), rounds_of(now)));
        page_add_cell(page, format_median(each, old));
        page_add_cell(page, format_median(each, now));
        add_verdict(page, each, now, join_notes(each));
    }
    page_add_gap(page);
    for (guint i = 0; i < analysis->unmatched->len; i++) {
        struct unmatched_row row = g_array_index(analysis->unmatched, struct unmatched_row, i);
        page_add_line(page, "Only in the %s file: %s", row.file, row.result->name);
    }
}

/* Records which features appear in the tables, so that the legend explains only those. */
struct seen {
    bool percentile, ratio, inconclusive, withheld, reference, rejected, humps, causes, ideal;
    const char *no_hardware;
};

static void add_legend(struct page *page, const struct analysis *analysis)
{
    g_autoptr(GHashTable) explained = g_hash_table_new(g_str_hash, g_str_equal);
    struct seen seen = {0};
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct compared_case *each = &analysis->cases[i];
        if (!analysis->set->imported && g_hash_table_add(explained, (char *)each->metric.name))
            page_add_line(page, "%s: %s.", each->metric.name, each->metric.help);
        seen.ideal |= !analysis->old && has_ideal_queue(each);
        for (size_t j = 0; j < each->pool_count; j++) {
            const struct compared_pool *pool = &each->pools[j];
            seen.percentile |= !isnan(result_pool_percentile(pool->result, each->metric.name));
            seen.ratio |= !isnan(pool->verdict.ratio);
            seen.inconclusive |= !isnan(pool->verdict.low) && !pool->verdict.withheld &&
                                 pool->verdict.kind == VERDICT_INCONCLUSIVE;
            seen.withheld |= pool->verdict.withheld;
            seen.reference |= pool->result->settings.reference;
            seen.rejected |= notes_rejected_share(pool) > 0;
            seen.humps |= pool->humps.low > 0;
            g_autoptr(GArray) causes = causes_find(each, pool, pool->against);
            seen.causes |= causes->len > 0;
            if (!seen.no_hardware)
                seen.no_hardware = pool->result->explained.hardware_unavailable;
        }
    }
    if (seen.percentile)
        page_add_line(page, "A percentile is that of all the tasks together, and its ratio is the "
                            "quotient of two such figures. The quartiles are those of the rounds.");
    if (seen.ratio)
        page_add_line(page, "ratio: %s, with its %g%% interval.",
                      analysis->cases[0].paired
                          ? "The median of the pool over the baseline in the same round"
                          : "The median over all pairs of a round from each side",
                      100 * (1 - VERDICT_RISK));
    if (seen.inconclusive)
        page_add_line(
            page, "at most ...: Inconclusive: neither a difference nor a tie within %g%% is shown.",
            100 * analysis->margin);
    if (seen.withheld)
        page_add_line(page, "inconclusive, with a reason: The two sides did different work, or may "
                            "have met different machines, so the "
                            "ratio shows neither a win nor a tie.");
    if (seen.reference)
        page_add_line(page, "reference: The pool has no size, so the number of workers does not "
                            "apply to it.");
    if (seen.rejected)
        page_add_line(page, "rejected: Those tasks never ran, which can make a pool look faster "
                            "than it is.");
    if (seen.humps)
        page_add_line(
            page, "two humps: The rounds fall in two groups, which one median cannot describe.");
    if (seen.causes)
        page_add_line(page, "why: Events that could explain the difference. They suggest a cause, "
                            "but do not prove it.");
    if (seen.ideal) {
        page_add_line(page, "ideal: What the load alone would cause. The same arrivals (or "
                            "clients) and service times pass through a first-come queue "
                            "with that many workers and no overhead.");
        page_add_line(page,
                      "excess: The mean wait beyond the ideal queue's. It comes from the pool, "
                      "the kernel and any lateness of the submitter.");
    }
    if (seen.no_hardware)
        page_add_line(page, "There are no hardware counters: %s.", seen.no_hardware);
}

void case_tables_add(struct page *page, const struct analysis *analysis, const char *const *shown)
{
    if (analysis->old)
        add_two_runs(page, analysis);
    for (size_t i = 0; !analysis->old && i < analysis->case_count; i++)
        add_case(page, &analysis->cases[i], shown);
    page_add_gap(page);
    add_legend(page, analysis);
}
