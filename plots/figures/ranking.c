/* The answer as a picture: each pool's rank and ratio on every topic. */
#include "plots/draw/forms/rows.h"
#include "plots/figures/common/caption.h"
#include "plots/figures/common/finding.h"
#include "plots/figures/figure.h"

#include <math.h>

static void fill_row(struct chart *chart, struct chart_row *row, const struct topic_ranking *topic)
{
    const struct ranked_pool *pool = ranking_find(topic, row->label);
    if (!pool) {
        row->remark = g_strdup("not run");
        return;
    }
    row->rank = (guint)pool->rank;
    row->value = pool->verdict.ratio;
    row->low = pool->verdict.low;
    row->high = pool->verdict.high;
    bool lacks = pool->cases < topic->cases->len;
    g_autofree char *ratio = finding_ratio(row->value);
    row->remark =
        g_strconcat(pool == topic->pools || isnan(row->value) ? "" : ratio, lacks ? "†" : "", NULL);
    if (lacks)
        chart_add_note(chart,
                       "† Some cases do not count for the pool, and its ratio is over the rest. "
                       "It ranks lower if it could not run them, or has under half.");
    if (pool != topic->pools && !isnan(row->value) && isnan(row->low))
        chart_add_note(chart, "A ratio without a bar has too few rounds for an interval.");
}

static void add_topic(struct chart *chart, GHashTable *palette, const struct topic_ranking *topic,
                      const GPtrArray *labels, guint file)
{
    g_autofree char *heading = g_strdup(g_str_equal(topic->name, "cpu") ? "CPU" : topic->name);
    *heading = g_ascii_toupper(*heading);
    rows_add_group(chart, topic->name, heading, UNIT_RATIO);
    for (guint i = 0; i < labels->len; i++) {
        struct chart_row row = {.label = g_strdup(labels->pdata[i]),
                                .file = file,
                                .style = palette_style(palette, labels->pdata[i]),
                                .value = NAN,
                                .low = NAN,
                                .high = NAN};
        fill_row(chart, &row, topic);
        rows_add(chart, row);
    }
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    g_autoptr(GHashTable) palette = palette_new(source->sets);
    for (guint file = 0; file < source->sets->len; file++) {
        const struct answer *answer = source->answers->pdata[file];
        g_autoptr(GPtrArray) labels = ranking_labels(answer->ranking);
        for (guint i = labels->len; i-- > 0;)
            if (!source_shows(source, labels->pdata[i]))
                g_ptr_array_remove_index(labels, i);
        if (labels->len == 0)
            continue;
        struct chart *chart = rows_new(figure->title, figure->x, ROWS_RANKS);
        for (guint i = 0; i < answer->ranking->len; i++)
            add_topic(chart, palette, answer->ranking->pdata[i], labels, file);
        if (answer->sentences->len)
            chart_add_finding(chart, "%s", (const char *)answer->sentences->pdata[0]);
        if (source->pools)
            chart_add_note(chart, "Ranks and ratios are among all the pools of the run.");
        caption_add_machine(chart, source, file);
        g_ptr_array_add(charts, chart);
    }
}

const struct figure figure_ranking = {
    .name = "ranking",
    .title = "The pools in order, by topic",
    .needs = "--pool jdk6 --pool jdk8 --workload flood",
    .x = {"Ratio to the first pool (log scale)", UNIT_RATIO},
    .build = build,
};
