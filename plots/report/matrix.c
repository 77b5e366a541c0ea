/* Pools against cases: how far each pool is behind the best of the case. */
#include "plots/figures/common/finding.h"
#include "plots/report/parts.h"
#include "results/explain/titles.h"
#include "results/print/wording.h"

#include <math.h>

/* With more pools, their names stand upright, so that the table fits across a printed page. */
enum { MOST_LEVEL_COLUMNS = 7 };

static const struct compared_pool *find_pool(const struct compared_case *each, const char *label)
{
    for (size_t i = 0; i < each->pool_count; i++)
        if (g_str_equal(each->pools[i].label, label))
            return &each->pools[i];
    return NULL;
}

static const char *class_of(const struct topic_ranking *ranking, const struct ranked_pool *pool)
{
    if (pool == ranking->pools) {
        for (size_t i = 1; i < ranking->pool_count; i++)
            if (ranking->pools[i].cases && ranking->pools[i].verdict.kind == VERDICT_EQUIVALENT)
                return "tied";
        return pool->shared ? "undecided" : "best";
    }
    if (pool->verdict.kind == VERDICT_EQUIVALENT)
        return "tied";
    if (pool->verdict.kind == VERDICT_INCONCLUSIVE || pool->rank == 1)
        return "undecided";
    return pool->verdict.ratio < 2 ? "behind" : pool->verdict.ratio < 10 ? "far" : "farthest";
}

static void add_ranked(GString *html, const struct compared_case *each,
                       const struct compared_pool *pool, const struct topic_ranking *ranking,
                       const struct ranked_pool *ranked)
{
    const char *class = class_of(ranking, ranked);
    g_autofree char *median = wording_median(each, pool);
    g_autofree char *ratio = finding_ratio(ranked->verdict.ratio);
    g_autofree char *interval =
        wording_interval(&(struct compared_pool){.verdict = ranked->verdict});
    const char *text = g_str_equal(class, "best")     ? "best"
                       : g_str_equal(class, "tied")   ? "tie"
                       : isnan(ranked->verdict.ratio) ? median
                                                      : ratio;
    html_add(html, "<td class=%s title=\"%s: %s%s%s\">%s%s%s</td>", class, pool->label, median,
             *interval ? "; ratio " : "", interval, g_str_equal(class, "undecided") ? "≈" : "",
             text, pool->few_samples ? "†" : "");
}

static void add_cell(GString *html, const struct compared_case *each,
                     const struct topic_ranking *ranking, const char *label)
{
    const struct compared_pool *pool = find_pool(each, label);
    const struct ranked_pool *ranked = ranking ? ranking_find(ranking, label) : NULL;
    if (!pool) {
        html_add(html, "<td></td>");
    } else if (ranked && ranked->cases) {
        add_ranked(html, each, pool, ranking, ranked);
    } else if (pool->value.count) {
        g_autofree char *median = wording_median(each, pool);
        html_add(html, "<td title=\"%s\">(%s)</td>", pool->note, median);
    } else if (result_pool_failed(pool->result)) {
        html_add(html, "<td class=failed title=\"%s\">fail</td>", pool->note);
    } else {
        html_add(html, "<td title=\"%s\">–</td>", pool->note);
    }
}

static void add_line(struct report *report, guint index, guint file, const GPtrArray *labels)
{
    GString *html = report->html;
    const struct source_case *any = report->source->cases->pdata[index];
    const struct compared_case *each = any->in_file[file];
    bool shown = false;
    for (guint i = 0; each && i < labels->len; i++)
        shown |= find_pool(each, labels->pdata[i]) != NULL;
    if (!shown)
        return;
    g_autofree char *title = title_of_case(any->first);
    g_autofree char *numbered = source_label(report->source->sets, file, title);
    html_add(html, "<tr><th scope=row><a href=#case-%u title=\"%s\">%s</a></th>", index + 1,
             each->name, numbered);
    struct topic_ranking *ranking = ranking_of_case(report->source->comparisons->pdata[file], each);
    g_autofree char *best = ranking && ranking->pools[0].cases
                                ? wording_median(each, find_pool(each, ranking->pools[0].label))
                                : g_strdup("");
    html_add(html, "<td title=\"%s\">%s</td>", each->metric.name, best);
    for (guint i = 0; i < labels->len; i++)
        add_cell(html, each, ranking, labels->pdata[i]);
    html_add(html, "</tr>\n");
    g_clear_pointer(&ranking, topic_ranking_free);
}

static void add_head(GString *html, const GPtrArray *labels)
{
    html_add(
        html,
        "<section id=grid>\n<h2>Every case</h2>\n<p class=reading>Each number is a pool's "
        "figure over the best in that case. A pool is <span class=best>best</span> alone, in a "
        "<span class=tied>tie</span> for best, <span class=undecided>≈ undecided</span> after "
        "these rounds, or behind: <span class=behind>under 2 times</span>, <span class=far>under "
        "10 times</span> or <span class=farthest>more</span>. A median in brackets is not "
        "ranked, as when the pool shed tasks or ran them on the submitter. † marks too few "
        "samples, and – a case that the pool could not run.</p>\n"
        "<div class=scroll tabindex=0><table class=\"matrix%s\">\n"
        "<thead><tr><th>Case</th><th>Best</th>",
        labels->len > MOST_LEVEL_COLUMNS ? " upright" : "");
    for (guint i = 0; i < labels->len; i++) {
        html_add(html, "<th scope=col><span>");
        html_add_name(html, labels->pdata[i]);
        html_add(html, "</span></th>");
    }
    html_add(html, "</tr></thead>\n");
}

void report_add_matrix(struct report *report, const struct case_group *groups, size_t count)
{
    g_autofree const char **all = source_labels(report->source->sets);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (const char **label = all; *label; label++)
        if (source_shows(report->source, *label))
            g_ptr_array_add(labels, (char *)*label);
    add_head(report->html, labels);
    for (const struct case_group *group = groups; group < groups + count; group++) {
        html_add(report->html, "<tbody><tr class=case><th colspan=%u>%s</th></tr>\n",
                 labels->len + 2, group->title);
        for (guint i = 0; i < group->cases->len; i++)
            for (guint file = 0; file < report->source->sets->len; file++)
                add_line(report, g_array_index(group->cases, guint, i), file, labels);
        html_add(report->html, "</tbody>\n");
    }
    html_add(report->html, "</table></div>\n</section>\n");
}
