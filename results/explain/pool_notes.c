#include "results/explain/pool_notes.h"

#include "results/base/text.h"
#include "results/explain/titles.h"

#include <math.h>
#include <string.h>

/* A gap is a reason why a pool's figure is missing, unranked or doubtful. GAPS means no gap. */
enum gap {
    GAP_FAILED,
    GAP_TASK_FAILED,
    GAP_EXPECTED,
    GAP_OVERLOADED,
    GAP_SHED,
    GAP_CALLER_RAN,
    GAP_NO_JOIN,
    GAP_SERIAL,
    GAP_UNSUPPORTED,
    GAP_ALL_SHED,
    GAP_PILES_UP,
    GAP_SHORT_SCHEDULE,
    GAP_STAND_IN,
    GAP_FEW_SAMPLES,
    GAPS,
};

static const char *const gap_openings[GAPS] = {
    [GAP_FAILED] = "FAILED",
    [GAP_TASK_FAILED] = "Stopped by a FAILED task",
    [GAP_EXPECTED] = "Failed as the suite expects",
    [GAP_OVERLOADED] = "Not ranked, because the queue grew without limit",
    [GAP_SHED] = "Not ranked, because tasks were rejected",
    [GAP_CALLER_RAN] = "Not ranked, because the submitter ran tasks",
    [GAP_NO_JOIN] = "Not ranked, for lack of a join of its own",
    [GAP_SERIAL] = "Not ranked, as a serial reference",
    [GAP_UNSUPPORTED] = "Could not run",
    [GAP_ALL_SHED] = "Rejected tasks, which the figures leave out",
    [GAP_PILES_UP] = "Ranked, but old tasks pile up unless the queue has a capacity",
    [GAP_SHORT_SCHEDULE] =
        "A trial of only a few deadlines may overstate the goodput, so raise --time",
    [GAP_STAND_IN] = "On poolbench's stand-in, for lack of a join or a loop",
    [GAP_FEW_SAMPLES] = "Too few tasks for the percentile, so raise --horizon",
};

static enum gap gap_of_goodput(const struct compared_pool *pool)
{
    const struct setup *setup = &pool->result->setup;
    double schedule_ns = 1e9 * result_pool_median(pool->result, METRIC_TASKS_DUE) / setup->rate;
    if (!pool->overloaded)
        return GAPS;
    if (schedule_ns < DEADLINES_FOR_GOODPUT * setup->deadline_ns / 2)
        return GAP_SHORT_SCHEDULE;
    return pool->shares.rejected == 0 ? GAP_PILES_UP : GAPS;
}

static enum gap gap_of(const struct compared_pool *pool)
{
    const struct failure *failure = &pool->result->failure;
    switch (pool->standing) {
    case STANDING_FAILED:
        return failure->expected                ? GAP_EXPECTED
               : failure->status == STATUS_TASK ? GAP_TASK_FAILED
                                                : GAP_FAILED;
    case STANDING_OVERLOADED:
        return GAP_OVERLOADED;
    case STANDING_EASIER:
        return pool->shares.rejected > pool->shares.caller_ran &&
                       !metric_counts_lateness(pool->each->metric.name)
                   ? GAP_SHED
                   : GAP_CALLER_RAN;
    case STANDING_STAND_IN:
        return GAP_NO_JOIN;
    case STANDING_SERIAL:
        return GAP_SERIAL;
    case STANDING_UNSUPPORTED:
        return failure->status == STATUS_UNSUPPORTED ? GAP_UNSUPPORTED : GAPS;
    default:
        if (metric_counts_lateness(pool->each->metric.name))
            return gap_of_goodput(pool);
        if (pool->shares.rejected > 0 && !pool->policy)
            return GAP_ALL_SHED;
        return pool->few_samples ? GAP_FEW_SAMPLES : pool->on_stand_in ? GAP_STAND_IN : GAPS;
    }
}

/* Returns a phrase such as " on nested tasks and in 2 more cases" that says where the pool has this
 * gap. Returns NULL if it has the gap on no case. */
