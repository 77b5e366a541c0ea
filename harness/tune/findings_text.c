#include "harness/tune/findings.h"

#include "harness/tune/findings_minutes.h"
#include "harness/tune/findings_simulated.h"
#include "harness/tune/paste.h"
#include "results/base/text.h"
#include "results/base/units.h"
#include "results/model/metrics.h"
#include "results/print/page.h"
#include "results/stats/tuned.h"

#include <math.h>
#include <string.h>

/* The table hides sure misses that are more rows than this from the candidate shown. The result
 * file has them all. */
enum { MOST_NEIGHBOURS = 10 };
/* A trial with fewer tasks of a class than this may not show the effect of that class. */
enum { FEWEST_OF_A_CLASS = 10 };
/* Above this utilisation, a queue settles so slowly that a short trial understates its waits. */
static const double HEAVY_LOAD = 0.9;

struct findings {
    const struct tuning *tuning;
    const struct target *target;
    const struct result_set *set;
    const struct candidate *shown; /* This is the winner, or else the closest miss, or NULL. */
    guint place;                   /* The index of `shown`; 0 if that is NULL. */
    bool won;
    struct page *page;
};

static const struct result_pool *result_of(const struct findings *findings,
                                           const struct candidate *pool)
{
    return findings->set ? tuned_result(findings->set, pool->case_pool->name) : NULL;
}

/* Whether the pool's backlog grew only because its bounded queue had not filled yet. Once the queue
 * is full, the pool would start more threads. */
static bool had_yet_to_grow(const struct findings *findings, const struct candidate *pool)
{
    struct reading typical = sequential_test_typical(findings->target, search_trials(&pool->state));
    return typical.backlog_grew && typical.rejected_share == 0 && typical.threads < pool->threads &&
           pool->offered_load < 1 && pool->case_pool->setting.config.queue != POOL_QUEUE_HANDOFF &&
           pool->case_pool->setting.config.capacity != POOL_UNBOUNDED;
}

static bool surely_misses(const struct findings *findings, const struct candidate *pool)
{
    enum search_status status = pool->state.status;
    return status == SEARCH_HOPELESS || status == SEARCH_RULED_OUT ||
           (status == SEARCH_MISSES && !had_yet_to_grow(findings, pool));
}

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

/* If the tasks are too slow for the target even without waiting, says so and returns true. No pool
 * is then worth showing. */
static bool print_unreachable(const struct findings *findings, FILE *out)
{
    const struct clause *clause = findings->tuning->unreachable;
    double own = findings->tuning->own_figure;
    const struct result_pool *result =
        findings->shown && !findings->won ? result_of(findings, findings->shown) : NULL;
    /* Trust measured service times only if the CPUs are not strained: tasks that compete for a CPU
     * take longer than they would alone. */
    bool measures_own_time =
        result && findings->tuning->not_simulated && !tuning_strains_machine(findings->tuning);
    for (int i = 0; measures_own_time && !clause && i < findings->target->count; i++) {
        const struct clause *each = &findings->target->clauses[i];
        if (!g_str_has_prefix(each->metric, "latency_") || each->relation >= TARGET_EQUAL)
            continue;
        g_autofree char *service = g_strconcat("service_", each->metric + strlen("latency_"), NULL);
        own = result_pool_quartiles(result, service).median;
        clause = own >= each->limit ? each : NULL;
    }
    if (!clause)
        return false;
    g_autofree char *figure = clause_format(clause, own);
    fprintf(
        out,
        "\n\nNo configuration can meet the target, because the tasks themselves take too long.\n"
        "Even if no task ever waits, %s is %s, so more threads would not help.\n",
        clause->metric, figure);
    return true;
}

static void print_headline(const struct findings *findings, FILE *out)
{
    const struct tuning *tuning = findings->tuning;
    const char *load_key = tuning->pools.load_key;
    bool all_miss = true;
    for (guint i = 0; i < tuning->pools.all->len; i++)
        all_miss &= surely_misses(findings, candidate_at(findings->tuning, i));
    if (findings->won)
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
    g_autofree char *quoted = text_for_shell(findings->shown->spec);
    g_autofree char *spec = text_for_terminal(quoted);
    fprintf(out, "\n  %s%s--pool %s\n\n", load_key ? findings->shown->load : "",
            load_key ? " with " : "", spec);
}

