#include "results/explain/gate.h"

#include "results/base/text.h"
#include "results/explain/pool_notes.h"
#include "results/explain/run_conditions.h"

#include <math.h>
#include <string.h>

/* A case that is paced, or whose headline is a percentile, is also judged by these views. A
 * percentile is too noisy to show a small loss, and a paced pool can waste CPU without being any
 * slower. */
static const enum view paced_views[] = {VIEW_MEDIAN, VIEW_CPU};

static void judge_run(struct gate *gate, const struct result_set *set)
{
    g_autofree char *state = conditions_unfinished(set);
    if (state)
        text_list_addf(gate->reasons, "%s: %s Finish it with 'run --resume'.", set->path, state);
    if (set->unrun_cases)
        text_list_addf(gate->reasons, "%s: %u of its planned cases have no trials, such as %s",
                       set->path, set->unrun_cases, set->first_unrun_case);
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *each = result_case_at(set, i);
        int absent = each->pools - (int)each->results->len;
        if (absent > 0)
            text_list_addf(gate->reasons, "%s: %d of the %d pools of %s have no trials", set->path,
                           absent, each->pools, each->name);
    }
}

/* Whether the pool may lack figures: it was skipped or unsupported, or failed as its suite
 * expects. */
static bool is_excused(const struct result_pool *result)
{
    return result->failure.status && (result->failure.expected || !result_pool_failed(result));
}

static bool has_nothing_to_compare(const struct gate *gate, const struct compared_pool *pool)
{
    const struct compared_pool *baseline = pool->against;
    if (pool->result->failure.status == STATUS_NO_TIMING && !gate->analysis->old)
        return true;
    if (!baseline || pool->value.count || baseline->value.count)
        return false;
    if (!pool->result->failure.status && !baseline->result->failure.status)
        return true; /* This workload does not measure the metric. */
    return gate->analysis->old && is_excused(pool->result) && is_excused(baseline->result);
}

static double loss_allowed(struct verdict verdict, enum metric_goal goal)
{
    return goal == METRIC_LOWER ? verdict.high - 1 : 1 - verdict.low;
}

static void judge_interval(struct gate *gate, const struct compared_case *each,
                           const struct compared_pool *pool, bool may_be_wide)
{
    const struct verdict *verdict = &pool->verdict;
    enum metric_goal goal = each->metric.goal;
    /* `bound` is the loss that the interval must rule out. No interval can rule out every loss, so
     * a tolerance of 0 uses the margin. */
    double bound =
        gate->tolerance > 0 ? VERDICT_CERTAINTY * gate->tolerance : gate->analysis->margin;
    bool wide = loss_allowed(pool->before_drift, goal) > bound;
    if (isnan(verdict->low)) {
        text_list_addf(
            gate->reasons,
            "%s: %s is %.3f times %s, from too few rounds for an interval (%zu) of %s; measure "
            "more",
            each->name, pool->label, verdict->ratio, each->baseline,
            each->paired ? verdict->pairs : MIN(pool->value.count, pool->against->value.count),
            each->metric.name);
        return;
    }
    gate->judged++;
    gate->noisy_tails += wide && may_be_wide;
    if (!wide)
        gate->worst = fmax(gate->worst, loss_allowed(*verdict, goal));
    if (verdict_regresses(*verdict, goal, gate->tolerance))
        text_list_addf(gate->reasons,
                       "regression past %g%%: %s: %s is %.3f to %.3f times %s, in %s",
                       100 * gate->tolerance, each->name, pool->label, verdict->low, verdict->high,
                       each->baseline, each->metric.name);
    else if (wide && !may_be_wide)
        text_list_addf(
            gate->reasons,
            "%s: %s is %.3f to %.3f times %s, in %s, which does not rule out a loss of %g%%; "
            "measure more rounds, or on a quieter machine",
            each->name, pool->label, pool->before_drift.low, pool->before_drift.high,
            each->baseline, each->metric.name, 100 * bound);
}

static bool has_paced_metrics(const struct gate *gate, const struct compared_pool *pool)
{
    const struct traits *traits = &pool->owner->traits;
    return !gate->analysis->metric && (traits->paced || metric_percentile(traits->headline) > 0);
}

