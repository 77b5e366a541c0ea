#include "results/explain/notes.h"

#include <math.h>
#include <string.h>

G_GNUC_PRINTF(2, 3) static void add_note(GString *notes, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(g_string_append(notes, notes->len ? "; " : ""), format, arguments);
    va_end(arguments);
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
        add_note(notes, "rejected over 99.9%% of tasks");
    else if (share > 0)
        add_note(notes, "rejected %.3g%% of tasks", 100 * share);
}

static void note_sample(GString *notes, const struct compared_pool *pool, struct metric metric)
{
    g_autofree char *sample_key = metric_sample_key(metric.name);
    if (pool->few_samples)
        add_note(notes, "too few samples for p%g (%.0f a round); %s",
                 metric_percentile(metric.name), result_pool_median(pool->result, sample_key),
                 pool->owner->traits.replays ? "use a longer trace" : "raise --horizon");
    if (pool->humps.low > 0) {
        g_autofree char *low = metric_format(metric.unit, pool->humps.low);
        g_autofree char *high = metric_format(metric.unit, pool->humps.high);
        add_note(notes, "two humps, at %s and %s", low, high);
    }
    g_autoptr(GArray) values = compared_values(pool->result, metric.name);
    if (pool->value.count < values->len)
        add_note(notes, "from its long trials, since the short ones disagree");
    else if (pool->value.count < pool->result->rounds && !metric_needs_long_trial(metric.name))
        add_note(notes, "no finite value in %zu of its rounds",
                 pool->result->rounds - pool->value.count);
    if (strcmp(metric.name, METRIC_THREADS_CREATED) == 0 &&
        pool->value.median > result_pool_quartiles(pool->result, METRIC_THREADS_PEAK).median)
        add_note(notes, "over %.0f operations",
                 result_pool_quartiles(pool->result, METRIC_ITERATIONS).median);
    if (pool->result->aggregate)
        add_note(notes, "the file has only its %s", pool->result->aggregate);
}

static void note_verdict(GString *notes, const struct compared_pool *pool, bool paired)
{
    const struct verdict *verdict = &pool->verdict;
    if (isnan(verdict->ratio))
        add_note(notes, "no ratio: %s", why_no_ratio(pool->against));
    else if (paired && verdict->pairs < pool->value.count)
        add_note(notes, "ratio from %zu of the rounds", verdict->pairs);
}

static void note_change(GString *notes, const char *what, const char *before, const char *after)
{
    if (before && after && strcmp(before, after) != 0)
        add_note(notes, "%s changed from %s to %s", what, before, after);
}

/* Rows of two runs are matched by name, and a name does not include these settings. */
static void note_changed_settings(GString *notes, const struct compared_pool *pool,
                                  const struct compared_pool *old)
{
    double before = result_pool_median(old->result, METRIC_WORKERS);
    double after = result_pool_median(pool->result, METRIC_WORKERS);
    if (!isnan(before) && !isnan(after) && before != after)
        add_note(notes, "workers changed from %g to %g", before, after);
    note_change(notes, "pin", old->owner->pin, pool->owner->pin);
    note_change(notes, "the spec", old->result->spec, pool->result->spec);
    note_change(notes, "the time", old->owner->time, pool->owner->time);
}

char *notes_of_pool(const struct compared_case *each, const struct compared_pool *pool)
{
    const struct result_pool *result = pool->result;
    GString *notes = g_string_new(result->settings.reference ? "reference" : "");
    note_rejections(notes, pool);
    if (result->failure.expected) {
        add_note(notes, "failed as expected (%s): %s", status_name(result->failure.status),
                 result->failure.reason);
    } else if (result_pool_failed(result)) {
        add_note(notes, "FAILED (%s): %s", status_name(result->failure.status),
                 result->failure.reason);
    } else if (result->failure.status) {
        add_note(notes, "%s: %s", status_name(result->failure.status), result->failure.reason);
    } else if (pool->value.count == 0) {
        add_note(notes, "not measured");
    } else {
        if (pool->unequal)
            add_note(notes, "%s", pool->unequal);
        else if (pool->overloaded)
            add_note(notes, "its queue grew without limit");
        if (pool->former_meaning)
            add_note(notes, "%s", pool->former_meaning);
        if (pool->on_stand_in)
            add_note(notes, "on the stand-in");
        note_sample(notes, pool, each->metric);
        if (each->baseline && !pool->baseline)
            note_verdict(notes, pool, each->paired);
    }
    if (pool->against && pool->against->owner != pool->owner)
        note_changed_settings(notes, pool, pool->against);
    return g_string_free(notes, FALSE);
}
