/* Plots how many tasks each pool finishes on time as the load rises past its capacity. */
#include "plots/figures/figure.h"
#include "results/analysis/sweeps.h"

#include <math.h>

static bool has_deadline(const struct traits *traits)
{
    return traits->topic == TOPIC_OVERLOAD;
}

static bool is_overloaded(const struct sweep_step *step)
{
    return step->pool->standing == STANDING_OVERLOADED;
}

static bool annotate(struct chart *chart, const struct source *source,
                     const struct swept_cases *sweep)
{
    (void)source;
    chart->linear_y = true;
    const struct compared_case *each = sweep_step_at(sweep_line_at(sweep, 0), 0)->pool->each;
    double full_rate = sweeps_value(each, "rate") / sweeps_load(each);
    if (isfinite(full_rate))
        chart_add_mark(chart, full_rate, "100%% load");
    sweep_chart_add_rings(
        chart, sweep, is_overloaded,
        "At a ringed point the backlog grew without limit, so a longer trial would show less.");
    return true;
}

const struct figure figure_goodput = {
    .name = "goodput",
    .title = "Goodput against offered load",
    .needs = "--workload open:sleep=1ms,deadline=10ms --sweep load=80%,120%,200%",
    .reading = "Higher is better. Past 100% load, a good design stays level and a poor one falls.",
    .x = {"Tasks offered per second", UNIT_COUNT},
    .query = {.suits = has_deadline, .key = "rate"},
    .panels = {{{"Tasks on time per second", UNIT_COUNT}, METRIC_GOODPUT_PER_SECOND, NULL}},
    .annotate = annotate,
};
