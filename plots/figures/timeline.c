/* What happened through one trial of each pool of a case, on one time axis. */
#include "plots/figures/common/caption.h"
#include "plots/figures/figure.h"
#include "results/base/json_fields.h"

static const struct {
    const char *column;
    struct axis axis;
} panels[] = {
    {"threads", {"Threads", UNIT_COUNT}},
    {"active", {"Active workers", UNIT_COUNT}},
    {"queued", {"Queued tasks", UNIT_COUNT}},
    {"rejected", {"Rejected so far", UNIT_COUNT}},
    {"latency_mean_ns", {"Mean latency", UNIT_DURATION}}, /* Last, as not every workload has it. */
};
enum { PANELS = G_N_ELEMENTS(panels) };

static void add_column(GArray *points, json_object *timeline, const char *column)
{
    json_object *times = field_of_type(timeline, "time_ns", json_type_array);
    json_object *values = field_of_type(timeline, column, json_type_array);
    for (size_t i = 0; times && values && i < json_object_array_length(times); i++) {
        double time = field_as_number(json_object_array_get_idx(times, i));
        double value = field_as_number(json_object_array_get_idx(values, i));
        if (isfinite(time) && time >= 0)
            chart_add_point(points, time, (struct quartiles){1, value, value, value});
    }
}

static void add_pool(struct chart *chart, const struct source *source, GHashTable *palette,
                     const struct shown_pool *shown)
{
    const struct result_pool *result = shown->pool->result;
    json_object *timeline = field_of_type(result->explanation, "timeline", json_type_object);
    g_autofree char *label = source_pool_label(source, shown);
    if (!timeline) {
        chart_add_note(chart, "Not drawn: %s (%s).", label,
                       result->status ? result->status : "no timeline");
        return;
    }
    struct curve *curve =
        chart_add_curve(chart, label, palette_style(palette, result->label), shown->file);
    for (guint panel = 0; panel < PANELS; panel++)
        add_column(curve->points[panel], timeline, panels[panel].column);
    if (curve->points[PANELS - 1]->len > 0)
        chart->panels = PANELS;
    if (result_pool_quartiles(result, "tasks_caller_ran").median > 0)
        chart_add_note(chart, "%s ran tasks on their submitters, which are not workers.", label);
    caption_add_machine(chart, source, shown->file);
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    g_autoptr(GHashTable) palette = palette_new(source->sets);
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source->cases->pdata[i];
        struct chart *chart = chart_new(figure->title, figure->x);
        chart->form = &form_samples;
        chart->workload = each->workload;
        chart->subtitle = g_strdup(each->name);
        chart->panels = PANELS - 1;
        for (guint panel = 0; panel < PANELS; panel++)
            chart->y[panel] = panels[panel].axis;
        g_autoptr(GArray) pools = source_shown_pools(source, each);
        for (guint j = 0; j < pools->len; j++)
            add_pool(chart, source, palette, &g_array_index(pools, struct shown_pool, j));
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
