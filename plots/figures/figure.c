#include "plots/figures/figure.h"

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

static void add_sweep(GPtrArray *charts, const struct figure *figure, const struct source *source,
                      const struct swept_cases *sweep)
{
    const struct quantity own[] = {
        quantity_of_case(sweep_step_at(sweep_line_at(sweep, 0), 0)->pool->each), {.metric = NULL}};
    bool metric_chosen = source->metric && !figure->only_time;
    struct chart *chart = sweep_chart(sweep, figure->title, figure->x);
    if (metric_chosen)
        chart->title = chart_printf(chart, "%s against %c%s", own->axis.title,
                                    g_ascii_tolower(*figure->x.title), figure->x.title + 1);
    sweep_chart_add_panels(chart, sweep,
                           metric_chosen || !figure->panels->axis.title ? own : figure->panels);
    if (!metric_chosen && figure->annotate && !figure->annotate(chart, source, sweep)) {
        chart_free(chart);
        return;
    }
    if (!chart->finding)
        finding_add_sweep(chart, source, sweep, figure->only_time ? VIEW_TIME : VIEWS);
    chart_keep_or_free(charts, chart);
}

GPtrArray *figure_charts_from(const struct figure *figure, const struct source *source)
{
    GPtrArray *charts = g_ptr_array_new_with_free_func((GDestroyNotify)chart_free);
    if (figure->build) {
        figure->build(charts, figure, source);
    } else if (figure->add_case) {
        for (guint i = 0; i < source->cases->len; i++) {
            const struct source_case *each = source_case_at(source, i);
            if (!figure->query.suits || figure->query.suits(&each->first->traits))
                figure->add_case(charts, figure, source, each);
        }
    } else {
        g_autoptr(GPtrArray) sweeps = sweep_find(source, figure->query);
        for (guint i = 0; i < sweeps->len; i++)
            add_sweep(charts, figure, source, sweep_at(sweeps, i));
    }
    for (guint i = 0; i < charts->len; i++)
        chart_at(charts, i)->name =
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