static void judge_candidate(struct gate *gate, const struct compared_case *each,
                            const struct compared_pool *pool)
{
    const struct verdict *verdict = &pool->verdict;
    enum metric_goal goal = each->metric.goal;
    bool regresses = verdict_regresses(*verdict, goal, gate->tolerance);
    if (isnan(verdict->ratio)) {
        g_autofree char *note = notes_of_pool(each, pool);
        text_list_addf(gate->reasons, "%s: %s was not judged: %s", each->name, pool->label, note);
    } else if (pool->mismatch_helps || (pool->mismatch && regresses)) {
        text_list_addf(gate->reasons, "%s: %s is %s", each->name, pool->label, pool->mismatch);
    } else if (goal == METRIC_NEITHER) {
        text_list_addf(gate->reasons,
                       "%s: %s is neither better nor worse for being lower; give --metric",
                       each->name, each->metric.name);
    } else {
        judge_interval(gate, each, pool,
                       has_paced_metrics(gate, pool) && metric_percentile(each->metric.name) > 0);
    }
}

/* Judges the intervals of one view of a case. Failed pools are skipped, because judge_case has
 * already reported them. */
static void judge_view(struct gate *gate, const struct compared_case *each,
                       const struct compared_case *view)
{
    for (size_t i = 0; view && i < view->pool_count; i++) {
        const struct compared_pool *pool = &view->pools[i];
        if (has_paced_metrics(gate, pool) && !isnan(each->pools[i].verdict.low) &&
            !isnan(pool->verdict.ratio) && !pool->mismatch_helps)
            judge_interval(gate, view, pool, false);
    }
}

static void judge_case(struct gate *gate, const struct compared_case *each)
{
    for (size_t i = 0; each->baseline && i < each->pool_count; i++) {
        const struct compared_pool *pool = &each->pools[i];
        g_autofree char *note = notes_of_pool(each, pool);
        if (pool->baseline && pool->result->failure.status && !is_excused(pool->result))
            text_list_addf(gate->reasons, "%s: the baseline %s %s", each->name, pool->label, note);
        else if (!pool->baseline && !has_nothing_to_compare(gate, pool))
            judge_candidate(gate, each, pool);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(paced_views); i++)
        judge_view(gate, each, each->views[paced_views[i]]);
}

/* Judges a row that only one file has. A removed row fails the gate. A new row has no baseline, so
 * it fails the gate only if its run failed. */
static void judge_unmatched(struct gate *gate, struct unmatched_row row)
{
    if (is_excused(row.result))
        return;
    if (strcmp(row.file, "old") == 0)
        text_list_addf(gate->reasons,
                       "%s is only in the old file; measure it again, or replace that file",
                       row.result->name);
    else if (row.result->failure.status)
        text_list_addf(gate->reasons, "%s FAILED (%s): %s", row.result->name,
                       status_name(row.result->failure.status), row.result->failure.reason);
}

static const char *why_nothing(const struct analysis *analysis)
{
    if (analysis->old)
        return "no row has figures in both files";
    if (analysis->case_count && !analysis->cases[0].baseline)
        return "the file names no baseline; give a second file or --baseline NAME";
    return "no case has both a baseline and a candidate";
}

static char *passing_summary(const struct gate *gate)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "The gate passed: of %zu judged, none is shown to be over %g%% worse. The "
                    "intervals allow at most %.1f%% worse",
                    gate->judged, 100 * gate->tolerance, 100 * gate->worst);
    if (gate->noisy_tails)
        g_string_append_printf(text, ", apart from %zu tail%s too noisy to bound",
                               gate->noisy_tails,
                               gate->noisy_tails == 1 ? " that is" : "s that are");
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

struct gate *gate_new(const struct analysis *analysis, double tolerance)
{
    struct gate *gate = g_new(struct gate, 1);
    *gate = (struct gate){.analysis = analysis, .tolerance = tolerance, .reasons = text_list_new()};
    if (analysis->old)
        judge_run(gate, analysis->old);
    judge_run(gate, analysis->set);
    for (size_t i = 0; i < analysis->case_count; i++)
        judge_case(gate, &analysis->cases[i]);
    for (guint i = 0; i < analysis->unmatched->len; i++)
        judge_unmatched(gate, g_array_index(analysis->unmatched, struct unmatched_row, i));
    if (gate->judged == 0 && gate->reasons->len == 0)
        text_list_addf(gate->reasons, "nothing was judged: %s", why_nothing(analysis));
    gate->passed = gate->reasons->len == 0;
    gate->summary = gate->passed ? passing_summary(gate) : g_strdup("The gate FAILED.");
    return gate;
}

void gate_free(struct gate *gate)
{
    if (!gate)
        return;
    g_free(gate->summary);
    g_ptr_array_unref(gate->reasons);
    g_free(gate);
}
