/* Prints a search's findings for a person to read. */
#include "harness/run/progress.h"
#include "harness/tune/findings.h"
#include "results/base/text.h"
#include "results/base/units.h"
#include "results/model/metrics.h"
#include "results/print/page.h"

#include <math.h>
#include <string.h>

/* The table omits a sure miss that is more than this many rows from the winner or closest miss. */
enum { MOST_NEIGHBOURS = 10 };
/* Warn if a trial has fewer tasks than this from one class of a mix. */
enum { FEWEST_OF_A_CLASS = 10 };
/* Above this utilisation, a queue settles so slowly that a short trial understates its waits. */
static const double HEAVY_LOAD = 0.9;
/* Mention that the outliers' tasks are longer, or arrive faster, if the ratio is at least this. */
static const double NOTABLE_RATIO = 1.5;

static void print_target(const struct findings *findings, FILE *out)
{
    fputs("Target:", out);
    for (int i = 0; i < findings->target->count; i++) {
        const struct clause *clause = &findings->target->clauses[i];
        g_autofree char *text = clause_text(clause);
        fprintf(out, "%s %s%s", i ? "," : "", text, clause->implied ? " (implied)" : "");
    }
    if (findings->tuning->headroom_percent)
        fprintf(out, ", also with %d%% more traffic", findings->tuning->headroom_percent);
}

static void print_unreachable(const struct findings *findings, FILE *out)
{
    g_autofree char *figure = clause_format(findings->unreachable, findings->without_wait);
    fprintf(
        out,
        "\n\nNo configuration can meet the target, because the tasks themselves take too long.\n"
        "Even if no task ever waits, %s is %s, so more threads would not help.\n%s",
        findings->unreachable->metric, figure, findings->outliers.periods ? "\n" : "");
}

static void print_headline(const struct findings *findings, FILE *out)
{
    const struct tuning *tuning = findings->tuning;
    const char *load_key = tuning->pools.load_key;
    bool all_miss = true;
    for (guint i = 0; i < findings->count; i++)
        all_miss &= findings->all[i].surely_misses;
    if (findings->winner)
        fprintf(out, "\n\nThe %s that meets the target%s:\n",
                load_key ? "highest load" : "cheapest configuration",
                tuning->search.measure ? "" : " in simulation, with nothing measured");
    else if (tuning->search.stopped)
        fputs("\n\nThe search was stopped before it confirmed anything.\n", out);
    else
        fprintf(out, "\n\nNo %s %s the target.%s\n", load_key ? "swept load" : "configuration",
                all_miss ? "meets" : "was shown to meet", findings->shown ? " The closest:" : "");
    if (!findings->shown)
        return;
    g_autofree char *quoted = text_for_shell(findings->shown->pool->spec);
    g_autofree char *spec = text_for_terminal(quoted);
    fprintf(out, "\n  %s%s--pool %s\n\n", load_key ? findings->shown->pool->load : "",
            load_key ? " with " : "", spec);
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

static void add_notable_periods(const struct findings *findings, struct page *page)
{
    if (findings->deciding_period)
        page_add_line(page,
                      "The period %s of the trace decides the answer: %s misses the target there.",
                      findings->deciding_period, findings->next_cheaper->label);
    else if (findings->winner && findings->hardest_period)
        page_add_line(page, "The period %s of the trace is the hardest for this pool.",
                      findings->hardest_period);
    if (findings->outliers.periods)
        add_outliers(page, &findings->outliers);
    page_add_gap(page);
}

static char *simulated_value(const struct target *target, const struct candidate *pool, int clause)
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

static void add_forecast(const struct findings *findings, struct page *page)
{
    const struct tuning *tuning = findings->tuning;
    const struct candidate *pool = findings->shown->pool;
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
        g_autofree char *value = simulated_value(&tuning->target, pool, i);
        if (!isnan(forecast->worst.values[i]))
            page_add_line(page, "%s: %s", tuning->target.clauses[i].metric, value);
    }
    if (!shows_rejections && forecast->worst.rejected_share > 0)
        page_add_line(page, "tasks_rejected: %.3g%%", 100 * forecast->worst.rejected_share);
    if (!forecast->met && tuning->busy_cpus >= tuning_cpus(tuning, pool->plan_case))
        page_add_line(page, "The work needs %.1f CPUs, so more threads would not help; see --cpus.",
                      tuning->busy_cpus);
    if (findings->winner)
        add_headroom(page, findings->headroom);
    page_add_gap(page);
}

