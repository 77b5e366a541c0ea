/* Plots how large a task must be before the pool's own cost stops mattering. */
#include "plots/draw/scale.h"
#include "plots/figures/figure.h"
#include "results/analysis/derived.h"
#include "results/base/text.h"
#include "results/base/units.h"

#include <math.h>

/* Adds the pool's number of CPUs to its label, because the number can differ between pools. */
static void label_with_cpus(struct chart *chart, struct curve *curve, const struct sweep_line *line)
{
    double fewest = G_MAXDOUBLE;
    double most = 0;
    for (guint i = 0; i < line->steps->len; i++) {
        double cpus = derived_task_cpus(sweep_step_at(line, i)->pool);
        fewest = MIN(fewest, cpus);
        most = MAX(most, cpus);
    }
    curve->label =
        fewest < most
            ? chart_printf(chart, "%s, of %g to %g CPUs", line->label, fewest, most)
            : chart_printf(chart, "%s, of %g CPU%s", line->label, most, most == 1 ? "" : "s");
}

static bool passes_100_percent(const struct chart *chart)
{
    for (guint i = 0; i < chart->curves->len; i++) {
        const GArray *points = chart_curve_at(chart, i)->points[0];
        for (guint j = 0; j < points->len; j++)
            if (point_at(points, j)->y > 100)
                return true;
    }
    return false;
}

static void add_finding(struct chart *chart, const struct source *source,
                        const struct swept_cases *sweep)
{
    g_autoptr(GPtrArray) always = g_ptr_array_new();
    g_autoptr(GPtrArray) within = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) never = g_ptr_array_new();
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        const struct task_sizes *sizes =
            analysis_task_sizes(source_answer(source, line->file)->analysis,
                                sweep_step_at(line, 0)->pool->each, line->pool);
        if (!sizes || isnan(sizes->half_efficient.work_ns))
            continue;
        struct crossover size = sizes->half_efficient;
        g_autofree char *work = scale_format(UNIT_DURATION, size.work_ns);
        if (size.found == CROSSOVER_WITHIN)
            g_ptr_array_add(within, g_strdup_printf("%s for %s", work, line->label));
        else
            g_ptr_array_add(size.found == CROSSOVER_ALWAYS ? always : never, (char *)line->label);
    }
    const GPtrArray *lists[] = {always, within, never};
    static const char *const openings[] = {"Efficiency is over 50% at every size for",
                                           "Efficiency passes 50% at about",
                                           "Efficiency ends under 50% for"};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        g_autofree char *names = text_list_join(lists[i]);
        if (*names)
            chart_add_finding(chart, "%s %s.", openings[i], names);
    }
}

static bool annotate(struct chart *chart, const struct source *source,
                     const struct swept_cases *sweep)
{
    for (guint i = 0; i < sweep->lines->len; i++)
        label_with_cpus(chart, chart_curve_at(chart, i), sweep_line_at(sweep, i));
    chart_add_note(chart, "Efficiency is the tasks' own computation, as a share of the time of "
                          "the CPUs that the pool had for them.");
    add_finding(chart, source, sweep);
    if (passes_100_percent(chart))
        chart_add_note(chart, "Above 100%%, the CPU ran faster than when work was calibrated.");
    return true;
}

const struct figure figure_efficiency = {
    .name = "efficiency",
    .title = "Efficiency against task size",
    .needs = "--workload flood --sweep work=1us,10us,100us",
    .reading = "Higher is better. Tasks are large enough for a pool where its curve flattens.",
    .x = {"Computation per task", UNIT_DURATION},
    .query = {.suits = figure_is_of_throughput, .key = "work", .skip_zero = true},
    .panels = {{{"Efficiency", UNIT_PERCENT}, NULL, derived_efficiency}},
    .annotate = annotate,
};
