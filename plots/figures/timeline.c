/* What happened through one trial of each pool of a case, on one time axis. */
#include "plots/figures/common/caption.h"
#include "plots/figures/figure.h"

#include <math.h>

static const struct {
    enum timeline_column column;
    struct axis axis;
} panels[] = {
    {TIMELINE_THREADS, {"Threads", UNIT_COUNT}},
    {TIMELINE_ACTIVE, {"Active workers", UNIT_COUNT}},
    {TIMELINE_QUEUED, {"Queued tasks", UNIT_COUNT}},
    {TIMELINE_REJECTED, {"Rejected so far", UNIT_COUNT}},
    {TIMELINE_LATENCY_MEAN_NS,
     /* This panel comes last, because not every workload has it. */
     {"Mean latency", UNIT_DURATION}},
};
enum { PANELS = G_N_ELEMENTS(panels) };

static void add_column(GArray *points, const GArray *timeline, enum timeline_column column)
{
    for (guint i = 0; i < timeline->len; i++) {
        const double *values = g_array_index(timeline, struct timeline_point, i).values;
        double time = values[TIMELINE_TIME_NS], value = values[column];
        if (isfinite(time) && time >= 0)
            chart_add_point(points, time, (struct quartiles){1, value, value, value});
    }
}

static double peak_of(const GArray *timeline, enum timeline_column column)
{
    double peak = NAN;
    for (guint i = 0; i < timeline->len; i++)
        peak = fmax(peak, g_array_index(timeline, struct timeline_point, i).values[column]);
    return peak;
}

static void add_pool(struct chart *chart, const struct source *source, GHashTable *palette,
                     const struct shown_pool *shown)
{
    const struct result_pool *result = shown->pool->result;
    const GArray *timeline = result->explained.timeline;
    g_autofree char *label = source_label(source->sets, shown->file, shown->pool->label);
    if (!timeline) {
        chart_add_note(chart, "Not drawn: %s (%s).", label,
                       result->failure.status ? status_name(result->failure.status)
                                              : "no timeline");
        return;
    }
    struct curve *curve =
        chart_add_curve(chart, label, palette_style(palette, result->label), shown->file);
    for (guint panel = 0; panel < PANELS; panel++)
        add_column(curve->points[panel], timeline, panels[panel].column);
    double queued = peak_of(timeline, TIMELINE_QUEUED);
    if (!isnan(queued))
        chart_add_finding(chart, "The queue of %s peaks at %.0f.", label, queued);
    if (curve->points[PANELS - 1]->len > 0)
        chart->panels = PANELS;
    if (result_pool_median(result, METRIC_TASKS_CALLER_RAN) > 0)
        chart_add_note(chart, "%s ran tasks on their submitters, which are not workers.", label);
    caption_add_machine(chart, source, shown->file);
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    g_autoptr(GHashTable) palette = palette_new(source->sets);
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source_case_at(source, i);
        struct chart *chart = chart_new(figure->title, figure->x);
        chart->form = &form_samples;
        caption_name(chart, each->first, NULL, NULL);
        chart->panels = PANELS - 1;
        for (guint panel = 0; panel < PANELS; panel++)
            chart->y[panel] = panels[panel].axis;
        g_autoptr(GArray) pools = source_shown_pools(source, each);
        for (guint j = 0; j < pools->len; j++)
            add_pool(chart, source, palette, &g_array_index(pools, struct shown_pool, j));
        chart_keep_or_free(charts, chart);
    }
}

const struct figure figure_timeline = {
    .name = "timeline",
    .title = "Through one trial",
    .needs = "--workload open --timeline",
    .reading = "Read down at one moment. A queue that grows while the threads stay level is a pool "
               "that does not grow, or is at its limit.",
    .x = {"Time", UNIT_DURATION},
    .build = build,
};
