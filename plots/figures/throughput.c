/* Operations per second as threads are added: three figures that differ only in their words. */
#include "plots/figures/figure.h"
#include "results/analysis/derived.h"

#include <math.h>

static struct quartiles rate(const struct result_set *set, const struct result_pool *result)
{
    (void)set;
    return derived_rate(result);
}

static bool is_oversubscribed(const struct result_pool *result, double cpus)
{
    struct quartiles peak = result_pool_quartiles(result, METRIC_THREADS_PEAK);
    double threads = peak.count ? peak.median : result->settings.workers;
    return threads + fmax(1, result->setup.producers) > cpus;
}

static void ring_oversubscribed(struct chart *chart, GArray *points, const struct sweep_line *line)
{
    double cpus = facts_number(&line->set->run->machine, "cpus");
    /* A step with no rate has no point. */
    for (guint step = 0, i = 0; step < line->steps->len && i < points->len; step++) {
        struct point *point = &g_array_index(points, struct point, i);
        if (point->x != sweep_step_at(line, step)->x)
            continue;
        i++;
        point->ringed = is_oversubscribed(sweep_step_at(line, step)->result, cpus);
        if (point->ringed)
            chart_add_note(chart, "A ring marks more threads than CPUs, counting the producers.");
    }
}

static bool fill_tasks(struct chart *chart, const struct swept_cases *sweep)
{
    sweep_add_panel(sweep, chart, (struct axis){"Tasks per second", UNIT_COUNT}, rate);
    for (guint i = 0; i < sweep->lines->len; i++)
        ring_oversubscribed(chart, ((struct curve *)chart->curves->pdata[i])->points[0],
                            sweep->lines->pdata[i]);
    return true;
}

static bool is_of_overload(const struct traits *traits)
{
    return traits->topic == TOPIC_OVERLOAD;
}

static bool fill_rejections(struct chart *chart, const struct swept_cases *sweep)
{
    sweep_add_panel(sweep, chart, (struct axis){"Rejections per second", UNIT_COUNT}, rate);
    return true;
}

const struct figure figure_throughput_workers = {
    .name = "throughput-workers",
    .title = "Throughput against workers",
    .needs = "--workload flood --sweep workers=1,2,4",
    .reading = "Higher is better. A curve that falls as workers are added shows contention, or "
               "more threads than CPUs.",
    .x = {"Workers", UNIT_COUNT},
    .query = {.suits = figure_is_of_throughput, .key = "workers"},
    .fill = fill_tasks,
};

const struct figure figure_throughput_producers = {
    .name = "throughput-producers",
    .title = "Throughput against producers",
    .needs = "--workload flood --sweep producers=1,2,4",
    .reading = "Higher is better. A curve that falls as producers are added shows contention on "
               "the way in.",
    .x = {"Producers", UNIT_COUNT},
    .query = {.suits = figure_is_of_throughput, .key = "producers"},
    .fill = fill_tasks,
};

const struct figure figure_rejections = {
    .name = "rejections",
    .title = "Rejections against producers",
    .needs = "--workload saturate --sweep producers=1,2,4",
    .reading =
        "Higher is better: a pool that refuses quickly holds its callers up less when it is full.",
    .x = {"Producers", UNIT_COUNT},
    .query = {.suits = is_of_overload, .key = "producers"},
    .fill = fill_rejections,
};
