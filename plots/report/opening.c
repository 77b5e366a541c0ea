/* Writes the report's first screen. */
#include "plots/draw/forms/rows.h"
#include "plots/report/parts.h"
#include "results/base/text.h"
#include "results/print/tables.h"

/* Adds the warnings that a reader must see before the answer, such as that some pools failed. */
static void add_cautions(struct report *report)
{
    g_autoptr(GPtrArray) failures = report_failures(report->source);
    if (failures->len)
        html_add(report->html,
                 "<p class=caution>%u <a href=#failures>result%s missing</a> because a pool "
                 "failed.</p>\n",
                 failures->len, failures->len == 1 ? " is" : "s are");
    if (report->missing)
        html_add(report->html, "<p class=caution>Figures are missing: %s.</p>\n",
                 report->missing->message);
    if (report->source->pools)
        html_add(report->html, "<p class=caution>Only some pools are shown. The answer, ranks and "
                               "ratios are among all the pools of the run.</p>\n");
    if (report->source->sets->len > 1)
        html_add(report->html, "<p>The files stand side by side. Each rank and ratio is within one "
                               "file, and rounds are never pooled.</p>\n");
}

static void add_paragraphs(GString *html, const char *class, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++)
        html_add(html, "<p class=%s>%s</p>\n", class, text_list_at(texts, i));
}

static void add_file(struct report *report, guint file, struct chart *ranking)
{
    GString *html = report->html;
    const struct answer *answer = source_answer(report->source, file);
    report_add_file_heading(report, file);
    html_add(html, "<div class=answer><div class=scoreboard>\n");
    if (answer->scoreboard->len) {
        struct page *page = page_new();
        scoreboard_table_add(page, answer, report->source->pools);
        html_add_page(html, page);
    } else {
        html_add(html, "<p>This file has no pools to rank against each other.</p>\n");
    }
    html_add(html, "</div><div class=sentences>\n");
    add_paragraphs(html, "sentence", answer->sentences);
    if (ranking) {
        /* Drop the chart's finding, because the sentences above already cover it. */
        g_clear_pointer(&ranking->finding, g_free);
        html_add(html, "<div class=ranking><h4>%s</h4>\n", ranking->title);
        report_add_chart(report, ranking, false);
        html_add(html, "</div>\n");
    }
    add_paragraphs(html, "caution", answer->weighty_warnings);
    html_add(html, "</div></div>\n");
}

static struct chart *ranking_of(const GPtrArray *rankings, guint file)
{
    for (guint i = 0; i < rankings->len; i++) {
        struct chart *chart = chart_at(rankings, i);
        if (row_at(group_at(chart->content, 0), 0)->file == file)
            return chart;
    }
    return NULL;
}

void report_add_opening(struct report *report)
{
    GString *page = report->html;
    /* Write the answers into a separate string first. Drawing their charts can set report->missing,
     * which add_cautions prints above them. */
    g_autoptr(GString) files = report->html = g_string_new(NULL);
    for (guint file = 0; file < report->source->sets->len; file++)
        add_file(report, file, ranking_of(report->charts[FIGURE_RANKING], file));
    report->html = page;
    html_add(page, "<section id=answer>\n");
    add_cautions(report);
    g_string_append(page, files->str);
    g_autoptr(GPtrArray) warnings = report_warnings(report->source);
    if (warnings->len)
        html_add(page,
                 "<p class=quiet>The run has <a href=#warnings>%u warning%s</a> in all.</p>\n",
                 warnings->len, warnings->len == 1 ? "" : "s");
    html_add(page, "</section>\n");
}