static char *describe_gap(const struct analysis *analysis, const char *label, enum gap gap)
{
    const struct compared_pool *first = NULL;
    guint count = 0, cases_run = 0;
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct compared_pool *pool = compared_case_find(&analysis->cases[i], label);
        cases_run += pool && pool->value.count;
        if (pool && gap_of(pool) == gap && count++ == 0)
            first = pool;
    }
    if (!first || gap == GAP_SERIAL)
        return first ? g_strdup("") : NULL;
    GString *text = g_string_new(NULL);
    g_autofree char *place = title_as_place(analysis, first->each, NULL);
    if (analysis->case_count > 1)
        g_string_append_printf(text, " %s", place);
    const struct failure *failure = &first->result->failure;
    if (gap <= GAP_EXPECTED)
        g_string_append_printf(text, " (%s: %s)", status_name(failure->status), failure->reason);
    else if (gap == GAP_UNSUPPORTED && (cases_run == 0 || analysis->labels->len == 2))
        g_string_append_printf(text, " (%s)", failure->reason);
    else if (gap == GAP_SHED || gap == GAP_ALL_SHED)
        g_string_append_printf(text, " (%.2g%% of them)", MIN(100 * first->shares.rejected, 99));
    if (count > 1)
        text_append_count(g_string_append(text, " and in "), count - 1, "more case");
    return g_string_free(text, FALSE);
}

/* Adds the sentence for one kind of gap. Pools with the same description are listed together. */
static void add_gap(const struct analysis *analysis, const GPtrArray *labels, enum gap gap,
                    GPtrArray *sentences)
{
    g_autoptr(GPtrArray) descriptions = text_list_new();
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    for (guint i = 0; i < labels->len; i++) {
        char *description = describe_gap(analysis, text_list_at(labels, i), gap);
        g_ptr_array_add(descriptions, description);
        if (description)
            text_list_add_once(distinct, description);
    }
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < distinct->len; i++) {
        g_autoptr(GPtrArray) group = g_ptr_array_new();
        for (guint j = 0; j < labels->len; j++)
            if (g_strcmp0(text_list_at(descriptions, j), text_list_at(distinct, i)) == 0)
                g_ptr_array_add(group, (char *)text_list_at(labels, j));
        g_autofree char *names = text_list_join(group);
        g_string_append_printf(text, "%s%s %s%s%s", i ? "" : gap_openings[gap], i ? ";" : ":",
                               names, text_list_at(distinct, i), i + 1 == distinct->len ? "." : "");
    }
    text_move_to_list(text, sentences);
}

/* Whether the pool fell behind or shed tasks in a case that could have had a deadline. */
static bool lacks_deadline(const struct compared_pool *pool)
{
    const struct traits *traits = &pool->owner->traits;
    enum gap gap = gap_of(pool);
    return pool->each->topic == TOPIC_LATENCY && traits->times_tasks && !traits->producers_wait &&
           (gap == GAP_OVERLOADED || gap == GAP_SHED || gap == GAP_ALL_SHED);
}

GPtrArray *notes_on_gaps(const struct analysis *analysis)
{
    GPtrArray *sentences = text_list_new();
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    bool needs_deadline = false;
    for (guint i = 0; i < analysis->pools->len; i++) {
        const struct compared_pool *pool = compared_pool_at(analysis->pools, i);
        needs_deadline |= lacks_deadline(pool);
        if (pool->standing == STANDING_FAILED)
            text_list_add_once(failed, pool->label);
    }
    /* If the analysis has no rankings, only the failures are worth a note. */
    bool ranks = analysis->labels->len > 0;
    for (enum gap gap = 0; gap < (ranks ? GAPS : GAP_EXPECTED + 1); gap++)
        add_gap(analysis, ranks ? analysis->labels : failed, gap, sentences);
    if (ranks && needs_deadline)
        text_list_addf(sentences, "To compare pools under overload, give the workload a deadline, "
                                  "such as deadline=50ms.");
    return sentences;
}

char *notes_on_left_out_cases(const struct analysis *analysis)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < analysis->topics->len; i++) {
        const struct ranking *topic = ranking_at(analysis->topics, i);
        if (topic->left_out == 0 || topic->topic >= TOPIC_CPU)
            continue;
        text_start_sentence(text, topic_name(topic->topic));
        if (topic->policy) {
            g_string_append_printf(text, " is ranked under the policy %s alone.", topic->policy);
            continue;
        }
        text_append_count(g_string_append(text, " leaves out "), topic->left_out, "case");
        g_string_append(text, " with too few pools to rank.");
    }
    return g_string_free(text, text->len == 0);
}

static const char *why_no_ratio(const struct compared_pool *baseline)
{
    if (!baseline)
        return "the baseline did not run this case";
    if (baseline->value.count == 0)
        return "the baseline has no result";
    return "no round is shared with the baseline, or a value is negative";
}

double notes_rejected_share(const struct compared_pool *pool)
{
    bool counts = pool->owner->traits.topic != TOPIC_REJECTION &&
                  result_pool_total(pool->result, METRIC_TASKS_SUBMITTED) > 0;
    return counts ? pool->shares.rejected : NAN;
}

