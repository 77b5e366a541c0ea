/* Adds figures to the report. Each figure is a separate <img>, so its contents cannot affect the
 * rest of the page. */
#include "plots/draw/gnuplot.h"
#include "plots/report/parts.h"
#include "results/base/error.h"
#include "results/base/text.h"

/* A section shows the first chart of each figure, and folds the rest into a <details> element.
 * Folded charts have no narrow image for phones. Once the folded charts take up this many bytes,
 * further charts are left out to keep the page small. */
enum { FOLDED_BYTES = 1800 * 1000 };

/* Returns the chart as a data URI, or NULL if it cannot be drawn. After one failure, gnuplot is not
 * tried again. */
static char *encode(struct report *report, struct chart *chart, enum chart_size size)
{
    if (!report->missing && !gnuplot_is_installed())
        g_set_error(&report->missing, INPUT_ERROR, 0,
                    "gnuplot is not installed; install it (on Debian: apt install gnuplot-nox) and "
                    "make the report again");
    chart->size = size;
    chart->bare = true;
    g_autoptr(GBytes) image =
        report->missing ? NULL : gnuplot_draw(chart, IMAGE_SVG, &report->missing);
    if (!image)
        return NULL;
    g_autofree char *svg = g_strndup(g_bytes_get_data(image, NULL), g_bytes_get_size(image));
    return svg_to_uri(svg);
}

static void add_image(GString *html, const struct chart *chart, const char *class, const char *uri)
{
    html_add(html, "<img class=%s alt=\"%s\" ", class, chart->title);
    g_string_append_printf(html, "src=\"%s\">\n", uri);
}

void report_add_chart(struct report *report, struct chart *chart, bool folded)
{
    GString *html = report->html;
    g_autofree char *wide = encode(report, chart, SIZE_TWO_COLUMN);
    g_autofree char *narrow = folded ? NULL : encode(report, chart, SIZE_ONE_COLUMN);
    html_add(html, "<figure id=figure-%s>\n", chart->name);
    if (chart->subtitle)
        html_add(html, "<h4>%s <small>%s</small></h4>\n", chart->subtitle,
                 chart->exact ? chart->exact : "");
    if (chart->finding)
        html_add(html, "<p class=finding>%s</p>\n", chart->finding);
    if (narrow) {
        add_image(html, chart, "wide", wide);
        add_image(html, chart, "narrow", narrow);
    } else if (wide) {
        html_add(html, "<div class=scroll tabindex=0>");
        add_image(html, chart, "lone", wide);
        html_add(html, "</div>");
    } else {
        html_add(html, "<p class=caution>This figure is missing.</p>\n");
    }
    html_add(html, "<figcaption>");
    for (guint i = 0; i < chart->notes->len; i++)
        html_add(html, " %s", text_list_at(chart->notes, i));
    g_autofree char *explanation = chart_explanation(chart);
    html_add(html, " <span class=quiet>%s", folded ? "" : explanation);
    for (guint i = 0; i < chart->sources->len; i++)
        html_add(html, " %s.", text_list_at(chart->sources, i));
    html_add(html, "</span></figcaption>\n</figure>\n");
}

void report_add_figure(struct report *report, const struct figure *figure, const GPtrArray *charts)
{
    if (charts->len == 0)
        return;
    html_add(report->html, "<h3>%s</h3>\n<p class=reading>%s</p>\n", figure->title,
             figure->reading);
    enum { MOST_OPEN = 6 };
    guint shown = 0;
    while (shown < MIN(charts->len, figure->is_of_scaling ? MOST_OPEN : 1))
        report_add_chart(report, chart_at(charts, shown++), false);
    if (shown < charts->len && report->folded_bytes < FOLDED_BYTES) {
        html_add(report->html, "<details><summary>%u more like this</summary>\n",
                 charts->len - shown);
        for (; shown < charts->len && report->folded_bytes < FOLDED_BYTES; shown++) {
            size_t before = report->html->len;
            report_add_chart(report, chart_at(charts, shown), true);
            report->folded_bytes += report->html->len - before;
        }
        html_add(report->html, "</details>\n");
    }
    if (shown < charts->len)
        html_add(report->html,
                 "<p class=quiet>Left out, to keep the page small: %u more. <code>poolbench plot "
                 "--figure %s</code> draws them all.</p>\n",
                 charts->len - shown, figure->name);
}