static void add_clause(const struct findings *findings, int index, const struct reading *typical)
{
    const struct search_state *state = &findings->shown->state;
    const struct clause *clause = &findings->target->clauses[index];
    g_autofree char *value = clause_format(clause, typical->values[index]);
    if (clause_is_absolute(clause)) {
        page_add_line(findings->page, "%s: %s in %s", clause->metric, value,
                      clause_holds(clause, typical->values[index]) ? "every trial" : "one trial");
        return;
    }
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%s: median %s", clause->metric, value);
    double margin = clause_margin(clause, typical->values[index]);
    /* Do not show a margin that a loser has only because it rejected tasks, or because the trial
     * ended while its backlog was still growing. */
    bool flattered = !findings->won && (typical->backlog_grew || typical->rejected_share > 0);
    if (!isnan(margin) && (margin < 0 || !flattered))
        g_string_append_printf(line,
                               margin < 0 ? ", %.0f%% past the limit" : ", a margin of %.0f%%",
                               100 * fabs(margin));
    if (findings->won && state->attempt) {
        g_autofree char *bound = clause_format(
            clause, sequential_test_bound(findings->target, index, search_trials(state),
                                          search_confirmation(&findings->tuning->search, state)));
        g_string_append_printf(line, "; at %s %s with %g%% confidence",
                               clause->relation > TARGET_EQUAL ? "least" : "most", bound,
                               100 * (1 - EVIDENCE_RISK));
    }
    page_add_line(findings->page, "%s", line->str);
}

/* The chance of at least so many heads from a fair coin. */
static double chance_of_heads(int heads, int tosses)
{
    double chance = 0, ways = 1;
    for (int tails = 0; tails <= tosses - heads; tails++) {
        chance += ways;
        ways *= (tosses - tails) / (tails + 1.0);
    }
    return ldexp(chance, -tosses);
}

static void add_majority(const struct findings *findings, struct trials trials, int met)
{
    const struct clause *clause = &findings->target->clauses[0];
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < trials.count; i++) {
        lowest = fmin(lowest, trials.readings[i].values[0]);
        highest = fmax(highest, trials.readings[i].values[0]);
    }
    g_autofree char *from = clause_format(clause, lowest), *to = clause_format(clause, highest);
    page_add_line(findings->page,
                  "It met the target in %d of %d replays of the same tasks, with %s from %s to %s. "
                  "That is a majority, not a proof: a pool that meets it only half the time has a "
                  "%.3g%% chance to do as well. For %g%% confidence, add --rounds 30.",
                  met, trials.count, clause->metric, from, to,
                  100 * chance_of_heads(met, trials.count), 100 * (1 - EVIDENCE_RISK));
}

static void add_evidence(const struct findings *findings)
{
    struct trials trials = search_trials(&findings->shown->state);
    struct reading typical = sequential_test_typical(findings->target, trials);
    if (findings->shown->forecast.periods)
        findings_add_what_was_measured(findings->page, findings->tuning, findings->shown);
    else if (findings->shown->settling_tasks)
        page_add_line(findings->page,
                      "Measured after %zu untimed arrivals, for its queue to settle:",
                      findings->shown->settling_tasks);
    for (int i = 0; i < findings->target->count; i++)
        add_clause(findings, i, &typical);
    int met = sequential_test_count_met(findings->target, trials);
    if (findings->won && findings->shown->state.attempt)
        page_add_line(findings->page,
                      "It met the target in %d of %d fresh trials, so with %g%% confidence it does "
                      "in most.",
                      met, trials.count, 100 * (1 - EVIDENCE_RISK));
    else if (findings->won)
        add_majority(findings, trials, met);
    else
        page_add_line(findings->page, "It met the target in %d of %d trial%s%s.", met, trials.count,
                      trials.count == 1 ? "" : "s",
                      typical.backlog_grew && !had_yet_to_grow(findings, findings->shown)
                          ? ": its backlog grew, so a longer trial would be worse"
                          : "");
    if (findings->shown->forecast.periods)
        findings_add_agreement(findings->page, findings->target, findings->shown);
}

static char *describe_miss(const struct findings *findings, struct reading typical)
{
    if (typical.backlog_grew && typical.utilisation >= 1)
        return g_strdup_printf("overloaded: %.0f%% of capacity", 100 * typical.utilisation);
    if (typical.backlog_grew)
        return g_strdup("overloaded: its backlog grew");
    GString *note = g_string_new(NULL);
    for (int i = 0; i < findings->target->count; i++) {
        const struct clause *clause = &findings->target->clauses[i];
        g_autofree char *value = clause_format(clause, typical.values[i]);
        /* Skip the first clause, which has its own column in the table. */
        if (i == 0 || isnan(typical.values[i]) || clause_holds(clause, typical.values[i]))
            continue;
        if (strcmp(clause->metric, METRIC_TASKS_REJECTED) == 0)
            g_string_append_printf(note, "%srejected %s of its tasks", note->len ? ", " : "",
                                   value);
        else
            g_string_append_printf(note, "%s%s %s", note->len ? ", " : "", clause->metric, value);
    }
    return g_string_free(note, false);
}

