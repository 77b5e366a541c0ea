/* The figures that show one case, with a row for each pool and a column for each quantity. */
#include "plots/figures/common/pool_row.h"
#include "plots/figures/figure.h"
#include "results/analysis/derived.h"

#include <string.h>

/* Paced cases come first, because they give every pool the same load. */
static void build_latency_cpu(GPtrArray *charts, const struct figure *figure,
                              const struct source *source)
{
    for (int paced = 1; paced >= 0; paced--) {
        for (guint i = 0; i < source->cases->len; i++) {
            const struct source_case *each = source_case_at(source, i);
            if (!each->first->traits.times_tasks || each->first->traits.paced != paced)
                continue;
            struct chart *chart =
                pool_columns_add(charts, figure->title, source, each, figure->panels);
            for (enum view view = VIEW_MEDIAN; chart && view <= VIEW_CPU; view++)
                finding_add_view(chart, source, each, view);
        }
    }
}

/* The first column is the case's own metric, and the figure's columns follow. */
static void add_with_own_metric(GPtrArray *charts, const struct figure *figure,
                                const struct source *source, const struct source_case *each)
{
    guint file = 0;
    while (!each->in_file[file])
        file++;
    struct quantity columns[1 + G_N_ELEMENTS(figure->panels)] = {
        quantity_of_case(each->in_file[file])};
    memcpy(columns + 1, figure->panels, sizeof figure->panels);
    struct chart *chart = pool_columns_add(charts, figure->title, source, each, columns);
    if (chart)
        finding_add_view(chart, source, each, VIEWS);
}

static bool is_of_memory(const struct traits *traits)
{
    return traits->topic == TOPIC_MEMORY;
}

/* Returns whether the pool takes mainLock often. A pool of steady size takes the lock only to start
 * a few threads, which is not worth a chart. */
static bool uses_main_lock(const struct compared_pool *pool)
{
    const double least_per_operation = 0.05;
    return result_pool_median(pool->result, METRIC_MAIN_LOCK_ACQUISITIONS) >= least_per_operation;
}

static void add_locks(GPtrArray *charts, const struct figure *figure, const struct source *source,
                      const struct source_case *each)
{
    g_autoptr(GArray) users = source_shown_pools(source, each, uses_main_lock);
    struct chart *chart =
        users->len ? pool_columns_add(charts, figure->title, source, each, figure->panels) : NULL;
    if (!chart)
        return;
    finding_add_view(chart, source, each, VIEW_TIME);
    chart_add_note(chart,
                   "Every figure is per %s. Those of the lock come from one extra trial, which "
                   "the counting slowed.",
                   each->first->traits.unit);
}

const struct figure figure_locks = {
    .name = "locks",
    .title = "How often and how long each pool takes mainLock",
    .needs = "--pool jdk6 --pool jdk8 --workload saturate --explain",
    .reading = "Left is better. Two pools may take the lock equally often, and still differ in how "
               "long they keep others waiting.",
    .panels = {{{"Time", UNIT_DURATION}, METRIC_REAL_TIME, NULL},
               {{"Times locked", UNIT_COUNT}, METRIC_MAIN_LOCK_ACQUISITIONS, NULL},
               {{"Lock held", UNIT_DURATION}, METRIC_MAIN_LOCK_HELD_NS, NULL},
               {{"Waited for it", UNIT_DURATION}, METRIC_MAIN_LOCK_WAITED_NS, NULL}},
    .add_case = add_locks,
};

const struct figure figure_latency_cpu = {
    .name = "latency-cpu",
    .title = "Latency, and the CPU time that it costs",
    .needs = "--workload open",
    .reading = "Left is better. A pool that is far left in latency and far right in CPU time buys "
               "its latency by spinning.",
    .panels = {{{"Median", UNIT_DURATION}, METRIC_LATENCY_P50_NS, NULL},
               {{"p99", UNIT_DURATION}, METRIC_LATENCY_P99_NS, NULL},
               {{"CPU per task", UNIT_DURATION}, METRIC_CPU_TIME_PER_TASK_NS, NULL}},
    .build = build_latency_cpu,
};

const struct figure figure_fork_join = {
    .name = "fork-join",
    .title = "One computation, shared out",
    .needs = "--pool inline --pool steal --workload forkjoin",
    .reading = "The times are for one whole computation or loop. With a speed-up under 1x, the "
               "pool is slower than no pool.",
    .query = {.suits = figure_is_of_fork_join},
    .panels = {{{"Speed-up over inline", UNIT_RATIO}, NULL, speedup_quartiles},
               {{"Time per join", UNIT_DURATION}, NULL, derived_time_per_join},
               {{"CPU time", UNIT_DURATION}, METRIC_CPU_TIME, NULL}},
    .add_case = add_with_own_metric,
};

const struct figure figure_queue_memory = {
    .name = "queue-memory",
    .title = "Bytes for each queued task",
    .needs = "--workload queued",
    .reading = "Left is better. Multiply by the longest queue that you expect.",
    .query = {.suits = is_of_memory},
    .add_case = add_with_own_metric,
};
