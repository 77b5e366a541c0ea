/* A new thread for each task against the pools, and the task size at which it stops mattering. */
#include "plots/draw/scale.h"
#include "plots/figures/figure.h"
#include "results/analysis/task_size.h"

#include <string.h>

static const double MARGIN_PERCENT = 100 * TASK_SIZE_CREATION_MARGIN;

static bool has_design(const struct sweep_line *line, const char *design)
{
    return strcmp(sweep_step_at(line, 0)->result->settings.design, design) == 0;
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
            struct cost_pair cost = {
                creating->x, result_pool_quartiles(creating->result, METRIC_REAL_TIME).median,
                result_pool_quartiles(reusing->result, METRIC_REAL_TIME).median};
            g_array_append_val(costs, cost);
        }
    }
    return costs;
}

/* The pools, listed by how spawn fares against them, so that ten pools need no ten sentences. */
struct outcomes {
    GString *within, *always, *never;
};

static GString *next_item(GString *list)
{
    return g_string_append(list, list->len ? ", " : "");
}

/* Lists one pool. Returns the crossover, or 0 if the sweep does not contain it. */
static double add_outcome(struct outcomes outcomes, const struct sweep_line *spawn,
                          const struct sweep_line *pool)
{
    g_autoptr(GArray) costs = pair_costs(spawn, pool);
    if (costs->len == 0)
        return 0;
    double work = 0;
    enum crossover found = derived_crossover(&g_array_index(costs, struct cost_pair, 0), costs->len,
                                             TASK_SIZE_CREATION_MARGIN, &work);
    const struct cost_pair *last = &g_array_index(costs, struct cost_pair, costs->len - 1);
    g_autofree char *size =
        scale_format(UNIT_DURATION, found == CROSSOVER_WITHIN ? work : last->work);
    if (found == CROSSOVER_NEVER)
        g_string_append_printf(next_item(outcomes.never), "%s (%.2f times as long at %s)",
                               pool->label, last->creating / last->reusing, size);
    else if (found == CROSSOVER_ALWAYS)
        g_string_append(next_item(outcomes.always), pool->label);
    else
        g_string_append_printf(next_item(outcomes.within), "%s from about %s", pool->label, size);
    return work;
}

static void state_outcomes(struct chart *chart, const char *spawn, struct outcomes outcomes)
{
    if (outcomes.within->len)
        chart_add_finding(chart, "%s costs less than %g%% more than %s (interpolated).", spawn,
                          MARGIN_PERCENT, outcomes.within->str);
    if (outcomes.always->len)
        chart_add_finding(chart, "At every size measured, %s costs less than %g%% more than %s.",
                          spawn, MARGIN_PERCENT, outcomes.always->str);
    if (outcomes.never->len)
        chart_add_finding(chart, "In this sweep, %s does not get within %g%% of %s.", spawn,
                          MARGIN_PERCENT, outcomes.never->str);
}

/* With more CPUs, spawn catches up for a reason that has nothing to do with creating threads. */
static void note_extra_cpus(struct chart *chart, const struct sweep_line *spawn,
                            const struct sweep_line *pool)
{
    double cpus = derived_task_cpus(spawn->set, sweep_step_at(spawn, 0)->result);
    if (cpus > derived_task_cpus(pool->set, sweep_step_at(pool, 0)->result))
        chart_add_note(chart,
                       "%s could use %g CPUs, more than a pool's workers, which favours "
                       "it. Pin the run to even that out.",
                       spawn->label, cpus);
}

/* Marks only the largest crossover, since similar pools' marks would lie on top of each other. */
static void compare_with_pools(struct chart *chart, const struct swept_cases *sweep,
                               const struct sweep_line *spawn)
{
    const struct sweep_line *last_reached = NULL;
    double largest = 0;
    g_autoptr(GString) within = g_string_new(NULL);
    g_autoptr(GString) always = g_string_new(NULL);
    g_autoptr(GString) never = g_string_new(NULL);
    struct outcomes outcomes = {within, always, never};
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *pool = sweep->lines->pdata[i];
        if (pool->file != spawn->file || has_design(pool, "spawn") || has_design(pool, "inline"))
            continue;
        note_extra_cpus(chart, spawn, pool);
        double work = add_outcome(outcomes, spawn, pool);
        if (work > largest) {
            largest = work;
            last_reached = pool;
        }
    }
    state_outcomes(chart, spawn->label, outcomes);
    if (!last_reached)
        return;
    g_autofree char *size = scale_format(UNIT_DURATION, largest);
    chart_add_mark(chart, largest, "%s within %g%% of %s: about %s", spawn->label, MARGIN_PERCENT,
                   last_reached->label, size);
}

static bool fill(struct chart *chart, const struct swept_cases *sweep)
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
    .query = {.suits = figure_is_of_throughput, .key = "work"},
    .fill = fill,
};
