#include "results/comparison.h"

#include "results/json_fields.h"
#include "results/statistics.h"

#include <string.h>

static double total(const struct result_series *series, const char *metric)
{
    g_autoptr(GArray) values = result_series_values(series, metric);
    double sum = 0;
    for (guint i = 0; i < values->len; i++)
        sum += g_array_index(values, struct round_value, i).value;
    return sum;
}

static double rejected_share(const struct result_case *source, const struct result_series *series)
{
    double submitted = total(series, "tasks_submitted");
    if (strcmp(source->workload, "saturate") == 0 || submitted <= 0)
        return NAN;
    return total(series, "tasks_rejected") / submitted;
}

static const char *why_no_ratio(const struct result_series *baseline, const GArray *values)
{
    if (!baseline)
        return "the baseline did not run this case";
    if (baseline->status)
        return "the baseline has no result";
    for (guint i = 0; i < values->len; i++)
        if (g_array_index(values, struct round_value, i).value == 0)
            return "the baseline is zero in one round or more";
    return "no round is shared with the baseline";
}

static char *describe_pool(const struct compared_pool *pool, const char *no_ratio)
{
    const struct result_series *series = pool->series;
    GString *note = g_string_new(NULL);
    if (series->reference)
        g_string_append(note, "; reference");
    if (pool->rejected_share > 0.999 && pool->rejected_share < 1)
        g_string_append(note, "; rejected over 99.9% of tasks");
    else if (pool->rejected_share > 0)
        g_string_append_printf(note, "; rejected %.3g%% of tasks", 100 * pool->rejected_share);

    if (g_strcmp0(series->status, "unsupported") == 0)
        g_string_append_printf(note, "; unsupported: %s", series->reason);
    else if (series->status)
        g_string_append_printf(note, "; FAILED (%s): %s", series->status, series->reason);
    else if (pool->value.count == 0)
        g_string_append(note, "; not measured");
    else if (!pool->baseline && pool->ratio.count == 0)
        g_string_append_printf(note, "; no ratio: %s", no_ratio);
    else if (!pool->baseline && pool->ratio.count < pool->value.count)
        g_string_append_printf(note, "; ratio from %zu of the rounds", pool->ratio.count);
    return g_string_free(g_string_erase(note, 0, note->len ? 2 : 0), FALSE);
}

static GArray *usable_values(const struct result_series *series, const char *metric)
{
    if (series && !series->status)
        return result_series_values(series, metric);
    return g_array_new(FALSE, FALSE, sizeof(struct round_value));
}

static const struct result_series *find_pool(const struct result_case *source, const char *label)
{
    for (guint i = 0; i < source->series->len; i++) {
        const struct result_series *series = source->series->pdata[i];
        if (strcmp(series->pool, label) == 0)
            return series;
    }
    return NULL;
}

static struct metric describe_metric(const char *name)
{
    const struct metric *known = metric_find(name);
    if (known)
        return *known;
    return (struct metric){name, g_str_has_suffix(name, "_ns") ? METRIC_NS : METRIC_COUNT, false,
                           "A key that this release does not know"};
}

static struct compared_case compare_case(const struct result_case *source, const char *label,
                                         const char *metric)
{
    struct compared_case result = {source->name, label, describe_metric(metric),
                                   source->series->len,
                                   g_new0(struct compared_pool, source->series->len)};
    const struct result_series *baseline = find_pool(source, label);
    g_autoptr(GArray) baseline_values = usable_values(baseline, metric);
    const char *no_ratio = why_no_ratio(baseline, baseline_values);
    for (size_t i = 0; i < result.pool_count; i++) {
        struct compared_pool *pool = &result.pools[i];
        pool->series = source->series->pdata[i];
        pool->baseline = pool->series == baseline;
        g_autoptr(GArray) values = usable_values(pool->series, metric);
        pool->value = statistics_summary(values);
        if (!pool->baseline) {
            g_autoptr(GArray) ratios = statistics_paired_ratios(values, baseline_values);
            pool->ratio = statistics_summary(ratios);
        }
        pool->rejected_share = rejected_share(source, pool->series);
        pool->note = describe_pool(pool, no_ratio);
    }
    return result;
}

static char *describe_machine(json_object *machine)
{
    const char *model = field_text(machine, "cpu_model");
    const char *architecture = field_text(machine, "architecture");
    const char *kernel = field_text(machine, "kernel");
    double cores = field_number(machine, "cores"), cpus = field_number(machine, "cpus");
    GString *text = g_string_new(model ? model : "unknown CPU");
    if (cores > 0 && cpus > 0)
        g_string_append_printf(text, ", %g CPU%s on %g core%s", cpus, cpus == 1 ? "" : "s", cores,
                               cores == 1 ? "" : "s");
    if (architecture)
        g_string_append_printf(text, ", %s", architecture);
    if (kernel)
        g_string_append_printf(text, ", kernel %s", kernel);
    return g_string_free(text, FALSE);
}

static GPtrArray *find_warnings(const struct result_set *set)
{
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *journal = g_strconcat(set->path, RESULT_JOURNAL_SUFFIX, NULL);
    if (g_str_has_suffix(set->path, RESULT_JOURNAL_SUFFIX))
        g_ptr_array_add(warnings, g_strdup("The run was interrupted or is still going: these are "
                                           "the trials in its journal."));
    else if (!result_set_complete(set))
        g_ptr_array_add(warnings,
                        g_strdup("The run was interrupted: these are the trials that finished."));
    else if (g_file_test(journal, G_FILE_TEST_EXISTS))
        g_ptr_array_add(warnings, g_strdup_printf("A later, unfinished run is in %s.", journal));
    if (set->cases->len == 0)
        g_ptr_array_add(warnings, g_strdup("The file holds no trials."));
    return warnings;
}

struct comparison *comparison_new(const struct result_set *set, const char *baseline,
                                  const char *metric)
{
    json_object *ours = json_object_object_get(set->context, "poolbench");
    const char *date = field_text(set->context, "date");
    struct comparison *comparison = g_new(struct comparison, 1);
    *comparison = (struct comparison){
        .set = set,
        .machine = describe_machine(json_object_object_get(ours, "machine")),
        .date = g_strdup(date ? date : "unknown"),
        .warnings = find_warnings(set),
        .case_count = set->cases->len,
        .cases = g_new(struct compared_case, set->cases->len),
    };
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *source = set->cases->pdata[i];
        comparison->cases[i] = compare_case(source, baseline ? baseline : source->baseline,
                                            metric ? metric : source->headline);
    }
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->case_count; i++) {
        for (size_t j = 0; j < comparison->cases[i].pool_count; j++)
            g_free(comparison->cases[i].pools[j].note);
        g_free(comparison->cases[i].pools);
    }
    g_free(comparison->cases);
    g_ptr_array_unref(comparison->warnings);
    g_free(comparison->machine);
    g_free(comparison->date);
    g_free(comparison);
}
