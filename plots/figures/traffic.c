/* A trace's load, with the threads and latency of the configuration that a search chose. */
#include "plots/figures/common/caption.h"
#include "plots/figures/tuning.h"

#include <math.h>

enum { RATE_PANEL, THREADS_PANEL, LATENCY_PANEL, PANELS };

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

/* Returns the target's first clause on a duration that the periods record, or NULL. */
static const struct facts *drawn_clause(const struct tuning_record *record)
{
    for (guint i = 0; i < record->target->len; i++) {
        const struct facts *clause = &g_array_index(record->target, struct facts, i);
        const char *metric = facts_text(clause, "metric");
        if (metric && metric_describe(metric).unit == METRIC_NS &&
            facts_find(period_at(record, 0), metric))
            return clause;
    }
    return NULL;
}

static void fill(struct chart *chart, const struct tuning_record *record, const char *winner)
{
    const struct facts *clause = drawn_clause(record);
    const char *metric = clause ? facts_text(clause, "metric") : METRIC_LATENCY_P99_NS;
    chart->form = &form_samples;
    chart->panels = PANELS;
    chart->y[RATE_PANEL] = (struct axis){"Arrivals per second", UNIT_COUNT};
    chart->y[THREADS_PANEL] = (struct axis){"Threads", UNIT_COUNT};
    chart->y[LATENCY_PANEL] = (struct axis){metric, UNIT_DURATION};
    chart->subtitle = g_strdup(facts_text(&record->search, "workload"));

    struct curve *curve = chart_add_curve(chart, "traffic", traffic_style, 0);
    add_column(curve->points[RATE_PANEL], record, "rate");
    add_column(curve->points[THREADS_PANEL], record, "busy");
    curve = chart_add_curve(chart, winner, winner_style, 0);
    add_column(curve->points[THREADS_PANEL], record, "threads");
    add_column(curve->points[LATENCY_PANEL], record, metric);
    chart_add_finding(chart, "%s meets the target with %.0f%% more traffic than this.", winner,
                      100 * (facts_number(&record->winner, "headroom_traffic") - 1));
    chart_add_note(chart, "The pool is simulated. The traffic's threads are those that it keeps "
                          "busy on average.");
    if (!facts_switch(&record->search, "periods_judged")) {
        chart_add_note(chart, "Each point covers less time than the target was judged over.");
    } else if (clause) {
        curve = chart_add_curve(chart, "target", tuning_limit_style, 0);
        curve->guide = true;
        for (guint i = 0; i < record->periods->len; i++)
            add_sample(curve->points[LATENCY_PANEL], period_at(record, i),
                       facts_number(clause, "limit"));
    }
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    for (guint file = 0; file < source->sets->len; file++) {
        const struct result_set *set = result_set_at(source->sets, file);
        const struct tuning_record *record = set->run->tuning;
        const char *winner = record ? facts_text(&record->winner, "spec") : NULL;
        if (!winner || record->periods->len == 0 || set->cases->len == 0)
            continue;
        struct chart *chart = chart_new(figure->title, figure->x);
        chart->a_case = result_case_at(set, 0);
        fill(chart, record, winner);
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
