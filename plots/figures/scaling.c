/* The figures that show how far each pool scales with more workers or producers. */
#include "plots/figures/figure.h"
#include "results/analysis/derived.h"
#include "results/explain/questions/questions.h"
#include "results/model/machine.h"

#include <math.h>

static bool only_sleeps(const struct result_pool *result)
{
    return result->setup.task_ns > 0 && result->setup.work_ns == 0;
}

/* Counts the threads that need a CPU at this step of the sweep. In fork-join the caller is not
 * counted, because it sleeps or replaces a worker. */
static double threads_of(const struct sweep_step *step)
{
    const struct result_pool *result = step->result;
    double peak = result_pool_median(result, METRIC_THREADS_PEAK);
    bool has_producers = step->pool->owner->traits.topic != TOPIC_FORK_JOIN;
    return (isnan(peak) || !has_producers ? result->settings.workers : peak) +
           has_producers * fmax(1, result->setup.producers);
}

static bool is_oversubscribed(const struct sweep_step *step)
{
    return threads_of(step) > machine_cpus(step->pool->set->run) && !only_sleeps(step->result);
}

/* Marks the x value at which the line's thread count passes `limit`, interpolating between
 * steps. */
static void mark_limit(struct chart *chart, const struct sweep_line *line, double limit,
                       const char *label)
{
    for (guint i = 1; i < line->steps->len; i++) {
        const struct sweep_step *below = sweep_step_at(line, i - 1),
                                *above = sweep_step_at(line, i);
        double from = threads_of(below), to = threads_of(above);
        if (from <= limit && limit < to) {
            chart_add_mark(chart, below->x + (above->x - below->x) * (limit - from) / (to - from),
                           "%s", label);
            return;
        }
    }
}

/* Marks where the sweep's threads outgrow one socket, the physical cores and the usable CPUs. */
static void mark_machine(struct chart *chart, const struct sweep_line *line)
{
    const struct facts *machine = &line->set->run->machine;
    double cpus = facts_number(machine, "cpus"), cores = facts_number(machine, "cores");
    double packages = facts_number(machine, "packages"), usable = machine_cpus(line->set->run);
    const char *pin = sweep_step_at(line, 0)->result->settings.pin;
    bool fills_cores = g_str_equal(pin, "compact");
    double in_socket = (fills_cores ? cpus : cores) / packages;
    if (packages > 1 && in_socket < usable && (fills_cores || g_str_equal(pin, "cores")))
        mark_limit(chart, line, in_socket, "a second socket begins");
    if (cores < usable && !fills_cores)
        mark_limit(chart, line, cores, "SMT begins");
    mark_limit(chart, line, usable,
               usable < cpus ? "the CPU quota is reached" : "more threads than CPUs");
}

/* Returns the line whose thread counts place the marks and the ideal curve. That is the longest
 * line, but reference pools are avoided because their thread counts do not follow the sweep. */
static const struct sweep_line *sized_line(const struct swept_cases *sweep)
{
    const struct sweep_line *found = sweep_line_at(sweep, 0);
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        if (!sweep_step_at(line, 0)->result->settings.reference &&
            (line->steps->len > found->steps->len ||
             sweep_step_at(found, 0)->result->settings.reference))
            found = line;
    }
    return found;
}

/* Returns the ideal speed-up at this step. Every worker counts if tasks only sleep; otherwise the
 * CPUs are the limit. */
static double ideal_speed_up(const struct sweep_step *step)
{
    return only_sleeps(step->result)
               ? step->x
               : derived_capacity(step->pool, fmin(step->x, machine_cpus(step->pool->set->run)));
}

/* Adds a guide for perfect scaling. `one_worker` is the y value that a single worker would give. */
static void add_ideal(struct chart *chart, const struct sweep_line *line, double one_worker)
{
    struct curve *guide = chart_add_curve(chart, "ideal", (struct style){0x555555, 0}, line->file);
    guide->guide = true;
    for (guint i = 0; i < line->steps->len; i++)
        chart_add_value(guide->points[0], sweep_step_at(line, i)->x,
                        one_worker * ideal_speed_up(sweep_step_at(line, i)));
}

