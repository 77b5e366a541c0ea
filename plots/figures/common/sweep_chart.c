#include "plots/figures/common/sweep_chart.h"

#include "plots/figures/common/caption.h"
#include "results/explain/titles.h"

#include <math.h>

/* Each pool has its own ideal queue, since it has its own service times. With more pools than this,
 * only the first pool of each worker count gets a guide curve for its ideal queue. */
enum { MOST_GUIDES = 2 };

static bool has_ideal(const struct sweep_line *line)
{
    for (guint i = 0; i < line->steps->len; i++)
        if (result_pool_quartiles(sweep_step_at(line, i)->result, METRIC_IDEAL_LATENCY_P50_NS)
                .count)
            return true;
    return false;
}

static double workers_of(const struct sweep_line *line)
{
    return result_pool_quartiles(sweep_step_at(line, 0)->result, METRIC_IDEAL_WORKERS).median;
}

struct curve *ideal_add_guide(struct chart *chart, const struct swept_cases *sweep, guint index)
{
    const struct sweep_line *line = sweep_line_at(sweep, index);
    if (!has_ideal(line))
        return NULL;
    for (guint i = 0; sweep->lines->len > MOST_GUIDES && i < index; i++) {
        const struct sweep_line *earlier = sweep_line_at(sweep, i);
        if (earlier->file == line->file && has_ideal(earlier) &&
            workers_of(earlier) == workers_of(line))
            return NULL;
    }
    g_autofree char *label = g_strconcat("ideal queue for ", line->label, NULL);
    struct curve *guide =
        chart_add_curve(chart, label, chart_curve_at(chart, index)->style, line->file);
    guide->guide = true;
    chart_add_note(chart, "A pale band is a queue with no overhead, given that pool's workers, "
                          "arrivals and service times: the part that is the load's doing.");
    return guide;
}

struct quartiles quantity_of(const struct quantity *quantity, const struct compared_pool *pool)
{
    return quantity->metric ? compared_figure(pool->result, quantity->metric)
                            : quantity->derive(pool);
}

struct quantity quantity_of_case(const struct compared_case *each)
{
    return (struct quantity){
        {title_of_axis(each), chart_unit_of(each->metric)}, each->metric.name, NULL};
}

struct chart *sweep_chart(const struct swept_cases *sweep, GHashTable *palette, const char *title,
                          struct axis x)
{
    struct chart *chart = chart_new(title, x);
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        bool reference = g_strcmp0(sweep->key, "workers") == 0 &&
                         sweep_step_at(line, 0)->result->settings.reference;
        g_autofree char *label = g_strconcat(line->label, reference ? " (reference)" : "", NULL);
        chart_add_curve(chart, label, palette_style(palette, line->pool), line->file);
        if (reference)
            chart_add_note(chart, "A reference has no worker count to set.");
    }
    caption_add(chart, sweep);
    return chart;
}

static void add_points(struct curve *curve, const struct sweep_line *line,
                       const struct quantity *quantities)
{
    for (guint panel = 0; quantities[panel].axis.title; panel++) {
        struct quantity quantity = quantities[panel];
        g_autofree char *ideal = g_strconcat("ideal_", quantity.metric, NULL);
        quantity.metric = curve->guide ? ideal : quantity.metric;
        for (guint i = 0; i < line->steps->len; i++)
            chart_add_point(curve->points[panel], sweep_step_at(line, i)->x,
                            quantity_of(&quantity, sweep_step_at(line, i)->pool));
    }
}

static void note_few_samples(struct chart *chart, const struct sweep_line *line, double percentile)
{
    for (guint i = 0; i < line->steps->len; i++)
        if (!metric_percentile_is_backed(
                fmin(result_pool_median(sweep_step_at(line, i)->result, METRIC_TASKS_TIMED),
                     INFINITY),
                percentile))
            chart_add_note(chart, "Some of these percentiles rest on too few samples.");
}

void sweep_chart_add_panels(struct chart *chart, const struct swept_cases *sweep,
                            const struct quantity *quantities)
{
    for (; quantities[chart->panels].axis.title; chart->panels++)
        chart->y[chart->panels] = quantities[chart->panels].axis;
    const char *metric = quantities->metric;
    bool is_latency = metric && g_str_has_prefix(metric, "latency_");
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        add_points(chart_curve_at(chart, i), line, quantities);
        struct curve *guide = is_latency ? ideal_add_guide(chart, sweep, i) : NULL;
        if (guide)
            add_points(guide, line, quantities);
        if (is_latency)
            note_few_samples(chart, line, metric_percentile(metric));
    }
    if (is_latency)
        caption_add_rejections(chart, sweep);
    caption_add_stand_ins(chart, sweep->first);
}
