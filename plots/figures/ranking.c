/* Plots each pool's rank and ratio on every topic. */
#include "plots/draw/forms/rows.h"
#include "plots/figures/figure.h"
#include "results/base/text.h"
#include "results/base/units.h"
#include "results/explain/pool_notes.h"
#include "results/explain/titles.h"

#include <math.h>

static struct chart_row row_of(struct chart *chart, const struct ranking *topic, const char *label,
                               guint file)
{
    const struct ranked_pool *pool = ranking_find(topic, label);
    struct chart_row row = {.label = chart_printf(chart, "%s", label),
                            .file = file,
                            .remark = "",
                            .value = NAN,
                            .low = NAN,
                            .high = NAN};
    if (!pool)
        return row;
    row.rank = (guint)pool->rank;
    row.place = pool->place;
    row.value = pool->verdict.ratio;
    row.low = pool->verdict.low;
    row.high = pool->verdict.high;
    g_autofree char *ratio = units_short_ratio(row.value);
    if (pool->place == PLACE_BEST)
        row.remark = "best";
    else if (isnan(row.value))
        row.remark = "?";
    else
        row.remark = chart_printf(chart, "%s%s", ratio, pool->place == PLACE_UNDECIDED ? "?" : "×");
    return row;
}

static void add_chart(GPtrArray *charts, const struct figure *figure, const struct source *source,
                      guint file)
{
    const struct analysis *analysis = source_answer(source, file)->analysis;
    g_autoptr(GPtrArray) labels = analysis_labels_by_rank(analysis);
    for (guint i = labels->len; i-- > 0;)
        if (!source_shows(source, text_list_at(labels, i)))
            g_ptr_array_remove_index(labels, i);
    if (labels->len == 0)
        return;
    struct chart *chart = rows_new(figure->title, figure->x, ROWS_RANKS);
    chart->margin = analysis->margin;
    for (guint i = 0; i < analysis->topics->len; i++) {
        const struct ranking *topic = ranking_at(analysis->topics, i);
        const char *heading = chart_own(chart, title_of_topic(topic), g_free);
        rows_add_group(chart, topic_name(topic->topic), heading, UNIT_RATIO);
        for (guint j = 0; j < labels->len; j++)
            rows_add(chart, row_of(chart, topic, text_list_at(labels, j), file));
        g_autofree char *place = g_strconcat("in ", topic_name(topic->topic), NULL);
        if (!chart->finding)
            finding_add_ranking(chart, source, topic, place);
    }
    if (source->metric)
        chart->subtitle = g_strconcat("by ", title_of_metric(analysis->cases), NULL);
    g_autofree char *left_out = notes_on_left_out_cases(analysis);
    if (left_out)
        chart_add_note(chart, "%s", left_out);
    if (source->pools)
        chart_add_note(chart, "The ratios are to the best of all the pools of the run.");
    caption_add_machine(chart, source, file);
    g_ptr_array_add(charts, chart);
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    for (guint file = 0; file < source->sets->len; file++)
        add_chart(charts, figure, source, file);
}

const struct figure figure_ranking = {
    .name = "ranking",
    .title = "How far each pool is behind the best",
    .needs = "--pool jdk6 --pool jdk8 --workload flood",
    .x = {"", UNIT_RATIO},
    .build = build,
};
