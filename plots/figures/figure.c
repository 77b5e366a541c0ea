#include "plots/figures/figure.h"

#include "plots/figures/common/caption.h"

/* Lists every figure. Each is defined in a file in this folder. */
#define FIGURES(FIGURE)                 \
    FIGURE(figure_ranking)              \
    FIGURE(figure_throughput_workers)   \
    FIGURE(figure_throughput_producers) \
    FIGURE(figure_rejections)           \
    FIGURE(figure_efficiency)           \
    FIGURE(figure_working_set)          \
    FIGURE(figure_goodput)              \
    FIGURE(figure_latency_cpu)          \
    FIGURE(figure_latency_percentiles)  \
    FIGURE(figure_latency_load)         \
    FIGURE(figure_latency_clients)      \
    FIGURE(figure_latency_speed)        \
    FIGURE(figure_latency_workers)      \
    FIGURE(figure_timeline)             \
    FIGURE(figure_lanes)                \
    FIGURE(figure_locks)                \
    FIGURE(figure_growth)               \
    FIGURE(figure_creation)             \
    FIGURE(figure_burst)                \
    FIGURE(figure_speed_up)             \
    FIGURE(figure_fork_join)            \
    FIGURE(figure_loop_grain)           \
    FIGURE(figure_queue_memory)         \
    FIGURE(figure_heat_map)             \
    FIGURE(figure_traffic)              \
    FIGURE(figure_tuning)               \
    FIGURE(figure_forest)               \
    FIGURE(figure_rounds)               \
    FIGURE(figure_causes)

#define DECLARE(name) extern const struct figure name;
#define ADDRESS(name) &(name),
FIGURES(DECLARE)
const struct figure *const figures[] = {FIGURES(ADDRESS) NULL};

bool figure_is_of_throughput(const struct traits *traits)
{
    return traits->topic == TOPIC_THROUGHPUT;
}

bool figure_times_tasks(const struct traits *traits)
{
    return traits->times_tasks;
}

bool figure_is_of_fork_join(const struct traits *traits)
{
    return traits->topic == TOPIC_FORK_JOIN;
}

/* Returns a title such as "CPU time per task against workers". */
static const char *title_with_metric(const struct figure *figure, const struct quantity *quantity)
{
    g_autofree char *title =
        g_strdup_printf("%s against %c%s", quantity->axis.title, g_ascii_tolower(*figure->x.title),
                        figure->x.title + 1);
    return g_intern_string(title);
}

/* Returns the chart of one sweep, or NULL if there is nothing to draw. */
static struct chart *chart_of_sweep(const struct figure *figure, const struct source *source,
                                    GHashTable *palette, const struct swept_cases *sweep)
{
    const struct quantity own[] = {
        quantity_of_case(sweep_step_at(sweep_line_at(sweep, 0), 0)->pool->each), {.metric = NULL}};
    bool is_chosen = source->metric && !figure->only_time;
    struct chart *chart = sweep_chart(
        sweep, palette, is_chosen ? title_with_metric(figure, own) : figure->title, figure->x);
    sweep_chart_add_panels(chart, sweep,
                           is_chosen || !figure->panels->axis.title ? own : figure->panels);
    bool is_useful = is_chosen || !figure->annotate || figure->annotate(chart, source, sweep);
    if (!is_useful || !chart_prune(chart)) {
        chart_free(chart);
        return NULL;
    }
    if (!chart->finding)
        finding_add_sweep(chart, source, sweep, figure->only_time ? VIEW_TIME : VIEWS);
    return chart;
}

static void add_sweeps(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    g_autoptr(GHashTable) palette = palette_new(source->sets);
    g_autoptr(GPtrArray) sweeps = sweep_find(source, figure->query);
    for (guint i = 0; i < sweeps->len; i++) {
        struct chart *chart = chart_of_sweep(figure, source, palette, sweeps->pdata[i]);
        if (chart)
            g_ptr_array_add(charts, chart);
    }
}

GPtrArray *figure_charts_from(const struct figure *figure, const struct source *source)
{
    GPtrArray *charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    if (figure->build)
        figure->build(charts, figure, source);
    else
        add_sweeps(charts, figure, source);
    for (guint i = 0; i < charts->len; i++)
        ((struct chart *)charts->pdata[i])->name =
            i == 0 ? g_strdup(figure->name) : g_strdup_printf("%s-%u", figure->name, i + 1);
    return charts;
}

GPtrArray *figure_charts(const struct figure *figure, const GPtrArray *sets)
{
    struct source *source = source_new(sets, NULL, NULL);
    GPtrArray *charts = figure_charts_from(figure, source);
    source_free(source);
    return charts;
}