static void add_what_was_measured(const struct findings *findings, struct page *page)
{
    const struct candidate *pool = findings->shown->pool;
    const char *how = tuning_replaces_work(findings->tuning) ? ", with sleep in place of work" : "";
    if (pool->settling_tasks)
        page_add_line(page, "Measured after %zu untimed arrivals, for its queue to settle:",
                      pool->settling_tasks);
    else if (findings->hardest_period)
        page_add_line(page, "Measured on the hardest period, %s, with the pool as it was then%s:",
                      findings->hardest_period, how);
    else if (pool->forecast.periods && pool->plan_case->traits.replays)
        page_add_line(page, "Measured on the whole trace%s:", how);
    else if (pool->forecast.periods)
        page_add_line(page, "Measured %s%s:",
                      scenario_delays_growth(pool->case_pool) ? "from rest, while the pool grows"
                                                              : "with a settled queue",
                      how);
}

static void add_clause(const struct findings *findings, int index, struct page *page)
{
    const struct finding *shown = findings->shown;
    const struct reading *typical = &shown->typical;
    const struct clause *clause = &findings->target->clauses[index];
    g_autofree char *value = clause_format(clause, typical->values[index]);
    if (clause_is_absolute(clause)) {
        page_add_line(page, "%s: %s in %s", clause->metric, value,
                      clause_holds(clause, typical->values[index]) ? "every trial" : "one trial");
        return;
    }
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s: median %s", clause->metric, value);
    double margin = clause_margin(clause, typical->values[index]);
    /* Do not show a margin that a loser has only because it rejected tasks, or because the trial
     * ended while its backlog was still growing. */
    bool flattered = !findings->winner && (typical->backlog_grew || typical->rejected_share > 0);
    if (!isnan(margin) && (margin < 0 || !flattered))
        g_string_append_printf(line,
                               margin < 0 ? ", %.0f%% past the limit" : ", a margin of %.0f%%",
                               100 * fabs(margin));
    if (findings->winner && shown->pool->attempt) {
        g_autofree char *bound = clause_format(
            clause,
            sequential_test_bound(findings->target, index, shown->trials,
                                  search_confirmation(&findings->tuning->search, shown->pool)));
        g_string_append_printf(line, "; at %s %s with %g%% confidence",
                               clause->relation > TARGET_EQUAL ? "least" : "most", bound,
                               100 * (1 - EVIDENCE_RISK));
    }
    page_add_line(page, "%s", line->str);
}

/* Returns the chance that a fair coin gives at least `heads` heads in `tosses` tosses. */
static double chance_of_heads(int heads, int tosses)
{
    double chance = 0, ways = 1;
    for (int tails = 0; tails <= tosses - heads; tails++) {
        chance += ways;
        ways *= (tosses - tails) / (tails + 1.0);
    }
    return ldexp(chance, -tosses);
}

static void add_majority(const struct findings *findings, struct page *page)
{
    const struct trials trials = findings->shown->trials;
    int met = findings->shown->met;
    const struct clause *clause = &findings->target->clauses[0];
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < trials.count; i++) {
        lowest = fmin(lowest, trials.readings[i].values[0]);
        highest = fmax(highest, trials.readings[i].values[0]);
    }
    g_autofree char *from = clause_format(clause, lowest), *to = clause_format(clause, highest);
    page_add_line(page,
                  "It met the target in %d of %d replays of the same tasks, with %s from %s to %s. "
                  "That is a majority, not a proof: a pool that meets it only half the time has a "
                  "%.3g%% chance to do as well. For %g%% confidence, add --rounds 30.",
                  met, trials.count, clause->metric, from, to,
                  100 * chance_of_heads(met, trials.count), 100 * (1 - EVIDENCE_RISK));
}

