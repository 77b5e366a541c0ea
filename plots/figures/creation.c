/* A new thread for each task against the pools, and the task size at which it stops mattering. */
#include "plots/figure.h"
#include "plots/scale.h"
#include "results/derived.h"

#include <string.h>

enum { MARGIN_PERCENT = 10 };

static bool has_design(const struct sweep_line *line, const char *design)
{
    return strcmp(derived_text(sweep_step_at(line, 0)->series->sample, "/design"), design) == 0;
}

/* The costs (struct cost_pair) at each task size that both lines have. */
static GArray *pair_costs(const struct sweep_line *spawn, const struct sweep_line *pool)
{
    GArray *costs = g_array_new(FALSE, FALSE, sizeof(struct cost_pair));
    for (guint i = 0; i < spawn->steps->len; i++) {
        for (guint j = 0; j < pool->steps->len; j++) {
            const struct sweep_step *creating = sweep_step_at(spawn, i);
            const struct sweep_step *reusing = sweep_step_at(pool, j);
            if (creating->x != reusing->x)
                continue;
            struct cost_pair cost = {creating->x,
                                     result_series_summary(creating->series, "real_time").median,
                                     result_series_summary(reusing->series, "real_time").median};
            g_array_append_val(costs, cost);
        }
    }
    return costs;
}

/* States the crossover against one pool. Returns it, or 0 if the sweep does not contain it. */
static double state_crossover(struct chart *chart, const struct sweep_line *spawn,
                              const struct sweep_line *pool)
{
    g_autoptr(GArray) costs = pair_costs(spawn, pool);
    if (costs->len == 0)
        return 0;
    double work = 0;
    enum crossover found = derived_crossover(&g_array_index(costs, struct cost_pair, 0), costs->len,
                                             MARGIN_PERCENT / 100.0, &work);
    const struct cost_pair *last = &g_array_index(costs, struct cost_pair, costs->len - 1);
    g_autofree char *size =
        scale_format(UNIT_DURATION, found == CROSSOVER_WITHIN ? work : last->work);
    if (found == CROSSOVER_NEVER)
        chart_add_finding(chart,
                          "%s does not get within %d%% of %s in this sweep: at %s it takes "
                          "%.2f times as long.",
                          spawn->label, MARGIN_PERCENT, pool->label, size,
                          last->creating / last->reusing);
    else if (found == CROSSOVER_ALWAYS)
        chart_add_finding(chart, "%s costs less than %d%% more than %s at every size measured.",
                          spawn->label, MARGIN_PERCENT, pool->label);
    else
        chart_add_finding(chart,
                          "%s costs less than %d%% more than %s from about %s (interpolated).",
                          spawn->label, MARGIN_PERCENT, pool->label, size);
    return work;
}

/* With more CPUs, spawn catches up for a reason that has nothing to do with creating threads. */
static void note_extra_cpus(struct chart *chart, const struct sweep_line *spawn,
                            const struct sweep_line *pool)
{
    double cpus = derived_task_cpus(spawn->set, sweep_step_at(spawn, 0)->series);
    if (cpus > derived_task_cpus(pool->set, sweep_step_at(pool, 0)->series))
        chart_add_finding(chart,
                          "%s could use %g CPUs, more than a pool's workers, which favours "
                          "it. Pin the run to even that out.",
                          spawn->label, cpus);
}

/* Marks only the largest crossover, since similar pools' marks would lie on top of each other. */
static void compare_with_pools(struct chart *chart, const struct sweep *sweep,
                               const struct sweep_line *spawn)
{
    const struct sweep_line *last_reached = NULL;
    double largest = 0;
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *pool = sweep->lines->pdata[i];
        if (pool->file != spawn->file || has_design(pool, "spawn") || has_design(pool, "inline"))
            continue;
        note_extra_cpus(chart, spawn, pool);
        double work = state_crossover(chart, spawn, pool);
        if (work > largest) {
            largest = work;
            last_reached = pool;
        }
    }
    if (!last_reached)
        return;
    g_autofree char *size = scale_format(UNIT_DURATION, largest);
    chart_add_mark(chart, largest, "%s within %d%% of %s: about %s", spawn->label, MARGIN_PERCENT,
                   last_reached->label, size);
}

static bool fill(struct chart *chart, const struct sweep *sweep)
{
    sweep_add_panel(sweep, chart, (struct axis){"Time per task", UNIT_DURATION}, sweep_real_time);
    chart->steep = true;
    bool has_spawn = false;
    for (guint i = 0; i < sweep->lines->len; i++) {
        if (has_design(sweep->lines->pdata[i], "spawn")) {
            has_spawn = true;
            compare_with_pools(chart, sweep, sweep->lines->pdata[i]);
        }
    }
    return has_spawn;
}

const struct figure figure_creation = {
    .name = "creation",
    .title = "Creating a thread for each task against reusing one",
    .needs = "--pool jdk8 --pool spawn --workload flood --sweep work=0,10us,100us,1ms",
    .reading = "Lower is better. Where the curves meet, a task is so long that a new thread for it "
               "hardly matters.",
    .x = {"Computation per task", UNIT_DURATION},
    .queries = {{.workload = "flood", .key = "work"}},
    .fill = fill,
};