static char *describe_lack_of_headroom(const struct findings *findings, struct reading raised)
{
    g_autofree char *miss = describe_miss(findings, raised);
    g_autofree char *first = clause_format(&findings->target->clauses[0], raised.values[0]);
    return g_strdup_printf("with more traffic: %s", *miss ? miss : first);
}

static char *describe_status(const struct findings *findings, const struct candidate *pool)
{
    const struct search_state *state = &pool->state;
    struct trials trials = search_trials(state);
    const struct result_pool *result = NULL;
    switch (state->status) {
    case SEARCH_PROMISING:
        if (findings->won && state->cost == findings->shown->state.cost &&
            sequential_test_cpu_is_tied(trials, search_trials(&findings->shown->state)))
            return g_strdup("its CPU time ties with the winner's");
        return g_strdup("not confirmed");
    case SEARCH_MISSES:
    case SEARCH_TOO_CLOSE:
        for (int i = 0; state->misses_overall && i < findings->target->count; i++) {
            const struct clause *clause = &findings->target->clauses[i];
            double overall = candidate_overall(pool, findings->target, i);
            g_autofree char *value = clause_format(clause, overall);
            if (!isnan(overall) && !clause_holds(clause, overall))
                return g_strdup_printf("most trials meet it, but %s of all their tasks is %s",
                                       clause->metric, value);
        }
        if (had_yet_to_grow(findings, pool))
            return g_strdup(
                "its queue had yet to fill, so it did not grow; raise --time or lower capacity");
        return describe_miss(findings, sequential_test_typical(findings->target, trials));
    case SEARCH_RULED_OUT:
        if (candidate_lacks_headroom(pool))
            return describe_lack_of_headroom(findings, state->predicted);
        if (scenario_delays_growth(pool->case_pool) && !state->predicted.backlog_grew &&
            state->predicted.rejected_share == 0 && forecast_hardest(&pool->forecast)->contended)
            return g_strdup("it grows only once its queue is full; raise core, lower capacity or "
                            "use grow=threads-first");
        return describe_miss(findings, state->predicted);
    case SEARCH_HOPELESS:
        return g_strdup_printf("offered %.1f times its capacity", pool->offered_load);
    case SEARCH_FEW_SAMPLES:
        return g_strdup_printf("a percentile had %.0f tasks, and needs %.0f; raise --time",
                               trials.readings[trials.count - 1].samples,
                               trials.readings[trials.count - 1].samples_needed);
    case SEARCH_NO_METRIC:
        for (int i = 0; i < findings->target->count; i++)
            if (isnan(trials.readings[trials.count - 1].values[i]))
                return g_strdup_printf("its trials have no %s",
                                       findings->target->clauses[i].metric);
        break;
    case SEARCH_FAILED:
        result = result_of(findings, pool);
        break;
    default:
        break;
    }
    if (!result || result->failure.status == STATUS_OK)
        return g_strdup("");
    return g_strjoin(": ", status_name(result->failure.status), result->failure.reason, NULL);
}

static void add_row(const struct findings *findings, const struct candidate *pool)
{
    struct trials trials = search_trials(&pool->state);
    struct reading typical = sequential_test_typical(findings->target, trials);
    struct page *page = findings->page;
    page_add_row(page, pool->label);
    page_add_cell(page, pool->threads < POOL_MAX_THREADS ? g_strdup_printf("%d", pool->threads)
                                                         : g_strdup("any"));
    if (!findings->tuning->not_simulated)
        page_add_cell(page, findings_simulated_value(findings->target, pool, 0));
    else
        page_add_cell(page,
                      trials.count ? g_strdup_printf("%.0f", typical.threads) : g_strdup("-"));
    page_add_cell(page, trials.count ? units_duration(typical.cpu_ns) : g_strdup("-"));
    page_add_cell(page, clause_format(&findings->target->clauses[0], typical.values[0]));
    page_add_cell(page,
                  g_strdup_printf("%d/%d", sequential_test_count_met(findings->target, trials),
                                  trials.count));
    page_add_cell(page, g_strdup(search_status_names[pool->state.status]));
    page_add_cell(page, describe_status(findings, pool));
}

