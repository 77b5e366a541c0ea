#include "results/explain/notes.h"

#include "results/analysis/derived.h"
#include "results/analysis/speedup.h"

#include <math.h>
#include <string.h>

G_GNUC_PRINTF(2, 3) static void add_note(struct compared_pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *addition = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *before = pool->note;
    pool->note = g_strconcat(before, *before ? "; " : "", addition, NULL);
}

static const char *why_no_ratio(const struct compared_pool *baseline)
{
    if (!baseline)
        return "the baseline did not run this case";
    if (baseline->value.count == 0)
        return "the baseline has no result";
    return "no round is shared with the baseline, or a value is negative";
}

static void note_rejections(struct compared_pool *pool)
{
    double submitted = result_pool_total(pool->result, METRIC_TASKS_SUBMITTED);
    pool->rejected_share = pool->owner->traits.topic == TOPIC_OVERLOAD || submitted <= 0
                               ? NAN
                               : result_pool_total(pool->result, METRIC_TASKS_REJECTED) / submitted;
    if (pool->rejected_share > 0.999 && pool->rejected_share < 1)
        add_note(pool, "rejected over 99.9%% of tasks");
    else if (pool->rejected_share > 0)
        add_note(pool, "rejected %.3g%% of tasks", 100 * pool->rejected_share);
}

static void note_sample(struct compared_pool *pool, struct metric metric)
{
    double percentile = metric_percentile(metric.name);
    if (percentile > 0) {
        g_autofree char *counted_by = derived_sample_metric(metric.name);
        struct quartiles samples = result_pool_quartiles(pool->result, counted_by);
        pool->few_samples =
            samples.count && !derived_percentile_is_backed(samples.median, percentile);
        if (pool->few_samples)
            add_note(pool, "too few samples for p%g (%.0f a round); %s", percentile, samples.median,
                     pool->owner->traits.replays ? "use a longer trace" : "raise --horizon");
    }
    if (pool->humps.low > 0) {
        g_autofree char *low = metric_format(metric.unit, pool->humps.low);
        g_autofree char *high = metric_format(metric.unit, pool->humps.high);
        add_note(pool, "two humps, at %s and %s", low, high);
    }
    g_autoptr(GArray) values = comparison_values(pool->result, metric.name);
    if (pool->value.count < values->len)
        add_note(pool, "from its long trials, since the short ones disagree");
    else if (pool->value.count < pool->result->rounds && !metric_needs_long_trial(metric.name))
        add_note(pool, "no finite value in %zu of its rounds",
                 pool->result->rounds - pool->value.count);
    if (strcmp(metric.name, METRIC_THREADS_CREATED) == 0 &&
        pool->value.median > result_pool_quartiles(pool->result, METRIC_THREADS_PEAK).median)
        add_note(pool, "over %.0f operations",
                 result_pool_quartiles(pool->result, METRIC_ITERATIONS).median);
    if (pool->result->aggregate)
        add_note(pool, "the file has only its %s", pool->result->aggregate);
}

static void note_verdict(struct compared_pool *pool, bool paired)
{
    const struct verdict *verdict = &pool->verdict;
    if (isnan(verdict->ratio))
        add_note(pool, "no ratio: %s", why_no_ratio(pool->against));
    else if (paired && verdict->pairs < pool->value.count)
        add_note(pool, "ratio from %zu of the rounds", verdict->pairs);
}

static void note_change(struct compared_pool *pool, const char *what, const char *before,
                        const char *after)
{
    if (before && after && strcmp(before, after) != 0)
        add_note(pool, "%s changed from %s to %s", what, before, after);
}

/* Two runs' rows are matched by name, which leaves these settings out. */
static void note_changed_settings(struct compared_pool *pool, const struct compared_pool *old)
{
    struct quartiles before = result_pool_quartiles(old->result, METRIC_WORKERS);
    struct quartiles after = result_pool_quartiles(pool->result, METRIC_WORKERS);
    if (before.count && after.count && before.median != after.median)
        add_note(pool, "workers changed from %g to %g", before.median, after.median);
    note_change(pool, "pin", old->owner->pin, pool->owner->pin);
    note_change(pool, "the spec", old->result->spec, pool->result->spec);
    note_change(pool, "the time", old->owner->time, pool->owner->time);
}

void caveats_write(struct compared_pool *pool, const struct compared_case *each)
{
    const struct result_pool *result = pool->result;
    pool->note = g_strdup(result->settings.reference ? "reference" : "");
    note_rejections(pool);
    if (result->failure.expected) {
        add_note(pool, "failed as expected (%s): %s", status_name(result->failure.status),
                 result->failure.reason);
    } else if (result_pool_failed(result)) {
        add_note(pool, "FAILED (%s): %s", status_name(result->failure.status),
                 result->failure.reason);
    } else if (result->failure.status) {
        add_note(pool, "%s: %s", status_name(result->failure.status), result->failure.reason);
    } else if (pool->value.count == 0) {
        add_note(pool, "not measured");
    } else {
        if (pool->unequal)
            add_note(pool, "%s", pool->unequal);
        if (pool->former_meaning)
            add_note(pool, "%s", pool->former_meaning);
        if (speedup_used_stand_in(result))
            add_note(pool, "on the stand-in");
        note_sample(pool, each->metric);
        if (each->baseline && !pool->baseline)
            note_verdict(pool, each->paired);
    }
    if (pool->against && pool->against->owner != pool->owner)
        note_changed_settings(pool, pool->against);
}
