/* What the pools did differently, in the case of each workload where a difference is largest. */
#include "plots/figures/common/caption.h"
#include "plots/figures/common/pool_row.h"
#include "plots/figures/figure.h"

#include <math.h>

static const struct {
    const char *metric, *heading;
} measures[] = {
    {METRIC_CPU_TIME_PER_TASK_NS, "CPU time per task"},
    {METRIC_CONTEXT_SWITCHES_VOLUNTARY, "Sleeps per operation"},
    {METRIC_CONTEXT_SWITCHES_INVOLUNTARY, "Preemptions per operation"},
};

/* The size of the largest difference that has a cause to suggest; negative if there is none. */
static double largest_difference(const struct source *source, const struct source_case *each)
{
    g_autoptr(GArray) pools = source_shown_pools(source, each);
    double largest = -1;
    for (guint i = 0; i < pools->len; i++) {
        const struct compared_pool *pool = g_array_index(pools, struct shown_pool, i).pool;
        if (*pool->causes)
            largest = fmax(largest, fabs(log(pool->verdict.ratio)));
    }
    return largest;
}

/* A NULL heading means the metric's name. */
static void add_measure(struct chart *chart, GHashTable *palette, const struct source *source,
                        guint index, const char *heading)
{
    g_autoptr(GArray) pools = source_shown_pools(source, source->cases->pdata[index]);
    bool started = false;
    for (guint i = 0; i < pools->len; i++) {
        const struct shown_pool *shown = &g_array_index(pools, struct shown_pool, i);
        struct metric measure = shown->each->metric;
        struct quartiles value = shown->pool->value;
        if (value.count == 0)
            continue;
        if (!started)
            rows_add_group(chart, heading ? heading : measure.name, chart_unit_of(measure));
        started = true;
        struct row row = pool_row(source, palette, shown);
        row.value = value.median;
        row.low = value.low_quartile;
        row.high = value.high_quartile;
        row.remark = metric_format(measure.unit, value.median);
        rows_add(chart, row);
    }
}

/* measured has the same cases as source, compared on each of the measures. */
static struct chart *chart_of(const struct figure *figure, GHashTable *palette,
                              const struct source *source, struct source *const *measured,
                              guint index)
{
    const struct source_case *each = source->cases->pdata[index];
    struct chart *chart = rows_new(figure->title, figure->x, ROWS_BARS);
    chart->a_case = each->first;
    chart->subtitle = g_strdup(each->first->name);
    g_autoptr(GArray) pools = source_shown_pools(source, each);
    add_measure(chart, palette, source, index, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++)
        add_measure(chart, palette, measured[i], index, measures[i].heading);
    for (guint i = 0; i < pools->len; i++) {
        const struct shown_pool *shown = &g_array_index(pools, struct shown_pool, i);
        caption_add_pool(chart, source, shown);
        if (shown->pool->result->failure.status)
            chart_add_note(chart, "Not drawn: %s (%s).", shown->pool->label,
                           status_name(shown->pool->result->failure.status));
    }
    return chart;
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < source->cases->len; i++) {
        struct source_case *each = source->cases->pdata[i];
        const struct source_case *best = g_hash_table_lookup(chosen, each->first->id.workload);
        if (largest_difference(source, each) > (best ? largest_difference(source, best) : -1))
            g_hash_table_insert(chosen, (char *)each->first->id.workload, each);
    }
    if (g_hash_table_size(chosen) == 0)
        return;
    g_autoptr(GHashTable) palette = palette_new(source->sets);
    struct source *measured[G_N_ELEMENTS(measures)];
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++) {
        measured[i] = source_new(source->sets, NULL, measures[i].metric);
        measured[i]->pools = source->pools;
    }
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source->cases->pdata[i];
        if (g_hash_table_lookup(chosen, each->first->id.workload) == each)
            g_ptr_array_add(charts, chart_of(figure, palette, source, measured, i));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(measures); i++)
        source_free(measured[i]);
}

const struct figure figure_causes = {
    .name = "causes",
    .title = "What the pools did differently",
    .needs = "--pool jdk6 --pool jdk8 --workload saturate --rounds 15",
    .reading = "This is the workload's case with the largest difference. Look for the count that "
               "rises with the time in the first group.",
    .x = {"", UNIT_COUNT},
    .build = build,
};
