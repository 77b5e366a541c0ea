/* Plots each pool's threads, queue and latency over the course of one trial. */
#include "plots/figures/figure.h"
#include "results/explain/timeline_sentences.h"

#include <math.h>

static const struct panel {
    struct axis axis;
    enum timeline_column column;
    bool optional; /* An optional panel is left out unless some pool has a value above 0. */
} panels[CHART_MAX_PANELS] = {
    {{"Arrived so far", UNIT_COUNT}, TIMELINE_ARRIVED, true},
    {{"Threads", UNIT_COUNT}, TIMELINE_THREADS, false},
    {{"Active workers", UNIT_COUNT}, TIMELINE_ACTIVE, false},
    {{"Queued tasks", UNIT_COUNT}, TIMELINE_QUEUED, false},
    {{"Rejected so far", UNIT_COUNT}, TIMELINE_REJECTED, true},
    {{"Mean latency", UNIT_DURATION}, TIMELINE_LATENCY_MEAN_NS, true},
};

static void add_column(GArray *points, const GArray *timeline, enum timeline_column column)
{
    for (guint i = 0; i < timeline->len; i++) {
        const double *values = g_array_index(timeline, struct timeline_point, i).values;
        double time = values[TIMELINE_TIME_NS];
        if (isfinite(time) && time >= 0)
            chart_add_value(points, time, values[column]);
    }
}

static double peak_of(const GArray *pools, enum timeline_column column)
{
    double peak = 0;
    for (guint pool = 0; pool < pools->len; pool++) {
        const GArray *timeline = shown_pool_at(pools, pool)->pool->result->explained.timeline;
        for (guint i = 0; i < timeline->len; i++)
            peak = fmax(peak, g_array_index(timeline, struct timeline_point, i).values[column]);
    }
    return peak;
}

/* Draws a limit as a line. A limit far above every curve would flatten the curves, so it gets a
 * note instead. */
static void add_limit(struct chart *chart, const char *name, double value, double peak)
{
    enum { FARTHEST = 4 };
    struct limit limit = {chart->panels, value, chart_printf(chart, "%s %.0f", name, value)};
    bool is_new = value > 0;
    for (guint i = 0; i < chart->limits->len; i++) {
        const struct limit *other = &g_array_index(chart->limits, struct limit, i);
        is_new &= other->panel != limit.panel || other->y != value;
    }
    if (is_new && value > FARTHEST * fmax(peak, 1))
        chart_add_note(chart, "No pool comes near the %s of %.0f.", name, value);
    else if (is_new)
        g_array_append_val(chart->limits, limit);
}

static void add_panel(struct chart *chart, const GArray *pools, const struct panel *panel)
{
    double peak = peak_of(pools, panel->column);
    if (panel->optional && peak == 0)
        return;
    for (guint i = 0; i < pools->len; i++) {
        const struct result_pool *result = shown_pool_at(pools, i)->pool->result;
        const struct setup *setup = &result->setup;
        add_column(chart_curve_at(chart, i)->points[chart->panels], result->explained.timeline,
                   panel->column);
        if (panel->column == TIMELINE_THREADS) {
            add_limit(chart, setup->core == setup->max ? "core and max" : "max", setup->max, peak);
            add_limit(chart, "core", setup->core, peak);
        } else if (panel->column == TIMELINE_QUEUED && !setup->unbounded) {
            add_limit(chart, "capacity", setup->capacity, peak);
        }
    }
    chart->y[chart->panels++] = panel->axis;
}

static bool has_timeline(const struct compared_pool *pool)
{
    return pool->result->explained.timeline && pool->result->explained.timeline->len > 0;
}

/* Adds an empty curve for the pool, or a note if the pool has no timeline. */
static void add_pool(struct chart *chart, const struct source *source,
                     const struct shown_pool *shown)
{
    const struct result_pool *result = shown->pool->result;
    const char *label = shown->label;
    if (!has_timeline(shown->pool)) {
        enum trial_status status = result->failure.status;
        chart_add_note(chart, "Not drawn: %s (%s).", label,
                       status ? status_name(status) : "no timeline");
        return;
    }
    chart_add_curve(chart, label, shown->style, shown->file);
    GString *text = g_string_new(NULL);
    timeline_describe_trial(text, shown->pool);
    finding_add_text(chart, source, shown->file, text);
    if (result_pool_median(result, METRIC_TASKS_CALLER_RAN) > 0)
        chart_add_note(chart, "%s ran tasks on their submitters, which are not workers.", label);
    if (facts_switch(&result->explained.window.about, "cut_short"))
        chart_add_note(chart, "The trial of %s went on after its recording was full.", label);
    caption_add_machine(chart, source, shown->file);
}

static void add_case(GPtrArray *charts, const struct figure *figure, const struct source *source,
                     const struct source_case *each)
{
    struct chart *chart = chart_new(figure->title, figure->x);
    chart->form = &form_samples;
    caption_name(chart, each->first, NULL, NULL);
    g_autoptr(GArray) all = source_shown_pools(source, each, NULL);
    for (guint i = 0; i < all->len; i++)
        add_pool(chart, source, shown_pool_at(all, i));
    g_autoptr(GArray) drawn = source_shown_pools(source, each, has_timeline);
    for (const struct panel *panel = panels; panel < panels + CHART_MAX_PANELS; panel++)
        add_panel(chart, drawn, panel);
    chart_keep_or_free(charts, chart);
}

const struct figure figure_timeline = {
    .name = "timeline",
    .title = "Through one trial",
    .needs = "--workload open --timeline",
    .reading = "Read down at one moment. A queue that grows while the threads stay level is a pool "
               "that does not grow, or is at its limit.",
    .x = {"Time", UNIT_DURATION},
    .add_case = add_case,
};
