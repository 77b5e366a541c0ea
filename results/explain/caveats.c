#include "results/explain/caveats.h"

#include "results/stats/derived.h"

#include <math.h>
#include <string.h>

void caveats_add(struct compared_pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *addition = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *before = pool->note;
    pool->note = g_strconcat(before, *before ? "; " : "", addition, NULL);
}

const char *caveats_why_no_ratio(const struct compared_pool *baseline, size_t its_rounds)
{
    if (!baseline)
        return "the baseline did not run this case";
    if (its_rounds == 0)
        return "the baseline has no result";
    return "no round is shared with the baseline, or a value is negative";
}

static void note_rejections(struct compared_pool *pool, const char *workload)
{
    double submitted = result_pool_total(pool->result, "tasks_submitted");
    pool->rejected_share = strcmp(workload, "saturate") == 0 || submitted <= 0
                               ? NAN
                               : result_pool_total(pool->result, "tasks_rejected") / submitted;
    if (pool->rejected_share > 0.999 && pool->rejected_share < 1)
        caveats_add(pool, "rejected over 99.9%% of tasks");
    else if (pool->rejected_share > 0)
        caveats_add(pool, "rejected %.3g%% of tasks", 100 * pool->rejected_share);
}

static struct quartiles samples_behind(const struct result_pool *result, const char *metric)
{
    g_autofree char *class_name = metric_class_name(metric);
    g_autofree char *key = class_name ? g_strconcat("class_", class_name, "_tasks", NULL) : NULL;
    struct quartiles timed = result_pool_quartiles(result, key ? key : "tasks_timed");
    /* Older files have no tasks_timed, and no subtasks either. */
    return timed.count ? timed : result_pool_quartiles(result, "tasks_completed");
}

static void note_sample(struct compared_pool *pool, struct metric metric, const char *workload)
{
    double percentile = metric_percentile(metric.name);
    if (percentile > 0) {
        struct quartiles samples = samples_behind(pool->result, metric.name);
        pool->few_samples =
            samples.count && !derived_percentile_is_backed(samples.median, percentile);
        if (pool->few_samples)
            caveats_add(pool, "too few samples for p%g (%.0f a round); %s", percentile,
                        samples.median,
                        strcmp(workload, "trace") == 0 ? "use a longer trace" : "raise --time");
    }
    if (pool->humps.low > 0) {
        g_autofree char *low = metric_format(metric.unit, pool->humps.low);
        g_autofree char *high = metric_format(metric.unit, pool->humps.high);
        caveats_add(pool, "two humps, at %s and %s", low, high);
    }
    if (pool->value.count < pool->result->rounds)
        caveats_add(pool, "no finite value in %zu of its rounds",
                    pool->result->rounds - pool->value.count);
    if (strcmp(metric.name, "threads_created") == 0 &&
        pool->value.median > result_pool_quartiles(pool->result, "threads_peak").median)
        caveats_add(pool, "over %.0f operations",
                    result_pool_quartiles(pool->result, "iterations").median);
    if (pool->result->aggregate)
        caveats_add(pool, "the file has only its %s", pool->result->aggregate);
}

static void note_verdict(struct compared_pool *pool, bool paired, const char *no_ratio)
{
    const struct verdict *verdict = &pool->verdict;
    if (isnan(verdict->ratio))
        caveats_add(pool, "no ratio: %s", no_ratio);
    else if (paired && verdict->pairs < pool->value.count)
        caveats_add(pool, "ratio from %zu of the rounds", verdict->pairs);
}

void caveats_write(struct compared_pool *pool, const struct compared_case *each,
                   const char *workload, const char *no_ratio)
{
    const struct result_pool *result = pool->result;
    pool->note = g_strdup(result->reference ? "reference" : "");
    note_rejections(pool, workload);
    if (result->expected) {
        caveats_add(pool, "failed as expected (%s): %s", result->status, result->reason);
    } else if (result_pool_failed(result)) {
        caveats_add(pool, "FAILED (%s): %s", result->status, result->reason);
    } else if (result->status) {
        caveats_add(pool, "%s: %s", result->status, result->reason);
    } else if (pool->value.count == 0) {
        caveats_add(pool, "not measured");
    } else {
        if (pool->unequal)
            caveats_add(pool, "%s", pool->unequal);
        if (pool->former_meaning)
            caveats_add(pool, "%s", pool->former_meaning);
        note_sample(pool, each->metric, workload);
        if (each->baseline && !pool->baseline)
            note_verdict(pool, each->paired, no_ratio);
    }
}
