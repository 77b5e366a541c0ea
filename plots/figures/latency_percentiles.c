/* Plots the distribution of latency in one case, on an axis that spreads out the tail. */
#include "plots/figures/figure.h"

#include <math.h>

/* The line runs from about p30 to p99.9, in equal steps along the axis. */
enum { STEPS_PER_DECADE = 20, FIRST_STEP = 3, LAST_STEP = 3 * STEPS_PER_DECADE };

/* The x values of the median, p90, p99 and p99.9, where x is 1 / (1 - p). */
static const double markers[] = {2, 10, 100, 1000};

/* Adds the point for the percentile at `x`. Returns false, and adds nothing, if too few samples lie
 * beyond that percentile. */
static bool add_percentile(GArray *points, const struct histogram *merged, double x)
{
    double percentile = 100 - 100 / x;
    if (!metric_percentile_is_backed((double)histogram_count(merged), percentile))
        return false;
    chart_add_value(points, x, (double)histogram_percentile(merged, percentile));
    return true;
}

static void add_path(struct curve *curve, const struct histogram *merged)
{
    for (int step = FIRST_STEP; step <= LAST_STEP; step++)
        add_percentile(curve->path, merged, pow(10, (double)step / STEPS_PER_DECADE));
}

static void add_result(struct chart *chart, struct curve *curve, const struct result_pool *result)
{
    struct histogram *merged = result_pool_histogram(result, "latency");
    if (!merged)
        return;
    add_path(curve, merged);
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++)
        if (!add_percentile(curve->points[0], merged, markers[i]))
            chart_add_note(chart, "A curve stops where too few samples lie beyond it.");
    if (curve->path->len == 0)
        chart_add_note(chart, "Not drawn: %s (only %g samples).", curve->label,
                       (double)histogram_count(merged));
    if (isnan(result_pool_percentile(result, METRIC_LATENCY_P99_NS)))
        chart_add_note(chart, "The tables of this older file give the median of the rounds' "
                              "percentiles, which can be lower.");
    histogram_free(merged);
}

static void add_ideal(struct chart *chart, const struct swept_cases *sweep, guint index)
{
    const struct result_pool *result = sweep_step_at(sweep_line_at(sweep, index), 0)->result;
    struct histogram *merged = result_pool_histogram(result, "ideal_latency");
    if (!merged)
        return;
    struct curve *guide = sweep_chart_add_ideal(chart, sweep, index);
    if (guide)
        add_path(guide, merged);
    histogram_free(merged);
}

static void fill(struct chart *chart, const struct source *source, const struct swept_cases *sweep)
{
    chart->form = &form_merged;
    chart->steep = true;
    chart->y[chart->panels++] = (struct axis){"Latency, arrival to finish", UNIT_DURATION};
    for (guint i = 0; i < sweep->lines->len; i++)
        add_result(chart, chart_curve_at(chart, i),
                   sweep_step_at(sweep_line_at(sweep, i), 0)->result);
    for (guint i = 0; i < sweep->lines->len; i++)
        add_ideal(chart, sweep, i);
    caption_add_rejections(chart, sweep);
    finding_add_sweep(chart, source, sweep, VIEW_MEDIAN);
    finding_add_sweep(chart, source, sweep, VIEW_P99);
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    g_autoptr(GPtrArray) cases = sweep_find(source, figure->query);
    for (guint i = 0; i < cases->len; i++) {
        struct chart *chart = sweep_chart(sweep_at(cases, i), figure->title, figure->x);
        fill(chart, source, sweep_at(cases, i));
        chart_keep_or_free(charts, chart);
    }
}

const struct figure figure_latency_percentiles = {
    .name = "latency-percentiles",
    .title = "Latency by percentile",
    .needs = "--workload open",
    .reading = "Lower is better. The right of a curve is its slowest tasks: at p99, one task in a "
               "hundred takes longer.",
    .x = {"Percentile", UNIT_PERCENTILE},
    .query = {.suits = figure_times_tasks},
    .build = build,
};
