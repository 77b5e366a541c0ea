#include "results/stats/comparison.h"

#include "results/base/json_fields.h"
#include "results/base/units.h"
#include "results/explain/causes.h"
#include "results/explain/caveats.h"
#include "results/explain/differences.h"
#include "results/stats/fairness.h"
#include "results/stats/meanings.h"

#include <string.h>

static GArray *usable_values(const struct result_pool *result, const char *metric)
{
    if (!result || result->status)
        return g_array_new(FALSE, FALSE, sizeof(struct round_value));
    g_autoptr(GArray) values = result_pool_values(result, metric);
    const char *divisor = metric_divisor(metric);
    g_autoptr(GArray) amounts = divisor ? result_pool_values(result, divisor) : NULL;
    bool divides = amounts && amounts->len && statistics_quartiles(amounts).low_quartile > 0;
    return divides ? statistics_paired_ratios(values, amounts) : g_steal_pointer(&values);
}

/* NULL if the two figures measure the same thing, as they always do in one file. */
static char *find_mismatch(const struct compared_pool *pool, const struct compared_pool *baseline)
{
    if (pool->former_meaning != baseline->former_meaning)
        return g_strconcat(
            "the files differ in format: ",
            baseline->former_meaning ? baseline->former_meaning : pool->former_meaning, NULL);
    const char *file = pool->result->setup.trace_file;
    if (file && differences_has_other_trace(baseline->set, pool->set, file))
        return g_strdup_printf("the runs replayed different tasks from %s", file);
    return NULL;
}

/* A verdict on unequal terms stands only if it goes against the side that they favour. */
static void weigh_terms(struct compared_pool *pool, struct metric metric, const char *workload)
{
    struct verdict *verdict = &pool->verdict;
    g_autofree char *mismatch = find_mismatch(pool, pool->against);
    g_autofree char *ours = fairness_advantage(pool, pool->against, metric, workload);
    g_autofree char *theirs = fairness_advantage(pool->against, pool, metric, workload);
    if (!mismatch && !ours && !theirs)
        return;
    const char *why = mismatch ? mismatch : ours ? ours : theirs;
    int sign = verdict_sign(verdict->kind, metric.goal);
    pool->flattered = mismatch || ours;
    pool->withheld = mismatch || (ours && sign >= 0) || (theirs && sign <= 0);
    g_autofree char *ratio = units_ratio(verdict->ratio);
    pool->unequal = g_strdup_printf("%sx, %s %s", ratio, pool->withheld ? "but" : "although", why);
    if (pool->withheld) {
        verdict->kind = VERDICT_INCONCLUSIVE;
        verdict->more_rounds = NAN;
    }
}

/* Fills in the pools, each of which has its series, set, label and role. */
static void judge_pools(struct compared_case *each, const char *workload,
                        struct verdict_design design)
{
    const struct compared_pool *baseline = NULL;
    for (size_t i = 0; i < each->pool_count; i++) {
        struct compared_pool *pool = &each->pools[i];
        pool->former_meaning = meanings_former(pool->set, pool->result, each->metric.name);
        baseline = pool->baseline ? pool : baseline;
    }
    g_autoptr(GArray) under = usable_values(baseline ? baseline->result : NULL, each->metric.name);
    const char *no_ratio = caveats_why_no_ratio(baseline, under->len);
    for (size_t i = 0; i < each->pool_count; i++) {
        struct compared_pool *pool = &each->pools[i];
        g_autoptr(GArray) values = usable_values(pool->result, each->metric.name);
        pool->value = statistics_quartiles(values);
        pool->humps = statistics_humps(values);
        if (pool->baseline)
            pool->verdict = verdict_none;
        else if (each->paired)
            pool->verdict = verdict_paired(values, under, design);
        else
            pool->verdict = verdict_unpaired(values, under, design.candidates);
        pool->against = pool->baseline ? NULL : baseline;
        if (pool->against && !isnan(pool->verdict.ratio))
            weigh_terms(pool, each->metric, workload);
        caveats_write(pool, each, workload, no_ratio);
        pool->causes = baseline && !isnan(pool->verdict.ratio)
                           ? causes_describe(pool, baseline, workload)
                           : g_strdup("");
    }
}