static void add_agreement(const struct findings *findings, struct page *page)
{
    const struct finding *shown = findings->shown;
    const GArray *all = shown->pool->simulated_trials;
    int count = shown->trials.count;
    struct trials simulated = {&g_array_index(all, struct reading, all->len - count), count};
    double expected = sequential_test_typical(findings->target, simulated).values[0];
    double found = shown->typical.values[0];
    g_autofree char *text = clause_format(&findings->target->clauses[0], expected);
    if (expected > 0 && found > 0)
        page_add_line(page,
                      "On the same tasks the simulation gives %s; the measurement is %+.1f%%.",
                      text, 100 * (found / expected - 1));
}

static void add_evidence(const struct findings *findings, struct page *page)
{
    const struct finding *shown = findings->shown;
    int count = shown->trials.count;
    add_what_was_measured(findings, page);
    for (int i = 0; i < findings->target->count; i++)
        add_clause(findings, i, page);
    if (findings->winner && shown->pool->attempt)
        page_add_line(page,
                      "It met the target in %d of %d fresh trials, so with %g%% confidence it does "
                      "in most.",
                      shown->met, count, 100 * (1 - EVIDENCE_RISK));
    else if (findings->winner)
        add_majority(findings, page);
    else
        page_add_line(page, "It met the target in %d of %d trial%s%s.", shown->met, count,
                      count == 1 ? "" : "s",
                      shown->typical.backlog_grew && !shown->had_yet_to_grow
                          ? ": its backlog grew, so a longer trial would be worse"
                          : "");
    if (shown->pool->forecast.periods)
        add_agreement(findings, page);
}

static void add_row(const struct findings *findings, const struct finding *row, struct page *page)
{
    const struct candidate *pool = row->pool;
    int count = row->trials.count;
    page_add_row(page, pool->label);
    page_add_cell(page, pool->threads < POOL_MAX_THREADS ? g_strdup_printf("%d", pool->threads)
                                                         : g_strdup("any"));
    if (!findings->tuning->not_simulated)
        page_add_cell(page, simulated_value(findings->target, pool, 0));
    else
        page_add_cell(page, count ? g_strdup_printf("%.0f", row->typical.threads) : g_strdup("-"));
    page_add_cell(page, count ? units_duration(row->typical.cpu_ns) : g_strdup("-"));
    page_add_cell(page, clause_format(&findings->target->clauses[0], row->typical.values[0]));
    page_add_cell(page, g_strdup_printf("%d/%d", row->met, count));
    page_add_cell(page, g_strdup(search_status_names[pool->status]));
    page_add_cell(page, g_strdup(row->note));
}

static void add_table(const struct findings *findings, struct page *page)
{
    const struct candidates *pools = &findings->tuning->pools;
    const char *metric = findings->target->clauses[0].metric;
    const char *order = pools->load_key ? "From the highest load down" : "From the cheapest up";
    bool simulated = !findings->tuning->not_simulated;
    const char *headings[] = {"",
                              "threads",
                              simulated ? "simulated" : "peak",
                              "CPU/task",
                              simulated ? "measured" : metric,
                              "met",
                              "",
                              "",
                              NULL};
    g_autofree char *title =
        simulated ? g_strdup_printf("%s, with %s:", order, metric) : g_strconcat(order, ":", NULL);
    page_add_table(page, title, "rrrrrln", headings);
    guint untried = 0, hidden = 0;
    const struct finding *centre = findings->shown ? findings->shown : findings->all;
    for (const struct finding *row = findings->all; row < findings->all + findings->count; row++) {
        if (row->pool->status == SEARCH_UNTRIED)
            untried++;
        else if (ABS(row - centre) > MOST_NEIGHBOURS && row->surely_misses)
            hidden++;
        else
            add_row(findings, row, page);
    }
    page_add_gap(page);
    if (hidden)
        page_add_line(page, "Not shown: %u more that miss.", hidden);
    if (untried)
        page_add_line(page, "Not tried: %u more.", untried);
    if (pools->left_out)
        page_add_line(page, "Left out, since they cannot run: %u, such as %s: %s", pools->left_out,
                      pools->first_left_out->name, pools->first_left_out->unsupported);
}

