#include "harness/tune/findings_simulated.h"

#include "harness/run/progress.h"
#include "harness/tune/findings_minutes.h"
#include "results/model/metrics.h"

#include <math.h>
#include <string.h>

char *findings_simulated_value(const struct target *target, const struct candidate *pool,
                               int clause)
{
    const struct forecast *forecast = &pool->forecast;
    double value = forecast->periods ? forecast->worst.values[clause] : NAN;
    g_autofree char *text = clause_format(&target->clauses[clause], value);
    /* A simulation that gave up early might have found a worse value later. */
    const char *or_worse = target->clauses[clause].relation > TARGET_EQUAL ? "-" : "+";
    return g_strconcat(text, forecast->cut_short && value > 0 ? or_worse : "", NULL);
}

static char *describe_factor(double factor, const char *more)
{
    return g_strdup_printf("%s%.0f%% %s", factor >= HEADROOM_MOST ? "over " : "",
                           100 * (factor - 1), more);
}

static void add_headroom(struct page *page, struct headroom headroom)
{
    g_autofree char *traffic = describe_factor(headroom.traffic, "more traffic");
    g_autofree char *sleep = describe_factor(headroom.sleep, "longer");
    if (isnan(headroom.sleep))
        page_add_line(page, "Headroom: it meets the target with %s.", traffic);
    else
        page_add_line(page, "Headroom: it meets the target with %s, or if dependencies take %s.",
                      traffic, sleep);
}

static const char *describe_periods(const struct candidate *pool, double total_ns)
{
    guint count = pool->forecast.periods->len;
    if (pool->forecast.cut_short)
        return ", until it was far past the limit";
    if (count == 1)
        return "";
    if (!pool->plan_case->traits.replays && scenario_delays_growth(pool->case_pool))
        return ", while it grows or in its worst minute";
    return total_ns / count < 1.5 * MINUTE_NS ? ", in its worst minute"
                                              : ", in its worst period of a minute or more";
}

void findings_add_forecast(struct page *page, const struct tuning *tuning,
                           const struct candidate *pool)
{
    const struct forecast *forecast = &pool->forecast;
    guint count = forecast->periods->len;
    double total_ns = g_array_index(forecast->periods, struct period, count - 1).span.to_ns;
    g_autofree char *total = progress_clock_text(total_ns);
    g_autofree char *cpus =
        tuning->busy_cpus > 0 ? g_strdup_printf(" on %g CPUs", tuning_cpus(tuning, pool->plan_case))
                              : g_strdup("");
    page_add_line(page, "Simulated%s, over %s of traffic%s:", cpus, total,
                  describe_periods(pool, total_ns));
    bool shows_rejections = false;
    for (int i = 0; i < tuning->target.count; i++) {
        shows_rejections |= strcmp(tuning->target.clauses[i].metric, METRIC_TASKS_REJECTED) == 0;
        g_autofree char *value = findings_simulated_value(&tuning->target, pool, i);
        if (!isnan(forecast->worst.values[i]))
            page_add_line(page, "%s: %s", tuning->target.clauses[i].metric, value);
    }
    if (!shows_rejections && forecast->worst.rejected_share > 0)
        page_add_line(page, "tasks_rejected: %.3g%%", 100 * forecast->worst.rejected_share);
    if (!forecast->met && tuning->busy_cpus >= tuning_cpus(tuning, pool->plan_case))
        page_add_line(page, "The work needs %.1f CPUs, so more threads would not help; see --cpus.",
                      tuning->busy_cpus);
    if (&pool->state == tuning->search.winner)
        add_headroom(page, tuning->headroom);
    page_add_gap(page);
}

void findings_add_what_was_measured(struct page *page, const struct tuning *tuning,
                                    const struct candidate *pool)
{
    const char *how = tuning_replaces_work(tuning) ? ", with sleep in place of work" : "";
    if (!pool->plan_case->traits.replays) {
        page_add_line(page, "Measured %s%s:",
                      scenario_delays_growth(pool->case_pool) ? "from rest, while the pool grows"
                                                              : "with a settled queue",
                      how);
    } else if (pool->forecast.periods->len == 1) {
        page_add_line(page, "Measured on the whole trace%s:", how);
    } else {
        g_autofree char *period = findings_hardest_period(pool, &pool->forecast);
        page_add_line(page,
                      "Measured on the hardest period, %s, with the pool as it was then%s:", period,
                      how);
    }
}

void findings_add_agreement(struct page *page, const struct target *target,
                            const struct candidate *pool)
{
    struct trials measured = search_trials(&pool->state);
    const GArray *all = pool->simulated_trials;
    struct trials simulated = {&g_array_index(all, struct reading, all->len - measured.count),
                               measured.count};
    double expected = sequential_test_typical(target, simulated).values[0];
    double found = sequential_test_typical(target, measured).values[0];
    g_autofree char *text = clause_format(&target->clauses[0], expected);
    if (expected > 0 && found > 0)
        page_add_line(page,
                      "On the same tasks the simulation gives %s; the measurement is %+.1f%%.",
                      text, 100 * (found / expected - 1));
}