static void note_rejections(GString *notes, const struct compared_pool *pool)
{
    double share = notes_rejected_share(pool);
    if (share > 0.999 && share < 1)
        text_append_clause(notes, "rejected over 99.9%% of tasks");
    else if (share > 0)
        text_append_clause(notes, "rejected %.3g%% of tasks", 100 * share);
}

static void note_sample(GString *notes, const struct compared_pool *pool, struct metric metric)
{
    g_autofree char *sample_key = metric_sample_key(metric.name);
    if (pool->few_samples)
        text_append_clause(notes, "too few samples for p%g (%.0f a round); %s",
                           metric_percentile(metric.name),
                           result_pool_median(pool->result, sample_key),
                           pool->owner->traits.replays ? "use a longer trace" : "raise --horizon");
    if (pool->humps.low > 0) {
        g_autofree char *low = metric_format(metric.unit, pool->humps.low);
        g_autofree char *high = metric_format(metric.unit, pool->humps.high);
        text_append_clause(notes, "two humps, at %s and %s", low, high);
    }
    g_autoptr(GArray) values = compared_values(pool->result, metric.name);
    if (pool->value.count < values->len)
        text_append_clause(notes, "from its long trials, since the short ones disagree");
    else if (pool->value.count < pool->result->rounds && !metric_needs_long_trial(metric.name))
        text_append_clause(notes, "no finite value in %zu of its rounds",
                           pool->result->rounds - pool->value.count);
    if (strcmp(metric.name, METRIC_THREADS_CREATED) == 0 &&
        pool->value.median > result_pool_quartiles(pool->result, METRIC_THREADS_PEAK).median)
        text_append_clause(notes, "over %.0f operations",
                           result_pool_quartiles(pool->result, METRIC_ITERATIONS).median);
    if (pool->result->aggregate)
        text_append_clause(notes, "the file has only its %s", pool->result->aggregate);
}

static void note_verdict(GString *notes, const struct compared_pool *pool, bool paired)
{
    const struct verdict *verdict = &pool->verdict;
    if (isnan(verdict->ratio))
        text_append_clause(notes, "no ratio: %s", why_no_ratio(pool->against));
    else if (paired && verdict->pairs < pool->value.count)
        text_append_clause(notes, "ratio from %zu of the rounds", verdict->pairs);
}

static void note_change(GString *notes, const char *what, const char *before, const char *after)
{
    if (before && after && strcmp(before, after) != 0)
        text_append_clause(notes, "%s changed from %s to %s", what, before, after);
}

/* Notes the settings that changed between two runs. Rows are matched by name, and a name does not
 * include these settings. */
static void note_changed_settings(GString *notes, const struct compared_pool *pool,
                                  const struct compared_pool *old)
{
    double before = result_pool_median(old->result, METRIC_WORKERS);
    double after = result_pool_median(pool->result, METRIC_WORKERS);
    if (!isnan(before) && !isnan(after) && before != after)
        text_append_clause(notes, "workers changed from %g to %g", before, after);
    note_change(notes, "pin", old->owner->pin, pool->owner->pin);
    note_change(notes, "the spec", old->result->spec, pool->result->spec);
    note_change(notes, "the time", old->owner->time, pool->owner->time);
}

char *notes_of_pool(const struct compared_case *each, const struct compared_pool *pool)
{
    const struct result_pool *result = pool->result;
    GString *notes = g_string_new(result->settings.reference ? "reference" : "");
    note_rejections(notes, pool);
    if (result->failure.expected || result_pool_failed(result)) {
        text_append_clause(notes, "%s (%s): %s",
                           result->failure.expected ? "failed as expected" : "FAILED",
                           status_name(result->failure.status), result->failure.reason);
    } else if (result->failure.status) {
        text_append_clause(notes, "%s: %s", status_name(result->failure.status),
                           result->failure.reason);
    } else if (pool->value.count == 0) {
        text_append_clause(notes, "not measured");
    } else {
        if (pool->mismatch)
            text_append_clause(notes, "%s", pool->mismatch);
        else if (pool->overloaded)
            text_append_clause(notes, "its queue grew without limit");
        if (pool->former_meaning)
            text_append_clause(notes, "%s", pool->former_meaning);
        if (pool->on_stand_in)
            text_append_clause(notes, "on the stand-in");
        note_sample(notes, pool, each->metric);
        if (each->baseline && !pool->baseline)
            note_verdict(notes, pool, each->paired);
    }
    if (pool->against && pool->against->owner != pool->owner)
        note_changed_settings(notes, pool, pool->against);
    return g_string_free(notes, FALSE);
}
