#include "plots/figures/common/sweep_chart.h"

#include "plots/figures/common/caption.h"

struct chart *sweep_chart(const struct swept_cases *sweep, GHashTable *palette, const char *title,
                          struct axis x)
{
    struct chart *chart = chart_new(title, x);
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep->lines->pdata[i];
        bool reference = sweep_step_at(line, 0)->result->settings.reference;
        g_autofree char *label = g_strconcat(line->label, reference ? " (reference)" : "", NULL);
        chart_add_curve(chart, label, palette_style(palette, line->pool), line->file);
        if (reference)
            chart_add_note(chart, "A reference has no worker count to set.");
    }
    caption_add(chart, sweep);
    return chart;
}

struct quartiles sweep_real_time(const struct result_set *set, const struct result_pool *result)
{
    (void)set;
    return result_pool_quartiles(result, METRIC_REAL_TIME);
}

void sweep_add_panel(const struct swept_cases *sweep, struct chart *chart, struct axis y,
                     sweep_measure *measure)
{
    g_assert(chart->panels < CHART_MAX_PANELS);
    guint panel = chart->panels++;
    chart->y[panel] = y;
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep->lines->pdata[i];
        struct curve *curve = chart->curves->pdata[i];
        for (guint j = 0; j < line->steps->len; j++) {
            const struct sweep_step *step = sweep_step_at(line, j);
            chart_add_point(curve->points[panel], step->x, measure(line->set, step->result));
        }
    }
}

bool sweep_add_headline(struct chart *chart, const struct swept_cases *sweep)
{
    struct metric metric = sweep_step_at(sweep->lines->pdata[0], 0)->each->metric;
    guint panel = chart->panels++;
    bool is_time = g_str_equal(metric.name, METRIC_REAL_TIME);
    chart->y[panel] = (struct axis){is_time ? "Time" : metric.name, chart_unit_of(metric)};
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep->lines->pdata[i];
        for (guint j = 0; j < line->steps->len; j++)
            chart_add_point(((struct curve *)chart->curves->pdata[i])->points[panel],
                            sweep_step_at(line, j)->x,
                            result_pool_quartiles(sweep_step_at(line, j)->result, metric.name));
    }
    return true;
}
