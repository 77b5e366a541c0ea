/* What each pool pays in CPU time for its latency. */
#include "plots/figures/common/caption.h"
#include "plots/figures/common/finding.h"
#include "plots/figures/figure.h"
#include "results/analysis/tradeoff.h"

static void add_pool(struct chart *chart, const struct source *source, guint file,
                     GHashTable *palette, const struct tradeoff *pool)
{
    g_autofree char *name = source_label(source->sets, file, pool->pool->label);
    g_autofree char *label = g_strconcat(name, pool->beaten_by ? " ×" : "", NULL);
    struct curve *curve =
        chart_add_curve(chart, label, palette_style(palette, pool->pool->label), file);
    double cpu = pool->figures[TRADEOFF_CPU].median;
    chart_add_point(curve->points[0], cpu, pool->figures[TRADEOFF_P99]);
    chart_add_point(curve->points[1], cpu, pool->figures[TRADEOFF_P50]);
    if (!(cpu > 0 && curve->points[0]->len && curve->points[1]->len)) {
        chart_add_note(chart, "Not drawn: %s (no value).", name);
        g_ptr_array_remove(chart->curves, curve);
    }
    if (pool->easier)
        chart_add_note(chart, "%s shed tasks or ran them on the submitter.", name);
}

static void add_file(struct chart *chart, const struct source *source, guint file,
                     GHashTable *palette, const struct compared_case *each)
{
    g_autoptr(GArray) pools = tradeoff_find(source->comparisons->pdata[file], each);
    g_autoptr(GPtrArray) unbeaten = g_ptr_array_new();
    guint beaten = 0;
    for (guint i = 0; i < pools->len; i++) {
        const struct tradeoff *pool = &g_array_index(pools, struct tradeoff, i);
        if (!source_shows(source, pool->pool->label))
            continue;
        add_pool(chart, source, file, palette, pool);
        beaten += pool->beaten_by != NULL;
        if (!pool->beaten_by && !pool->easier)
            g_ptr_array_add(unbeaten, (char *)pool->pool->label);
    }
    g_autofree char *opening =
        source_label(source->sets, file, "On p50, p99, CPU and memory together");
    g_autofree char *names = finding_list(unbeaten);
    if (beaten)
        chart_add_finding(chart, "%s, each pool marked × is beaten by another%s%s.", opening,
                          *names ? ", which leaves " : "", names);
    else if (unbeaten->len)
        chart_add_finding(chart, "%s, no pool is shown to be beaten by another.", opening);
}

static void add_cases(GPtrArray *charts, const struct figure *figure, const struct source *source,
                      bool paced)
{
    g_autoptr(GHashTable) palette = palette_new(source->sets);
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source->cases->pdata[i];
        if (!each->first->traits.times_tasks || each->first->traits.paced != paced)
            continue;
        struct chart *chart = chart_new(figure->title, figure->x);
        chart->form = &form_scatter;
        chart->y[chart->panels++] = (struct axis){"p99 latency", UNIT_DURATION};
        chart->y[chart->panels++] = (struct axis){"p50 latency", UNIT_DURATION};
        g_array_unref(caption_add_case(chart, source, each));
        finding_add_case(chart, source, each, "In this case");
        for (guint file = 0; file < source->sets->len; file++)
            if (each->in_file[file])
                add_file(chart, source, file, palette, each->in_file[file]);
        if (chart_prune(chart))
            g_ptr_array_add(charts, chart);
        else
            chart_free(chart);
    }
}

/* Paced cases lead, since there every pool gets the same load. */
static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    add_cases(charts, figure, source, true);
    add_cases(charts, figure, source, false);
}

const struct figure figure_latency_cpu = {
    .name = "latency-cpu",
    .title = "Latency against CPU time",
    .needs = "--workload open",
    .reading = "Lower left is better. A pool that is low but far to the right buys its latency "
               "with CPU time, as by spinning.",
    .x = {"CPU time per task", UNIT_DURATION},
    .build = build,
};
