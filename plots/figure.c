#include "plots/figure.h"

/* Each is defined in figures/. */
#define FIGURES(FIGURE)                 \
    FIGURE(figure_throughput_workers)   \
    FIGURE(figure_throughput_producers) \
    FIGURE(figure_rejections)           \
    FIGURE(figure_efficiency)           \
    FIGURE(figure_latency_percentiles)  \
    FIGURE(figure_latency_load)         \
    FIGURE(figure_creation)             \
    FIGURE(figure_burst)

#define DECLARE(name) extern const struct figure name;
#define ADDRESS(name) &(name),
FIGURES(DECLARE)
const struct figure *const figures[] = {FIGURES(ADDRESS) NULL};

static void free_chart(void *chart)
{
    chart_free(chart);
}

static void add_chart(GPtrArray *charts, const struct figure *figure, const struct sweep *sweep,
                      GHashTable *palette)
{
    struct chart *chart = sweep_chart(sweep, palette, figure->title, figure->x);
    if (!figure->fill(chart, sweep) || !chart_prune(chart)) {
        chart_free(chart);
        return;
    }
    g_ptr_array_add(charts, chart);
    chart->name = charts->len == 1 ? g_strdup(figure->name)
                                   : g_strdup_printf("%s-%u", figure->name, charts->len);
}

GPtrArray *figure_charts(const struct figure *figure, const GPtrArray *sets)
{
    g_autoptr(GHashTable) palette = palette_new(sets);
    GPtrArray *charts = g_ptr_array_new_with_free_func(free_chart);
    for (size_t i = 0; i < FIGURE_MAX_QUERIES && figure->queries[i].workload; i++) {
        g_autoptr(GPtrArray) sweeps = sweep_find(sets, figure->queries[i]);
        for (guint j = 0; j < sweeps->len; j++)
            add_chart(charts, figure, sweeps->pdata[j], palette);
    }
    return charts;
}
