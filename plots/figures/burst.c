/* Plots the cost of a burst when the gap between bursts is longer than the workers' keep-alive. */
#include "plots/draw/scale.h"
#include "plots/figures/figure.h"
#include "results/analysis/derived.h"

#include <math.h>

/* A burst workload is recognised by being paced without timing individual tasks. */
static bool is_of_bursts(const struct traits *traits)
{
    return traits->paced && !traits->times_tasks;
}

static double keepalive_of(const struct sweep_line *line)
{
    return sweep_step_at(line, 0)->result->setup.keepalive_ns;
}

static bool pools_share_keepalive(const struct swept_cases *sweep, double keepalive)
{
    for (guint i = 0; i < sweep->lines->len; i++) {
        double other = keepalive_of(sweep_line_at(sweep, i));
        if (!isnan(other) && other != keepalive)
            return false;
    }
    return true;
}

static void mark_keepalive(struct chart *chart, const struct swept_cases *sweep,
                           const struct sweep_line *line)
{
    double keepalive = keepalive_of(line);
    if (!isfinite(keepalive) || keepalive < 0)
        return;
    g_autofree char *time = scale_format(UNIT_DURATION, keepalive);
    g_autofree char *label = pools_share_keepalive(sweep, keepalive)
                                 ? g_strdup_printf("Keep-alive (%s)", time)
                                 : g_strdup_printf("Keep-alive of %s (%s)", line->label, time);
    if (keepalive > sweep_step_at(line, line->steps->len - 1)->x)
        chart_add_note(chart, "%s is longer than every gap.", label);
    else if (keepalive < sweep_step_at(line, 0)->x)
        chart_add_note(chart, "%s is shorter than every gap.", label);
    else
        chart_add_mark(chart, keepalive, "%s", label);
}

static bool annotate(struct chart *chart, const struct source *source,
                     const struct swept_cases *sweep)
{
    (void)source;
    chart_add_note(chart, "Threads per burst is all that a trial created, its first workers "
                          "included, divided by its bursts.");
    for (guint i = 0; i < sweep->lines->len; i++)
        mark_keepalive(chart, sweep, sweep_line_at(sweep, i));
    return true;
}

const struct figure figure_burst = {
    .name = "burst",
    .title = "Threads created and cost against the gap between bursts",
    .needs =
        "--pool jdk8:keepalive=2ms,core-timeout=yes --workload burst --sweep gap=500us,1ms,4ms",
    .reading = "Once the gap outlasts keep-alive, each burst pays for new threads.",
    .x = {"Gap between bursts", UNIT_DURATION},
    .query = {.suits = is_of_bursts, .key = "gap"},
    .panels = {{{"Threads per burst", UNIT_COUNT}, NULL, derived_threads_per_burst},
               {{"Time per task", UNIT_DURATION}, METRIC_REAL_TIME, NULL}},
    .annotate = annotate,
};
