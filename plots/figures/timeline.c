/* What happened through one trial of each pool of a case, on one time axis. */
#include "plots/figures/common/caption.h"
#include "plots/figures/figure.h"
#include "results/explain/happenings.h"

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

static const struct result_pool *result_at(const GArray *pools, guint index)
{
    return g_array_index(pools, struct shown_pool, index).pool->result;
}

static void add_column(GArray *points, const GArray *timeline, enum timeline_column column)
{
    for (guint i = 0; i < timeline->len; i++) {
        const double *values = g_array_index(timeline, struct timeline_point, i).values;
        double time = values[TIMELINE_TIME_NS], value = values[column];
        if (isfinite(time) && time >= 0)
            chart_add_point(points, time, (struct quartiles){1, value, value, value});
    }
}

static double peak_of(const GArray *pools, enum timeline_column column)
{
    double peak = 0;
    for (guint pool = 0; pool < pools->len; pool++) {
        const GArray *timeline = result_at(pools, pool)->explained.timeline;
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
    g_autofree char *label = g_strdup_printf("%s %.0f", name, value);
    struct limit limit = {chart->panels, value, g_intern_string(label)};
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
        const struct result_pool *result = result_at(pools, i);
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

/* Returns false, with a note, if the pool has no timeline. */
static bool add_pool(struct chart *chart, const struct source *source, GHashTable *palette,
                     const struct shown_pool *shown)
{
    const struct result_pool *result = shown->pool->result;
    g_autofree char *label = source_label(source->sets, shown->file, shown->pool->label);
    if (!result->explained.timeline || result->explained.timeline->len == 0) {
        chart_add_note(chart, "Not drawn: %s (%s).", label,
                       result->failure.status ? status_name(result->failure.status)
                                              : "no timeline");
        return false;
    }
    chart_add_curve(chart, label, palette_style(palette, result->label), shown->file);
    GString *text = g_string_new(NULL);
    happenings_in_trial(text, shown->pool);
    finding_add_text(chart, source, shown->file, text);
    if (result_pool_median(result, METRIC_TASKS_CALLER_RAN) > 0)
        chart_add_note(chart, "%s ran tasks on their submitters, which are not workers.", label);
    if (facts_switch(&result->explained.window.about, "cut_short"))
        chart_add_note(chart, "The trial of %s went on after its recording was full.", label);
    caption_add_machine(chart, source, shown->file);
    return true;
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    g_autoptr(GHashTable) palette = palette_new(source->sets);
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source_case_at(source, i);
        struct chart *chart = chart_new(figure->title, figure->x);
        chart->form = &form_samples;
        caption_name(chart, each->first, NULL, NULL);
        g_autoptr(GArray) pools = source_shown_pools(source, each);
        for (guint j = 0; j < pools->len;) {
            if (add_pool(chart, source, palette, &g_array_index(pools, struct shown_pool, j)))
                j++;
            else
                g_array_remove_index(pools, j);
        }
        chart->panels = 0;
        for (const struct panel *panel = panels; panel < panels + CHART_MAX_PANELS; panel++)
            add_panel(chart, pools, panel);
        if (chart_prune(chart))
            g_ptr_array_add(charts, chart);
        else
            chart_free(chart);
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
