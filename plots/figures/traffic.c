/* A trace's load, with the threads and latency of the configuration that a search chose. */
#include "plots/figures/common/caption.h"
#include "plots/figures/tuning.h"

#include <math.h>

enum { RATE_PANEL, THREADS_PANEL, TARGET_PANEL, PANELS };

static const struct style traffic_style = {0xD55E00, 4}, winner_style = {0x0072B2, 6};

static const struct facts *period_at(const struct tuning_record *record, guint index)
{
    return &g_array_index(record->periods, struct facts, index);
}

static void add_sample(GArray *points, const struct facts *period, double value)
{
    double time = facts_number(period, "time_ns") / 60e9;
    if (isfinite(time) && time >= 0)
        chart_add_point(points, time, (struct quartiles){1, value, value, value});
}

static void add_column(GArray *points, const struct tuning_record *record, const char *key)
{
    for (guint i = 0; i < record->periods->len; i++)
        add_sample(points, period_at(record, i), facts_number(period_at(record, i), key));
}

/* Every period records its p99 latency, which is shown if the target's own metric was not
 * simulated. */
static struct tuning_metric choose_metric(const struct tuning_record *record)
{
    struct tuning_metric metric = tuning_metric_of(record);
    if (metric.name && facts_find(period_at(record, 0), metric.name))
        return metric;
    return (struct tuning_metric){
        METRIC_LATENCY_P99_NS, {METRIC_LATENCY_P99_NS, UNIT_DURATION}, false, NAN};
}

static void fill(struct chart *chart, const struct tuning_record *record, const char *winner)
{
    struct tuning_metric metric = choose_metric(record);
    chart->form = &form_samples;
    chart->panels = PANELS;
    chart->y[RATE_PANEL] = (struct axis){"Arrivals per second", UNIT_COUNT};
    chart->y[THREADS_PANEL] = (struct axis){"Threads", UNIT_COUNT};
    chart->y[TARGET_PANEL] = metric.axis;
    chart->subtitle = g_strdup(facts_text(&record->search, "workload"));

    struct curve *curve = chart_add_curve(chart, "traffic", traffic_style, 0);
    add_column(curve->points[RATE_PANEL], record, "rate");
    add_column(curve->points[THREADS_PANEL], record, "busy");
    curve = chart_add_curve(chart, winner, winner_style, 0);
    add_column(curve->points[THREADS_PANEL], record, "threads");
    for (guint i = 0; i < record->periods->len; i++)
        add_sample(curve->points[TARGET_PANEL], period_at(record, i),
                   tuning_metric_value(&metric, facts_number(period_at(record, i), metric.name)));
    chart_add_finding(chart, "%s meets the target with %.0f%% more traffic than this.", winner,
                      100 * (facts_number(&record->winner, "headroom_traffic") - 1));
    const char *skip = facts_text(&record->search, "suggested_skip");
    if (skip)
        chart_add_finding(chart, "With skip=%s, %g threads are enough.", skip,
                          facts_number(&record->search, "threads_after_skip"));
    chart_add_note(chart, "The pool is simulated. The traffic's threads are those that it keeps "
                          "busy on average.");
    if (!facts_switch(&record->search, "periods_judged")) {
        chart_add_note(chart, "Each point covers less time than the target was judged over.");
    } else if (!isnan(metric.limit)) {
        curve = chart_add_curve(chart, "target", tuning_limit_style, 0);
        curve->guide = true;
        for (guint i = 0; i < record->periods->len; i++)
            add_sample(curve->points[TARGET_PANEL], period_at(record, i), metric.limit);
    }
}

/* Returns NULL unless the search simulated a winner on a trace. */
static struct chart *chart_of(const struct tuning_record *record)
{
    const char *winner = record ? facts_text(&record->winner, "spec") : NULL;
    if (!winner || record->periods->len == 0)
        return NULL;
    struct chart *chart = chart_new(figure_traffic.title, figure_traffic.x);
    fill(chart, record, winner);
    return chart;
}

GPtrArray *traffic_charts_of_record(const struct tuning_record *record)
{
    GPtrArray *charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    struct chart *chart = chart_of(record);
    if (chart) {
        chart->name = g_strdup(figure_traffic.name);
        chart_keep_or_free(charts, chart);
    }
    return charts;
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    (void)figure;
    for (guint file = 0; file < source->sets->len; file++) {
        const struct result_set *set = result_set_at(source->sets, file);
        struct chart *chart = set->cases->len > 0 ? chart_of(set->run->tuning) : NULL;
        if (!chart)
            continue;
        chart->a_case = result_case_at(set, 0);
        caption_add_machine(chart, source, file);
        chart_keep_or_free(charts, chart);
    }
}

const struct figure figure_traffic = {
    .name = "traffic",
    .title = "The winner through the trace",
    .needs = "'poolbench tune' on a trace, in place of 'poolbench run'",
    .reading = "Read down at one moment. Latency rises where the traffic needs nearly all of the "
               "pool's threads.",
    .x = {"Minutes into the trace", UNIT_COUNT},
    .build = build,
};