static void warn_of_weaknesses(const struct findings *findings, struct page *page)
{
    const struct reading typical = findings->winner->typical;
    const struct key_distribution *mix =
        workload_mix(&findings->shown->pool->case_pool->setting.params);
    for (int i = 0; i < mix->class_count; i++)
        if (mix->classes[i].share * typical.completed < FEWEST_OF_A_CLASS)
            page_add_line(page,
                          "Caution: a trial has only about %.2g tasks of the class %s, so it may "
                          "not show what they do; check with a longer --time.",
                          mix->classes[i].share * typical.completed, mix->classes[i].name);
    if (typical.rejected_share > 0)
        page_add_line(page, "Caution: it rejects %.3g%% of the tasks, %s.",
                      100 * typical.rejected_share,
                      target_counts_lateness(findings->target) ? "which count as not on time"
                                                               : "and no latency counts those");
    else if (typical.utilisation >= HEAVY_LOAD && findings->tuning->not_simulated &&
             !findings->shown->pool->settles)
        page_add_line(page,
                      "Caution: its threads are %.0f%% busy. A queue that near capacity fills "
                      "slowly, so short trials flatter it; check with a longer --time.",
                      100 * typical.utilisation);
}

/* Explains why something better than the winner may still exist. */
static void add_limits_of_search(const struct findings *findings, struct page *page)
{
    const char *load_key = findings->tuning->pools.load_key;
    const struct candidate *winner = findings->winner->pool, *next = NULL;
    guint unsettled = 0;
    for (const struct finding *each = findings->all; each < findings->winner; each++) {
        unsettled += !each->surely_misses;
        next = each->pool->cost < winner->cost ? each->pool : next;
    }
    if (unsettled)
        page_add_line(page,
                      "%u %s could not be judged either way; the table says why. A longer --time "
                      "or more --rounds settles a close one.",
                      unsettled, load_key ? "higher" : "cheaper");
    if (load_key && next)
        page_add_line(page, "Nothing between %s and %s was swept.", winner->load, next->load);
    else if (load_key)
        page_add_line(page, "That is the highest %s swept; the pool may take more.", load_key);
    else if (!next && winner->threads > 1 && findings->count > 1)
        page_add_line(page, "Nothing with fewer threads was swept.");
    else if (next && winner->threads > next->threads + 1 && winner->threads < POOL_MAX_THREADS)
        page_add_line(page, "Nothing between %d and %d threads was swept.", next->threads,
                      winner->threads);
}

static void add_details(const struct findings *findings, struct page *page)
{
    if (findings->shown && findings->shown->pool->forecast.periods)
        add_forecast(findings, page);
    if (findings->shown && findings->shown->trials.count)
        add_evidence(findings, page);
    if (findings->winner && findings->winner->trials.count)
        warn_of_weaknesses(findings, page);
    add_table(findings, page);
    if (findings->winner)
        add_limits_of_search(findings, page);
}

void findings_print(const struct findings *findings, FILE *out)
{
    print_target(findings, out);
    (findings->unreachable ? print_unreachable : print_headline)(findings, out);
    struct page *page = page_new();
    add_notable_periods(findings, page);
    if (!findings->unreachable)
        add_details(findings, page);
    page_print(page, PAGE_TEXT, out);
    if (findings->winner)
        findings_print_settings(findings, out);
}
