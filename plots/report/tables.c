/* The report's tables. Every figure in them is the comparison's own. */
#include "plots/report/parts.h"
#include "results/explain/titles.h"
#include "results/print/wording.h"

/* The case's metric in the pool's ideal queue, or "". */
static char *format_ideal(const struct shown_pool *shown)
{
    g_autofree char *metric = g_strconcat("ideal_", shown->each->metric.name, NULL);
    struct quartiles ideal = result_pool_quartiles(shown->pool->result, metric);
    return ideal.count && shown->pool->value.count
               ? metric_format(shown->each->metric.unit, ideal.median)
               : g_strdup("");
}

static GArray *pools_at(const struct report *report, guint index)
{
    return source_shown_pools(report->source, report->source->cases->pdata[index]);
}

static bool has_ideal(const struct report *report, const GArray *cases)
{
    for (guint i = 0; i < cases->len; i++) {
        g_autoptr(GArray) pools = pools_at(report, g_array_index(cases, guint, i));
        for (guint j = 0; j < pools->len; j++) {
            g_autofree char *ideal = format_ideal(&g_array_index(pools, struct shown_pool, j));
            if (*ideal)
                return true;
        }
    }
    return false;
}

static void start_row(struct report *report, const struct shown_pool *shown)
{
    g_autofree char *label = source_label(report->source->sets, shown->file, shown->pool->label);
    html_add(report->html, "<tr><th scope=row>");
    html_add_name(report->html, label);
    html_add(report->html, "</th>");
}

static void add_row(struct report *report, const struct shown_pool *shown, bool with_ideal)
{
    GString *html = report->html;
    const struct compared_pool *pool = shown->pool;
    start_row(report, shown);
    g_autofree char *median = wording_median(shown->each, pool);
    html_add(html, "<td>%u</td><td>%s</td>",
             (guint)(pool->value.count ? pool->value.count : pool->result->rounds), median);
    g_autofree char *low = metric_format(shown->each->metric.unit, pool->value.low_quartile);
    g_autofree char *high = metric_format(shown->each->metric.unit, pool->value.high_quartile);
    if (pool->value.count > 1)
        html_add(html, "<td>%s - %s</td>", low, high);
    else
        html_add(html, "<td></td>");
    g_autofree char *ideal = format_ideal(shown);
    if (with_ideal)
        html_add(html, "<td>%s</td>", ideal);
    g_autofree char *ratio = wording_ratio(pool);
    g_autofree char *interval = wording_interval(pool);
    g_autofree char *verdict = wording_verdict(shown->each, pool);
    html_add(html, "<td>%s</td><td>%s</td><td class=%s>%s</td><td class=note>%s</td></tr>\n", ratio,
             interval, wording_class(shown->each, pool),
             *verdict ? verdict : wording_outcome(shown->each, pool), pool->note);
}

static void add_metric_help(struct report *report, const GArray *cases)
{
    g_autoptr(GHashTable) explained = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < cases->len; i++) {
        g_autoptr(GArray) pools = pools_at(report, g_array_index(cases, guint, i));
        for (guint j = 0; j < pools->len; j++) {
            struct metric metric = g_array_index(pools, struct shown_pool, j).each->metric;
            if (g_hash_table_add(explained, (char *)metric.name))
                html_add(report->html, " %s: %s.", metric.name, metric.help);
        }
    }
}

void report_add_table(struct report *report, const struct case_group *group)
{
    GString *html = report->html;
    const GArray *cases = group->cases;
    bool with_ideal = has_ideal(report, cases);
    html_add(
        html,
        "<details><summary>%s</summary>\n<p class=reading>The ratio is to the baseline, round by "
        "round, so it can differ from the ratio of the medians.",
        group->title);
    add_metric_help(report, cases);
    if (with_ideal)
        html_add(html, " Ideal is the same percentile in a queue with no overhead, given the "
                       "pool's workers, arrivals and service times.");
    html_add(html, "</p>\n<div class=scroll tabindex=0><table class=numbers>\n<thead><tr>"
                   "<th>Pool</th><th>Rounds</th><th>Median</th><th>Quartiles</th>");
    if (with_ideal)
        html_add(html, "<th>Ideal</th>");
    html_add(html, "<th>Ratio</th><th>Interval</th><th>Verdict</th><th class=note>Notes</th></tr>"
                   "</thead>\n");
    for (guint i = 0; i < cases->len; i++) {
        guint index = g_array_index(cases, guint, i);
        g_autoptr(GArray) pools = pools_at(report, index);
        if (pools->len == 0)
            continue;
        const struct compared_case *each = g_array_index(pools, struct shown_pool, 0).each;
        g_autofree char *metric = wording_metric(each->metric);
        g_autofree char *title = title_of_case(each->pools[0].owner);
        html_add(html, "<tbody id=case-%u><tr class=case><th colspan=%u>%s <small>", index + 1,
                 8U + with_ideal, title);
        html_add_name(html, each->name);
        html_add(html, "; %s</small></th></tr>\n", metric);
        for (guint j = 0; j < pools->len; j++)
            add_row(report, &g_array_index(pools, struct shown_pool, j), with_ideal);
        html_add(html, "</tbody>\n");
    }
    html_add(html, "</table></div></details>\n");
}

/* False, with nothing added, if no pool of the case has a cause. */
static bool add_case_causes(struct report *report, guint index)
{
    g_autoptr(GArray) pools = pools_at(report, index);
    bool started = false;
    for (guint i = 0; i < pools->len; i++) {
        const struct shown_pool *shown = &g_array_index(pools, struct shown_pool, i);
        if (!*shown->pool->causes)
            continue;
        g_autofree char *title = title_of_case(shown->pool->owner);
        if (!started)
            html_add(report->html,
                     "<tbody><tr class=case><th colspan=3>%s <small>%s</small></th></tr>\n", title,
                     shown->each->name);
        started = true;
        start_row(report, shown);
        g_autofree char *ratio = wording_ratio(shown->pool);
        html_add(report->html, "<td class=%s>%s<small>%s</small></td><td class=note>%s</td></tr>\n",
                 wording_class(shown->each, shown->pool), ratio,
                 wording_outcome(shown->each, shown->pool), shown->pool->causes);
    }
    if (started)
        html_add(report->html, "</tbody>\n");
    return started;
}

void report_add_causes(struct report *report)
{
    GString *html = report->html;
    size_t start = html->len;
    html_add(html,
             "<details><summary>Suggested causes, case by case</summary>\n<p class=reading>These "
             "are the counts that differ "
             "most from the baseline's. They suggest a cause, and do not prove it. "
             "<code>run --explain</code> also counts locks, retries, parks and allocations."
             "</p>\n<div class=scroll tabindex=0><table class=causes>\n<thead><tr><th>Pool</th>"
             "<th>Ratio</th><th class=note>Counts</th></tr></thead>\n");
    bool any = false;
    for (guint i = 0; i < report->source->cases->len; i++)
        any |= add_case_causes(report, i);
    html_add(html, "</table></div></details>\n");
    if (!any)
        html_add(g_string_truncate(html, start),
                 "<p>No count stands out behind a settled difference. More rounds settle more, and "
                 "<code>run --explain</code> also counts locks, retries, parks and allocations."
                 "</p>\n");
}
