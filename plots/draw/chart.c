#include "plots/draw/chart.h"

#include "results/base/text.h"

#include <math.h>

static void curve_free(void *data)
{
    struct curve *curve = data;
    for (guint panel = 0; panel < CHART_MAX_PANELS; panel++)
        g_array_unref(curve->points[panel]);
    g_array_unref(curve->path);
    g_free(curve->label);
    g_free(curve);
}

static void mark_clear(void *data)
{
    g_free(((struct mark *)data)->label);
}

struct chart *chart_new(const char *title, struct axis x)
{
    struct chart *chart = g_new0(struct chart, 1);
    chart->form = &form_curves;
    chart->title = title;
    chart->x = x;
    chart->curves = g_ptr_array_new_with_free_func(curve_free);
    chart->marks = g_array_new(FALSE, FALSE, sizeof(struct mark));
    chart->limits = g_array_new(FALSE, FALSE, sizeof(struct limit));
    g_array_set_clear_func(chart->marks, mark_clear);
    chart->notes = g_ptr_array_new_with_free_func(g_free);
    chart->sources = g_ptr_array_new_with_free_func(g_free);
    return chart;
}

void chart_free(struct chart *chart)
{
    if (chart->content)
        chart->form->free_content(chart->content);
    g_ptr_array_unref(chart->curves);
    g_array_unref(chart->marks);
    g_array_unref(chart->limits);
    g_ptr_array_unref(chart->notes);
    g_ptr_array_unref(chart->sources);
    g_free(chart->subtitle);
    g_free(chart->exact);
    g_free(chart->finding);
    g_free(chart->name);
    g_free(chart);
}

struct curve *chart_add_curve(struct chart *chart, const char *label, struct style style,
                              guint file)
{
    struct curve *curve = g_new(struct curve, 1);
    *curve = (struct curve){.label = g_strdup(label), .style = style, .file = file};
    for (guint panel = 0; panel < CHART_MAX_PANELS; panel++)
        curve->points[panel] = g_array_new(FALSE, FALSE, sizeof(struct point));
    curve->path = g_array_new(FALSE, FALSE, sizeof(struct point));
    g_ptr_array_add(chart->curves, curve);
    return curve;
}

void chart_add_finding(struct chart *chart, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *before = chart->finding;
    chart->finding = before ? g_strconcat(before, " ", text, NULL) : g_strdup(text);
}

void chart_add_note(struct chart *chart, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!text_list_has(chart->notes, text))
        g_ptr_array_add(chart->notes, g_steal_pointer(&text));
}

void chart_add_mark(struct chart *chart, double x, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *label = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (guint i = 0; i < chart->marks->len; i++)
        if (g_str_equal(g_array_index(chart->marks, struct mark, i).label, label))
            return;
    struct mark mark = {x, g_steal_pointer(&label)};
    g_array_append_val(chart->marks, mark);
}

void chart_add_point(GArray *points, double x, struct quartiles y)
{
    if (y.count == 0 || y.low_quartile < 0 || !isfinite(y.median + y.high_quartile))
        return;
    struct point point = {x, y.median, y.low_quartile, y.high_quartile, false};
    g_array_append_val(points, point);
}

bool chart_prune(struct chart *chart)
{
    guint in_panel[CHART_MAX_PANELS] = {0};
    for (guint i = chart->curves->len; i-- > 0;) {
        const struct curve *curve = chart_curve_at(chart, i);
        guint in_curve = curve->path->len;
        in_panel[0] += curve->path->len;
        for (guint panel = 0; panel < chart->panels; panel++) {
            in_panel[panel] += curve->points[panel]->len;
            in_curve += curve->points[panel]->len;
        }
        if (in_curve == 0)
            g_ptr_array_remove_index(chart->curves, i);
    }
    for (guint panel = 0; panel < chart->panels; panel++)
        if (in_panel[panel] == 0)
            return false;
    return true;
}

void chart_keep_or_free(GPtrArray *charts, struct chart *chart)
{
    if (chart_prune(chart))
        g_ptr_array_add(charts, chart);
    else
        chart_free(chart);
}

static int compare_x(const void *left, const void *right)
{
    const struct point *a = left;
    const struct point *b = right;
    return (a->x > b->x) - (a->x < b->x);
}

void chart_sort_points(GArray *points)
{
    g_array_sort(points, compare_x);
}

enum unit chart_unit_of(struct metric metric)
{
    return metric.unit == METRIC_NS      ? UNIT_DURATION
           : metric.unit == METRIC_BYTES ? UNIT_BYTES
                                         : UNIT_COUNT;
}

static void append_line(void *text, void *caption)
{
    g_autofree char *line = text_for_terminal(text ? text : "");
    if (*line)
        g_string_append_printf(caption, "%s\n", line);
}

char *chart_caption(const struct chart *chart)
{
    GString *caption = g_string_new(NULL);
    g_autofree char *explanation = chart->form->explain(chart);
    append_line((char *)chart->title, caption);
    append_line(chart->subtitle, caption);
    append_line(chart->finding, caption);
    g_ptr_array_foreach(chart->notes, append_line, caption);
    append_line(explanation, caption);
    append_line(chart->exact, caption);
    g_ptr_array_foreach(chart->sources, append_line, caption);
    return g_string_free(caption, FALSE);
}