static bool annotate(struct chart *chart, const struct source *source,
                     const struct swept_cases *sweep)
{
    sweep_chart_add_rings(chart, sweep, is_oversubscribed,
                          "A ring marks more threads than CPUs, counting the producers.");
    const struct sweep_line *sized = sized_line(sweep);
    if (source->sets->len == 1 && !only_sleeps(sweep_step_at(sized, 0)->result))
        mark_machine(chart, sized);
    finding_add_sweep(chart, source, sweep, VIEW_TIME);
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_line *line = sweep_line_at(sweep, i);
        if (i > 0 && sweep_line_at(sweep, i - 1)->file == line->file)
            continue;
        const struct compared_pool *first = sweep_step_at(line, 0)->pool;
        GString *text = g_string_new(NULL);
        scaling_describe(text, source_answer(source, line->file)->analysis, first->each, sweep->key,
                         source->pools);
        finding_add_text(chart, source, line->file, text);
    }
    return true;
}

static bool annotate_workers(struct chart *chart, const struct source *source,
                             const struct swept_cases *sweep)
{
    double one_worker = 0;
    for (guint i = 0; i < sweep->lines->len; i++) {
        const struct sweep_step *first = sweep_step_at(sweep_line_at(sweep, i), 0);
        if (!first->result->settings.reference)
            one_worker = fmax(one_worker,
                              quartiles_median(derived_rate(first->pool)) / ideal_speed_up(first));
    }
    annotate(chart, source, sweep);
    if (one_worker > 0) {
        add_ideal(chart, sized_line(sweep), one_worker);
        chart_add_note(chart,
                       "In the ideal, every worker that has a CPU is as fast as the best pool's "
                       "workers are at the smallest size.");
    }
    return true;
}

static bool annotate_speed_up(struct chart *chart, const struct source *source,
                              const struct swept_cases *sweep)
{
    bool any = false;
    for (guint i = 0; i < sweep->lines->len; i++)
        any |= chart_curve_at(chart, i)->points[0]->len > 0;
    annotate(chart, source, sweep);
    add_ideal(chart, sized_line(sweep), 1);
    return any;
}

const struct figure figure_throughput_workers = {
    .name = "throughput-workers",
    .title = "Throughput against workers",
    .needs = "--workload flood --sweep workers=1,2,4",
    .reading = "Higher is better. A curve that falls as workers are added shows contention, or "
               "more threads than CPUs.",
    .x = {"Workers", UNIT_COUNT},
    .query = {.suits = figure_is_of_throughput, .key = "workers"},
    .panels = {{{"Tasks per second", UNIT_COUNT}, NULL, derived_rate}},
    .annotate = annotate_workers,
    .is_of_scaling = true,
};

const struct figure figure_throughput_producers = {
    .name = "throughput-producers",
    .title = "Throughput against producers",
    .needs = "--workload flood --sweep producers=1,2,4",
    .reading = "Higher is better. A curve that falls as producers are added shows contention on "
               "the way in.",
    .x = {"Producers", UNIT_COUNT},
    .query = {.suits = figure_is_of_throughput, .key = "producers"},
    .panels = {{{"Tasks per second", UNIT_COUNT}, NULL, derived_rate}},
    .annotate = annotate,
    .is_of_scaling = true,
};

const struct figure figure_speed_up = {
    .name = "speed-up",
    .title = "Speed-up against workers",
    .needs = "--pool inline --pool steal --workload forkjoin --sweep workers=1,2,4",
    .reading = "Higher is better. Under 1x, the pool is slower than no pool.",
    .x = {"Workers", UNIT_COUNT},
    .query = {.suits = figure_is_of_fork_join, .key = "workers"},
    .panels = {{{"Speed-up over inline", UNIT_RATIO}, NULL, speedup_quartiles}},
    .only_time = true,
    .annotate = annotate_speed_up,
    .is_of_scaling = true,
};
