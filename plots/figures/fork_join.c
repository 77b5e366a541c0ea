/* What sharing out one computation gains over running it serially. */
#include "plots/figures/common/finding.h"
#include "plots/figures/common/pool_row.h"
#include "plots/figures/figure.h"
#include "results/analysis/speedup.h"

static bool is_of_fork_join(const struct traits *traits)
{
    return traits->topic == TOPIC_FORK_JOIN;
}

static struct quartiles time_per_join(const struct result_set *set,
                                      const struct result_pool *result)
{
    (void)set;
    return speedup_time_per_join(result);
}

static void note_stand_ins(struct chart *chart)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    for (guint i = 0; i < chart->a_case->results->len; i++) {
        const struct result_pool *result = chart->a_case->results->pdata[i];
        if (speedup_used_stand_in(result))
            g_ptr_array_add(labels, result->label);
    }
    g_autofree char *names = finding_list(labels);
    if (labels->len)
        chart_add_note(chart, "On the stand-in, for lack of a join or loop: %s.", names);
}

static bool fill_speed_up(struct chart *chart, const struct swept_cases *sweep)
{
    sweep_add_panel(sweep, chart, (struct axis){"Speed-up over inline", UNIT_RATIO},
                    speedup_quartiles);
    note_stand_ins(chart);
    return true;
}

static bool fill_grain(struct chart *chart, const struct swept_cases *sweep)
{
    sweep_add_panel(sweep, chart, (struct axis){"Time per loop", UNIT_DURATION}, sweep_real_time);
    note_stand_ins(chart);
    return true;
}

static void build(GPtrArray *charts, const struct figure *figure, const struct source *source)
{
    static const struct pool_column columns[] = {
        {{"Speed-up over inline", UNIT_RATIO}, NULL, speedup_quartiles},
        {{"Time per join", UNIT_DURATION}, NULL, time_per_join},
        {{"CPU time", UNIT_DURATION}, METRIC_CPU_TIME, NULL},
        {{0}, NULL, NULL},
    };
    for (guint i = 0; i < source->cases->len; i++) {
        const struct source_case *each = source->cases->pdata[i];
        if (is_of_fork_join(&each->first->traits) &&
            pool_columns_add(charts, figure->title, source, each, columns))
            note_stand_ins(charts->pdata[charts->len - 1]);
    }
}

const struct figure figure_speed_up = {
    .name = "speed-up",
    .title = "Speed-up against workers",
    .needs = "--pool inline --pool steal --workload forkjoin --sweep workers=1,2,4",
    .reading = "Higher is better. Under 1x, the pool is slower than no pool.",
    .x = {"Workers", UNIT_COUNT},
    .query = {.suits = is_of_fork_join, .key = "workers"},
    .fill = fill_speed_up,
};

const struct figure figure_fork_join = {
    .name = "fork-join",
    .title = "One computation, shared out",
    .needs = "--pool inline --pool steal --workload forkjoin",
    .reading = "real_time and CPU time are for one whole computation or loop. With a speed-up "
               "under 1x, the pool is "
               "slower than no pool.",
    .build = build,
};

const struct figure figure_loop_grain = {
    .name = "loop-grain",
    .title = "A loop's time against its grain",
    .needs = "--pool inline --pool steal --workload loop --sweep grain=1,16,256",
    .reading = "Lower is better. Small pieces cost more to hand out, and large ones leave workers "
               "idle. A grain pays where a curve is under inline's.",
    .x = {"Items in one piece", UNIT_COUNT},
    .query = {.suits = is_of_fork_join, .key = "grain"},
    .fill = fill_grain,
};
