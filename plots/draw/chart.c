#include "plots/draw/chart.h"

#include "results/base/text.h"

#include <math.h>

struct owned {
    void *data;
    GDestroyNotify destroy;
};

void *chart_own(struct chart *chart, void *data, GDestroyNotify destroy)
{
    g_array_append_vals(chart->owned, &(struct owned){data, destroy}, 1);
    return data;
}

const char *chart_printf(struct chart *chart, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return chart_own(chart, text, g_free);
}

GArray *chart_array(struct chart *chart, guint element_size)
{
    return chart_own(chart, g_array_new(FALSE, FALSE, element_size), (GDestroyNotify)g_array_unref);
}

struct chart *chart_new(const char *title, struct axis x)
{
    struct chart *chart = g_new0(struct chart, 1);
    chart->form = &form_curves;
    chart->title = title;
    chart->x = x;
    chart->owned = g_array_new(FALSE, FALSE, sizeof(struct owned));
    chart->curves = g_ptr_array_new_with_free_func(g_free);
    chart->marks = chart_array(chart, sizeof(struct mark));
    chart->limits = chart_array(chart, sizeof(struct limit));
    chart->notes = g_ptr_array_new_with_free_func(g_free);
    chart->sources = g_ptr_array_new_with_free_func(g_free);
    return chart;
}

void chart_free(struct chart *chart)
{
    for (guint i = 0; i < chart->owned->len; i++) {
        struct owned owned = g_array_index(chart->owned, struct owned, i);
        owned.destroy(owned.data);
    }
    g_array_unref(chart->owned);
    g_ptr_array_unref(chart->curves);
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
    *curve =
        (struct curve){.label = chart_printf(chart, "%s", label), .style = style, .file = file};
    for (guint panel = 0; panel < CHART_MAX_PANELS; panel++)
        curve->points[panel] = chart_array(chart, sizeof(struct point));
    curve->path = chart_array(chart, sizeof(struct point));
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
    const char *label = chart_own(chart, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    for (guint i = 0; i < chart->marks->len; i++)
        if (g_str_equal(g_array_index(chart->marks, struct mark, i).label, label))
            return;
    g_array_append_vals(chart->marks, &(struct mark){x, label}, 1);
}

void chart_add_point(GArray *points, double x, struct quartiles y)
{
    if (y.count == 0 || y.low_quartile < 0 || !isfinite(y.median + y.high_quartile))
        return;
    struct point point = {x, y.median, y.low_quartile, y.high_quartile, false};
    g_array_append_val(points, point);
}

void chart_add_value(GArray *points, double x, double y)
{
    chart_add_point(points, x, (struct quartiles){1, y, y, y});
}

void chart_keep_or_free(GPtrArray *charts, struct chart *chart)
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
    for (guint panel = 0; panel < chart->panels; panel++) {
        if (in_panel[panel] == 0) {
            chart_free(chart);
            return;
        }
    }
    g_ptr_array_add(charts, chart);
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

char *chart_explanation(const struct chart *chart)
{
    return chart->form->explain ? chart->form->explain(chart) : g_strdup(chart->form->explanation);
}
