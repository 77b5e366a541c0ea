/* The report's figures. Each is an image of its own, so nothing in one can touch the page. */
#include "plots/gnuplot.h"
#include "plots/report/parts.h"
#include "results/error.h"

#include <string.h>

/* Of one figure in one section: so many are shown, and up to the second number fold away. */
enum { OPEN_CHARTS = 3, MOST_CHARTS = 12 };

/* Half of what gnuplot writes is empty groups, defaults and indentation. A label cannot match, since
 * its "<" is escaped and it has no line break. */
static char *shrink(const char *svg)
{
    static const char *const rules[][2] = {
        {"<g [^<>]*[^/<>]>\\s*</g>", ""},
        {" stroke-linecap=\"butt\" stroke-linejoin=\"miter\">", ">"},
        {"<g fill=\"none\" color=\"black\" ", "<g fill=\"none\" "},
        {"(<g [^<>]*) font-family=\"sans-serif\"", "\\1"},
        {"<g id=\"gnuplot_canvas\"", "<g font-family=\"sans-serif\""},
        {">\\s*[\\t\\n]<", "><"},
    };
    char *text = g_strdup(svg);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(rules[i][0], G_REGEX_RAW, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace(pattern, before, -1, 0, rules[i][1], 0, NULL);
    }
    return text;
}

/* NULL if it cannot be drawn. After one failure, gnuplot is not tried again. */
static char *encode(struct report *report, struct chart *chart, enum chart_size size)
{
    if (!report->missing && !gnuplot_is_installed())
        g_set_error(&report->missing, INPUT_ERROR, 0,
                    "gnuplot is not installed; install it (on Debian: apt install gnuplot-nox) and "
                    "make the report again");
    chart->size = size;
    chart->bare = true;
    g_autofree char *image = report->missing ? NULL : gnuplot_svg(chart, &report->missing);
    if (!image)
        return NULL;
    g_autofree char *small = shrink(image);
    return g_base64_encode((const guchar *)small, strlen(small));
}

static void add_notes(GString *html, const GPtrArray *notes)
{
    for (guint i = 0; i < notes->len; i++)
        html_add(html, " %s", (const char *)notes->pdata[i]);
}

static void add_chart(struct report *report, struct chart *chart)
{
    GString *html = report->html;
    g_autofree char *wide = encode(report, chart, SIZE_TWO_COLUMN);
    g_autofree char *narrow = encode(report, chart, SIZE_ONE_COLUMN);
    html_add(html, "<figure id=figure-%s>\n", chart->name);
    const char *subtitle = chart->subtitle ? chart->subtitle : chart->workload;
    if (subtitle)
        html_add(html, "<h4>%s</h4>\n", subtitle);
    if (wide && narrow) {
        g_string_append_printf(html,
                               "<picture><source media=\"screen and (max-width: 620px)\" "
                               "srcset=\"data:image/svg+xml;base64,%s\">"
                               "<img src=\"data:image/svg+xml;base64,%s\" ",
                               narrow, wide);
        html_add(html, "alt=\"%s\"></picture>\n", chart->title);
    } else {
        html_add(html, "<p class=caution>This figure is missing.</p>\n");
    }
    html_add(html, "<figcaption>");
    add_notes(html, chart->findings);
    html_add(html, " <span class=quiet>");
    for (guint i = 0; i < chart->sources->len; i++)
        html_add(html, " %s.", (const char *)chart->sources->pdata[i]);
    html_add(html, "</span></figcaption>\n</figure>\n");
}

void report_add_figure(struct report *report, const struct figure *figure, const GPtrArray *charts)
{
    if (charts->len == 0)
        return;
    const struct chart *first = charts->pdata[0];
    g_autofree char *explanation = first->form->explain(first);
    html_add(report->html, "<h3>%s</h3>\n<p class=reading>%s %s</p>\n", figure->title,
             figure->reading ? figure->reading : "", explanation);
    guint shown = MIN(charts->len, MOST_CHARTS);
    for (guint i = 0; i < shown; i++) {
        if (i == OPEN_CHARTS)
            html_add(report->html, "<details><summary>%u more like this</summary>\n", shown - i);
        add_chart(report, charts->pdata[i]);
    }
    if (shown > OPEN_CHARTS)
        html_add(report->html, "</details>\n");
    if (shown < charts->len)
        html_add(report->html,
                 "<p class=quiet>%u more are left out; <code>poolbench plot --figure %s</code> "
                 "draws them all.</p>\n",
                 charts->len - shown, figure->name);
}
