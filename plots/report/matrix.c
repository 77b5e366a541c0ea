/* Pools against cases, coloured by verdict. */
#include "plots/report/parts.h"
#include "results/print/wording.h"

#include <math.h>

/* What fits across a printed page. More pools make more tables. */
enum { MOST_COLUMNS = 10 };

/* Some of the labels: the columns of one table. */
struct columns {
    const char *const *labels;
    guint count;
};

static const struct compared_pool *find_pool(const struct compared_case *each, const char *label)
{
    for (size_t i = 0; each && i < each->pool_count; i++)
        if (g_str_equal(each->pools[i].label, label))
            return &each->pools[i];
    return NULL;
}

static bool has_any(const struct compared_case *each, struct columns columns)
{
    for (guint i = 0; i < columns.count; i++)
        if (find_pool(each, columns.labels[i]))
            return true;
    return false;
}

static bool is_doubtful(const struct compared_pool *pool)
{
    return pool && pool->value.count &&
           (pool->unequal || pool->rejected_share > 0 || pool->few_samples);
}

static void add_cell(GString *html, const struct compared_case *each, const char *label)
{
    const struct compared_pool *pool = find_pool(each, label);
    if (!pool) {
        html_add(html, "<td></td>");
        return;
    }
    g_autofree char *figure =
        isnan(pool->verdict.ratio) ? wording_median(each, pool) : wording_ratio(pool);
    html_add(html, "<td class=%s>%s%s<small>%s</small></td>", wording_class(each, pool), figure,
             is_doubtful(pool) || is_doubtful(pool->against) ? "†" : "",
             wording_short_outcome(each, pool));
}

/* A line for each file that has something to show. */
static void add_case(struct report *report, guint index, struct columns columns)
{
    GString *html = report->html;
    const struct source_case *each = report->source->cases->pdata[index];
    guint files = report->source->sets->len, lines = 0;
    for (guint file = 0; file < files; file++)
        lines += has_any(each->in_file[file], columns);
    if (lines == 0)
        return;
    html_add(html, "<tbody><tr><th scope=row rowspan=%u><a href=#case-%u>", lines, index + 1);
    html_add_name(html, each->first->name);
    html_add(html, "</a></th>");
    for (guint file = 0; file < files; file++) {
        if (!has_any(each->in_file[file], columns))
            continue;
        if (files > 1)
            html_add(html, "<td>[%u]</td>", file + 1);
        for (guint i = 0; i < columns.count; i++)
            add_cell(html, each->in_file[file], columns.labels[i]);
        html_add(html, --lines ? "</tr>\n<tr>" : "</tr></tbody>\n");
    }
}

static void add_table(struct report *report, struct columns columns)
{
    GString *html = report->html;
    html_add(html, "<div class=scroll tabindex=0><table class=matrix>\n<thead><tr><th>Case</th>");
    if (report->source->sets->len > 1)
        html_add(html, "<th>File</th>");
    for (guint i = 0; i < columns.count; i++) {
        html_add(html, "<th scope=col>");
        html_add_name(html, columns.labels[i]);
        html_add(html, "</th>");
    }
    html_add(html, "</tr></thead>\n");
    for (guint i = 0; i < report->source->cases->len; i++)
        add_case(report, i, columns);
    html_add(html, "</table></div>\n");
}

void report_add_matrix(struct report *report)
{
    g_autofree const char **labels = source_labels(report->source->sets);
    guint count = g_strv_length((char **)labels);
    if (count == 0)
        return;
    html_add(report->html,
             "<h3>Pools against cases</h3>\n<p class=reading>A baseline's cell has its median. The "
             "others have the ratio to it, and are <span class=better>better</span>, "
             "<span class=worse>worse</span> or <span class=tie>equivalent</span>. A question mark "
             "means inconclusive, which is not a tie: the rounds cannot tell, or the pools did "
             "different work. † marks rejected tasks, tasks that a submitter ran unasked, or too "
             "few samples, on either side.</p>\n");
    guint tables = (count + MOST_COLUMNS - 1) / MOST_COLUMNS;
    guint width = (count + tables - 1) / tables;
    for (guint first = 0; first < count; first += width)
        add_table(report, (struct columns){labels + first, MIN(width, count - first)});
}