static void add_table(const struct findings *findings)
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
    page_add_table(findings->page, title, "rrrrrln", headings);
    guint untried = 0, hidden = 0;
    for (guint i = 0; i < pools->all->len; i++) {
        enum search_status status = candidate_at(findings->tuning, i)->state.status;
        if (status == SEARCH_UNTRIED)
            untried++;
        else if (ABS((int)i - (int)findings->place) > MOST_NEIGHBOURS &&
                 surely_misses(findings, candidate_at(findings->tuning, i)))
            hidden++;
        else
            add_row(findings, candidate_at(findings->tuning, i));
    }
    page_add_gap(findings->page);
    if (hidden)
        page_add_line(findings->page, "Not shown: %u more that miss.", hidden);
    if (untried)
        page_add_line(findings->page, "Not tried: %u more.", untried);
    if (pools->left_out)
        page_add_line(findings->page, "Left out, since they cannot run: %u, such as %s: %s",
                      pools->left_out, pools->first_left_out->name,
                      pools->first_left_out->unsupported);
}

static void warn_of_weaknesses(const struct findings *findings)
{
    struct reading typical =
        sequential_test_typical(findings->target, search_trials(&findings->shown->state));
    const struct key_distribution *mix = workload_mix(&findings->shown->case_pool->setting.params);
    for (int i = 0; i < mix->class_count; i++)
        if (mix->classes[i].share * typical.completed < FEWEST_OF_A_CLASS)
            page_add_line(findings->page,
                          "Caution: a trial has only about %.2g tasks of the class %s, so it may "
                          "not show what they do; check with a longer --time.",
                          mix->classes[i].share * typical.completed, mix->classes[i].name);
    if (typical.rejected_share > 0)
        page_add_line(findings->page, "Caution: it rejects %.3g%% of the tasks, %s.",
                      100 * typical.rejected_share,
                      target_counts_lateness(findings->target) ? "which count as not on time"
                                                               : "and no latency counts those");
    else if (typical.utilisation >= HEAVY_LOAD && findings->tuning->not_simulated &&
             !findings->shown->settles)
        page_add_line(findings->page,
                      "Caution: its threads are %.0f%% busy. A queue that near capacity fills "
                      "slowly, so short trials flatter it; check with a longer --time.",
                      100 * typical.utilisation);
}

/* Explains why something better than the winner may still exist. */
static void add_limits_of_search(const struct findings *findings)
{
    const char *load_key = findings->tuning->pools.load_key;
    const struct candidate *winner = findings->shown, *next = NULL;
    guint unsettled = 0;
    for (guint i = 0; i < findings->place; i++) {
        const struct candidate *pool = candidate_at(findings->tuning, i);
        unsettled += !surely_misses(findings, pool);
        next = pool->state.cost < winner->state.cost ? pool : next;
    }
    if (unsettled)
        page_add_line(findings->page,
                      "%u %s could not be judged either way; the table says why. A longer --time "
                      "or more --rounds settles a close one.",
                      unsettled, load_key ? "higher" : "cheaper");
    if (load_key && next)
        page_add_line(findings->page, "Nothing between %s and %s was swept.", winner->load,
                      next->load);
    else if (load_key)
        page_add_line(findings->page, "That is the highest %s swept; the pool may take more.",
                      load_key);
    else if (!next && winner->threads > 1 && findings->tuning->pools.all->len > 1)
        page_add_line(findings->page, "Nothing with fewer threads was swept.");
    else if (next && winner->threads > next->threads + 1 && winner->threads < POOL_MAX_THREADS)
        page_add_line(findings->page, "Nothing between %d and %d threads was swept.", next->threads,
                      winner->threads);
}

void findings_print(const struct tuning *tuning, const struct result_set *set, FILE *out)
{
    const struct search *search = &tuning->search;
    const struct search_state *shown =
        search->winner || search->stopped ? search->winner : search_closest(search);
    struct findings findings = {
        .tuning = tuning,
        .target = &tuning->target,
        .set = set,
        .shown = (const struct candidate *)shown,
        .won = search->winner != NULL,
    };
    print_target(&findings, out);
    findings.page = page_new();
    if (print_unreachable(&findings, out)) {
        fputs(tuning->outliers.periods ? "\n" : "", out);
        findings_add_minutes(findings.page, tuning);
        page_print(findings.page, PAGE_TEXT, out);
        return;
    }
    print_headline(&findings, out);
    findings_add_minutes(findings.page, tuning);
    g_ptr_array_find(search->states, shown, &findings.place);
    if (shown && findings.shown->forecast.periods)
        findings_add_forecast(findings.page, tuning, findings.shown);
    if (shown && shown->readings->len)
        add_evidence(&findings);
    if (search->winner && search->measure)
        warn_of_weaknesses(&findings);
    add_table(&findings);
    if (search->winner)
        add_limits_of_search(&findings);
    page_print(findings.page, PAGE_TEXT, out);
    if (search->winner)
        paste_print(findings.shown, findings.target, out);
}
