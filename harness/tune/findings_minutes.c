#include "harness/tune/findings_minutes.h"

/* Tasks that last or arrive this many times as much as the others are named as the cause. */
static const double NOTABLE_RATIO = 1.5;

char *findings_hardest_period(const struct candidate *pool, const struct forecast *forecast)
{
    struct skip period =
        outliers_logged_period(&pool->case_pool->setting.params, forecast_hardest(forecast)->span);
    g_autoptr(GArray) skips = skips_parse(NULL, NULL);
    return skips_text(g_array_append_val(skips, period));
}

static void add_deciding_period(struct page *page, const struct tuning *tuning)
{
    const struct candidate *loser = tuning_last_ruled_out(tuning);
    const struct candidate *winner = (const struct candidate *)tuning->search.winner;
    if (loser) {
        g_autofree char *period = findings_hardest_period(loser, candidate_verdict(loser));
        page_add_line(page,
                      "The period %s of the trace decides the answer: %s misses the target there.",
                      period, loser->label);
    } else if (winner && winner->plan_case->traits.replays && winner->forecast.periods &&
               winner->forecast.periods->len > 1) {
        g_autofree char *period = findings_hardest_period(winner, &winner->forecast);
        page_add_line(page, "The period %s of the trace is the hardest for this pool.", period);
    }
}

static void add_outliers(struct page *page, const struct outliers *outliers)
{
    g_autoptr(GString) periods = g_string_new(outliers->periods);
    bool several = g_string_replace(periods, "+", " and ", 0) > 0;
    const char *those = several ? "those periods" : "that period";
    if (outliers->threads)
        page_add_line(page, "A fixed pool needs %d threads with %s, and only %d without %s.",
                      outliers->threads, periods->str, outliers->threads_without, those);
    else
        page_add_line(
            page, "No number of threads meets the target in %s. Without %s, a fixed pool needs %d.",
            periods->str, those, outliers->threads_without);
    if (outliers->faster >= NOTABLE_RATIO)
        page_add_line(page, "Tasks arrive %.1f times as fast there as in the rest.",
                      outliers->faster);
    if (outliers->longer >= NOTABLE_RATIO)
        page_add_line(
            page,
            "Tasks last %.1f times as long there as in the rest, as when a dependency stalls. "
            "A replay keeps each logged duration, even for a task that starts late, so a "
            "stall lasts longer in the replay than it did.",
            outliers->longer);
    page_add_line(page, "If the pool need not cope with %s, give the workload skip=%s.", those,
                  outliers->skip);
}

void findings_add_minutes(struct page *page, const struct tuning *tuning)
{
    add_deciding_period(page, tuning);
    if (tuning->outliers.periods)
        add_outliers(page, &tuning->outliers);
    page_add_gap(page);
}
