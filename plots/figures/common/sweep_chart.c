#include "plots/figures/common/sweep_chart.h"

#include "plots/figures/common/caption.h"
#include "results/analysis/sweeps.h"
#include "results/explain/titles.h"

#include <math.h>

/* Each pool has its own ideal queue, because each has its own service times. In a chart with more
 * lines than MOST_GUIDES, pools with the same worker count share the first one's guide. */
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

struct curve *sweep_chart_add_ideal(struct chart *chart, const struct swept_cases *sweep,
                                    guint index)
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

/* Adds a note for each pool and status that left gaps, with the key's values at those gaps. */
static void note_gaps(struct chart *chart, const struct swept_cases *sweep)
{
    for (guint i = 0; i < sweep->gaps->len; i++) {
        const struct shown_pool *gap = shown_pool_at(sweep->gaps, i);
        enum trial_status status = gap->pool->result->failure.status;
        g_autoptr(GString) values = g_string_new(NULL);
        for (guint j = 0; sweep->key && j < sweep->gaps->len; j++) {
            const struct shown_pool *other = shown_pool_at(sweep->gaps, j);
            if (other->pool->result->failure.status != status ||
                !g_str_equal(other->label, gap->label))
                continue;
            const struct fact *value = sweeps_assignment(&other->pool->owner->id, sweep->key);
            if (values->len)
                g_string_append(values, ", ");
            else
                g_string_printf(values, " at %s=", sweep->key);
            g_string_append(values, value ? value->text : "its default");
        }
        /* Every gap of one pool and status gives the same note, and the chart keeps one copy. */
        chart_add_note(chart, "Not drawn: %s%s (%s).", gap->label, values->str,
                       status_name(status));
    }
}

struct chart *sweep_chart(const struct swept_cases *sweep, const char *title, struct axis x)
{
    struct chart *chart = chart_new(title, x);
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        bool reference = g_strcmp0(sweep->key, "workers") == 0 &&
                         sweep_step_at(line, 0)->result->settings.reference;
        g_autofree char *label = g_strconcat(line->label, reference ? " (reference)" : "", NULL);
        chart_add_curve(chart, label, line->style, line->file);
        if (reference)
            chart_add_note(chart, "A reference has no worker count to set.");
    }
    caption_name(chart, sweep->first, sweep->key, NULL);
    note_gaps(chart, sweep);
    for (guint file = 0; file < sweep->sets->len; file++)
        caption_add_conditions(chart, sweep, file, true);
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
    for (guint i = 0; i < line->steps->len; i++) {
        double samples = result_pool_median(sweep_step_at(line, i)->result, METRIC_TASKS_TIMED);
        if (!isnan(samples) && !metric_percentile_is_backed(samples, percentile))
            chart_add_note(chart, "Some of these percentiles rest on too few samples.");
    }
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
        struct curve *guide = is_latency ? sweep_chart_add_ideal(chart, sweep, i) : NULL;
        if (guide)
            add_points(guide, line, quantities);
        if (is_latency)
            note_few_samples(chart, line, metric_percentile(metric));
    }
    if (is_latency)
        caption_add_rejections(chart, sweep);
    caption_add_stand_ins(chart, sweep->first);
}

void sweep_chart_add_rings(struct chart *chart, const struct swept_cases *sweep,
                           bool (*is_ringed)(const struct sweep_step *step), const char *note)
{
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        const GArray *points = chart_curve_at(chart, i)->points[0];
        for (guint step = 0, j = 0; step < line->steps->len && j < points->len; step++) {
            struct point *point = point_at(points, j);
            if (point->x != sweep_step_at(line, step)->x)
                continue; /* This step had no value, so it has no point. */
            j++;
            point->ringed = is_ringed(sweep_step_at(line, step));
            if (point->ringed)
                chart_add_note(chart, "%s", note);
        }
    }
}