static struct compared_case compare_case(const struct result_set *set,
                                         const struct result_case *source, const char *label,
                                         const char *metric)
{
    size_t count = source->results->len;
    struct compared_case each = {source->name,  label, metric_describe(metric),
                                 !set->foreign, count, g_new0(struct compared_pool, count)};
    /* A pool that failed, or has yet to run, keeps its share of the risk. */
    struct verdict_design design = {MAX(source->pools, (int)count) - 1, source->rounds,
                                    source->max_rounds};
    for (size_t i = 0; i < count; i++) {
        const struct result_pool *result = source->results->pdata[i];
        each.pools[i] = (struct compared_pool){.result = result,
                                               .set = set,
                                               .label = result->label,
                                               .baseline = g_strcmp0(result->label, label) == 0};
        design.candidates -= result->status && !result_pool_failed(result);
    }
    judge_pools(&each, source->workload, design);
    return each;
}

char *comparison_unfinished(const struct result_set *set)
{
    g_autofree char *journal = g_strconcat(set->path, RESULT_JOURNAL_SUFFIX, NULL);
    if (g_str_has_suffix(set->path, RESULT_JOURNAL_SUFFIX))
        return g_strdup("The run was interrupted or is still going: these are the trials in its "
                        "journal.");
    if (!result_set_complete(set))
        return g_strdup("The run was interrupted: these are the trials that finished.");
    if (g_file_test(journal, G_FILE_TEST_EXISTS))
        return g_strdup_printf("A later, unfinished run is in %s.", journal);
    return NULL;
}

static void add_warnings(GPtrArray *warnings, const struct result_set *set, const char *prefix)
{
    g_autofree char *state = comparison_unfinished(set);
    if (state)
        g_ptr_array_add(warnings, g_strconcat(prefix, state, NULL));
    if (set->cases->len == 0)
        g_ptr_array_add(warnings, g_strconcat(prefix, "The file holds no trials.", NULL));

    if (set->unrun_cases)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s%u of the %u planned cases have no trials, such as %s.",
                                        prefix, set->unrun_cases,
                                        set->unrun_cases + set->cases->len, set->first_unrun_case));
}

static void add_recorded_warnings(GPtrArray *warnings, const struct result_set *set,
                                  const char *prefix)
{
    json_object *ours = json_object_object_get(set->context, "poolbench");
    json_object *recorded = field_of_type(ours, "warnings", json_type_array);
    for (size_t i = 0; recorded && i < json_object_array_length(recorded); i++) {
        const char *message = field_text(json_object_array_get_idx(recorded, i), "message");
        if (message)
            g_ptr_array_add(warnings, g_strconcat(prefix, message, NULL));
    }
}

static struct comparison *start_comparison(const struct result_set *set, size_t most_cases)
{
    struct comparison *comparison = g_new(struct comparison, 1);
    *comparison = (struct comparison){
        .set = set,
        .warnings = g_ptr_array_new_with_free_func(g_free),
        .differences = g_ptr_array_new_with_free_func(g_free),
        .unmatched = g_array_new(FALSE, FALSE, sizeof(struct unmatched_row)),
        .cases = g_new(struct compared_case, most_cases),
    };
    return comparison;
}

struct comparison *comparison_new(const struct result_set *set, const char *baseline,
                                  const char *metric)
{
    struct comparison *comparison = start_comparison(set, set->cases->len);
    add_warnings(comparison->warnings, set, "");
    comparison->file_warnings = comparison->warnings->len;
    add_recorded_warnings(comparison->warnings, set, "");
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *source = set->cases->pdata[i];
        comparison->cases[comparison->case_count++] =
            compare_case(set, source, baseline ? baseline : source->baseline,
                         metric ? metric : source->headline);
    }
    return comparison;
}

struct located {
    const struct result_set *set;
    const struct result_case *owner;
    const struct result_pool *result;
};

