/* The distribution of latency in one case, with its tail spread out. */
#include "plots/figures/common/caption.h"
#include "plots/figures/common/ideal.h"
#include "plots/figures/figure.h"
#include "results/analysis/derived.h"

#include <math.h>

/* The line runs from about p30 to p99.9, in equal steps along the axis. */
enum { STEPS_PER_DECADE = 20, FIRST_STEP = 3, LAST_STEP = 3 * STEPS_PER_DECADE };

static const struct {
    const char *metric;
    double x;
} markers[] = {
    {METRIC_LATENCY_P50_NS, 2},
    {METRIC_LATENCY_P90_NS, 10},
    {METRIC_LATENCY_P99_NS, 100},
    {METRIC_LATENCY_P999_NS, 1000},
};

static double percentile_at(double x)
{
    return 100 - 100 / x;
}

static void add_path(struct curve *curve, const struct histogram *merged)
{
    for (int step = FIRST_STEP; step <= LAST_STEP; step++) {
        double x = pow(10, (double)step / STEPS_PER_DECADE);
        if (!derived_percentile_is_backed((double)histogram_count(merged), percentile_at(x)))
            return;
        double ns = (double)histogram_percentile(merged, percentile_at(x));
        chart_add_point(
            curve->path, x,
            (struct quartiles){.count = 1, .median = ns, .low_quartile = ns, .high_quartile = ns});
    }
}

static void add_result(struct chart *chart, struct curve *curve, const struct result_pool *result)
{
    struct histogram *merged = result_pool_histogram(result, "latency");
    if (!merged)
        return;
    add_path(curve, merged);
    double samples = (double)histogram_count(merged);
    histogram_free(merged);
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        if (derived_percentile_is_backed(samples, percentile_at(markers[i].x)))
            chart_add_point(curve->points[0], markers[i].x,
                            result_pool_quartiles(result, markers[i].metric));
        else
            chart_add_note(chart, "A curve stops where too few samples lie beyond it.");
    }
    if (curve->path->len == 0)
        chart_add_note(chart, "Not drawn: %s (only %g samples).", curve->label, samples);
}

static void add_ideal(struct chart *chart, const struct swept_cases *sweep, guint index)
{
    const struct result_pool *result = sweep_step_at(sweep->lines->pdata[index], 0)->result;
    struct histogram *merged = result_pool_histogram(result, "ideal_latency");
    if (!merged)
        return;
    struct curve *guide = ideal_add_guide(chart, sweep, index);
    if (guide)
        add_path(guide, merged);
    histogram_free(merged);
}

static bool fill(struct chart *chart, const struct swept_cases *sweep)
{
    chart->y[chart->panels++] = (struct axis){"Latency, arrival to finish", UNIT_DURATION};
    chart_add_note(chart, "Lines merge all rounds, so one slow round can lift a line above its "
                          "markers.");
    for (guint i = 0; i < sweep->lines->len; i++)
        add_result(chart, chart->curves->pdata[i],
                   sweep_step_at(sweep->lines->pdata[i], 0)->result);
    for (guint i = 0; i < sweep->lines->len; i++)
        add_ideal(chart, sweep, i);
    caption_add_rejections(chart, sweep);
    return true;
}

const struct figure figure_latency_percentiles = {
    .name = "latency-percentiles",
    .title = "Latency by percentile",
    .needs = "--workload open",
    .reading = "Lower is better. The right of a curve is its slowest tasks: at p99, one task in a "
               "hundred takes longer.",
    .x = {"Percentile", UNIT_PERCENTILE},
    .query = {.suits = figure_times_tasks},
    .fill = fill,
};
