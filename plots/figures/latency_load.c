/* Where latency takes off as the load grows, or as workers are taken away: four figures that differ
 * only in the swept key. */
#include "plots/figures/common/caption.h"
#include "plots/figures/common/ideal.h"
#include "plots/figures/figure.h"
#include "results/analysis/derived.h"

static const struct {
    const char *title, *metric, *ideal;
} panels[] = {
    {"p99 latency", METRIC_LATENCY_P99_NS, METRIC_IDEAL_LATENCY_P99_NS},
    {"p50 latency", METRIC_LATENCY_P50_NS, METRIC_IDEAL_LATENCY_P50_NS},
};

static void add_points(struct curve *curve, const struct sweep_line *line)
{
    for (guint panel = 0; panel < G_N_ELEMENTS(panels); panel++) {
        const char *metric = curve->guide ? panels[panel].ideal : panels[panel].metric;
        for (guint i = 0; i < line->steps->len; i++)
            chart_add_point(curve->points[panel], sweep_step_at(line, i)->x,
                            result_pool_quartiles(sweep_step_at(line, i)->result, metric));
    }
}

static void note_few_samples(struct chart *chart, const struct sweep_line *line)
{
    for (guint i = 0; i < line->steps->len; i++) {
        const struct result_pool *result = sweep_step_at(line, i)->result;
        struct quartiles tasks = result_pool_quartiles(result, METRIC_TASKS_TIMED);
        if (tasks.count && !derived_percentile_is_backed(tasks.median, 99))
            chart_add_note(chart, "Some of these percentiles rest on too few samples.");
    }
}

static bool fill(struct chart *chart, const struct swept_cases *sweep)
{
    for (guint panel = 0; panel < G_N_ELEMENTS(panels); panel++)
        chart->y[chart->panels++] = (struct axis){panels[panel].title, UNIT_DURATION};
    for (guint i = 0; i < sweep->lines->len; i++) {
        add_points(chart->curves->pdata[i], sweep->lines->pdata[i]);
        note_few_samples(chart, sweep->lines->pdata[i]);
        struct curve *guide = ideal_add_guide(chart, sweep, i);
        if (guide)
            add_points(guide, sweep->lines->pdata[i]);
    }
    caption_add_rejections(chart, sweep);
    return true;
}

static bool tasks_can_queue(const struct traits *traits)
{
    return traits->times_tasks && !traits->producers_wait;
}

#define READING_OF_LOAD "Lower is better. Where a curve turns upwards, the pool nears its capacity."

const struct figure figure_latency_load = {
    .name = "latency-load",
    .title = "Latency against offered load",
    .needs = "--workload open --sweep rate=1000,10000,100000",
    .reading = READING_OF_LOAD,
    .x = {"Tasks offered per second", UNIT_COUNT},
    .query = {.suits = figure_times_tasks, .key = "rate"},
    .fill = fill,
};

const struct figure figure_latency_clients = {
    .name = "latency-clients",
    .title = "Latency against clients",
    .needs = "--workload closed --sweep clients=1,4,16",
    .reading = "Lower is better. Clients wait for their answers, so a slow pool gets less load.",
    .x = {"Clients", UNIT_COUNT},
    .query = {.suits = figure_times_tasks, .key = "clients"},
    .fill = fill,
};

const struct figure figure_latency_speed = {
    .name = "latency-speed",
    .title = "Latency against the speed of a trace",
    .needs = "--workload trace:file=FILE --sweep speed=1,2,4",
    .reading = READING_OF_LOAD,
    .x = {"Speed of the replay", UNIT_RATIO},
    .query = {.suits = figure_times_tasks, .key = "speed"},
    .fill = fill,
};

const struct figure figure_latency_workers = {
    .name = "latency-workers",
    .title = "Latency against workers",
    .needs = "--workload open:sleep=1ms,rate=1500 --sweep workers=2,4,8",
    .reading = "Lower is better. Where a curve flattens, more workers no longer help.",
    .x = {"Workers", UNIT_COUNT},
    .query = {.suits = tasks_can_queue, .key = "workers"},
    .fill = fill,
};