static GArray *locate_all(const struct result_set *set)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct located));
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *owner = set->cases->pdata[i];
        for (guint j = 0; j < owner->results->len; j++)
            g_array_append_vals(all, &(struct located){set, owner, owner->results->pdata[j]}, 1);
    }
    return all;
}

static void note_change(struct compared_pool *pool, const char *what, const char *before,
                        const char *after)
{
    if (before && after && strcmp(before, after) != 0)
        caveats_add(pool, "%s changed from %s to %s", what, before, after);
}

/* These are not in a row's name. */
static void note_changed_setting(struct compared_pool *pool, struct located old, struct located now)
{
    struct quartiles before = result_pool_quartiles(old.result, "workers");
    struct quartiles after = result_pool_quartiles(now.result, "workers");
    if (before.count && after.count && before.median != after.median)
        caveats_add(pool, "workers changed from %g to %g", before.median, after.median);
    note_change(pool, "pin", old.owner->pin, now.owner->pin);
    note_change(pool, "the spec", old.result->spec, now.result->spec);
    note_change(pool, "the time", old.owner->time, now.owner->time);
}

static struct compared_case compare_rows(struct located old, struct located now, const char *metric)
{
    const char *headline = (now.result->rounds ? now : old).owner->headline;
    struct compared_case each = {now.result->name,
                                 "old",
                                 metric_describe(metric ? metric : headline),
                                 false,
                                 2,
                                 g_new(struct compared_pool, 2)};
    each.pools[0] = (struct compared_pool){
        .result = old.result, .set = old.set, .label = "old", .baseline = true};
    each.pools[1] = (struct compared_pool){.result = now.result, .set = now.set, .label = "new"};
    judge_pools(&each, now.owner->workload, (struct verdict_design){.candidates = 1});
    note_changed_setting(&each.pools[1], old, now);
    return each;
}

static void add_unmatched(struct comparison *comparison, struct located row, const char *file)
{
    g_array_append_vals(comparison->unmatched, &(struct unmatched_row){row.result, file}, 1);
}

struct comparison *comparison_of_runs(const struct result_set *old, const struct result_set *set,
                                      const char *metric)
{
    g_autoptr(GArray) old_rows = locate_all(old);
    g_autoptr(GArray) new_rows = locate_all(set);
    struct comparison *comparison = start_comparison(set, new_rows->len);
    comparison->old = old;
    differences_find(old, set, comparison->differences, comparison->warnings);
    add_warnings(comparison->warnings, old, "In the old run: ");
    add_recorded_warnings(comparison->warnings, old, "In the old run: ");
    add_warnings(comparison->warnings, set, "In the new run: ");
    add_recorded_warnings(comparison->warnings, set, "In the new run: ");

    g_autoptr(GHashTable) waiting = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < old_rows->len; i++) {
        struct located *row = &g_array_index(old_rows, struct located, i);
        g_hash_table_insert(waiting, row->result->name, row);
    }
    for (guint i = 0; i < new_rows->len; i++) {
        struct located row = g_array_index(new_rows, struct located, i);
        struct located *match = g_hash_table_lookup(waiting, row.result->name);
        if (match && match->result) {
            comparison->cases[comparison->case_count++] = compare_rows(*match, row, metric);
            match->result = NULL;
        } else {
            add_unmatched(comparison, row, "new");
        }
    }
    for (guint i = 0; i < old_rows->len; i++)
        if (g_array_index(old_rows, struct located, i).result)
            add_unmatched(comparison, g_array_index(old_rows, struct located, i), "old");
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->case_count; i++) {
        for (size_t j = 0; j < comparison->cases[i].pool_count; j++) {
            g_free(comparison->cases[i].pools[j].unequal);
            g_free(comparison->cases[i].pools[j].note);
            g_free(comparison->cases[i].pools[j].causes);
        }
        g_free(comparison->cases[i].pools);
    }
    g_free(comparison->cases);
    g_ptr_array_unref(comparison->warnings);
    g_ptr_array_unref(comparison->differences);
    g_array_unref(comparison->unmatched);
    g_free(comparison);
}
