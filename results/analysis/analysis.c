#include "results/analysis/analysis.h"

#include "results/analysis/drift.h"
#include "results/analysis/fairness.h"
#include "results/analysis/meanings.h"
#include "results/base/units.h"

#include <math.h>
#include <string.h>

double comparison_margin(const struct result_set *set)
{
    double saved = facts_number(&set->run->options, "margin");
    return saved >= 0 ? saved : VERDICT_MARGIN;
}

GArray *comparison_values(const struct result_pool *result, const char *metric)
{
    if (!result || result->failure.status)
        return g_array_new(FALSE, FALSE, sizeof(struct round_value));
    g_autoptr(GArray) values = result_pool_every_value(result, metric);
    const char *divisor = metric_divisor(metric);
    g_autoptr(GArray) amounts = divisor ? result_pool_values(result, divisor) : NULL;
    bool divides = amounts && amounts->len && quartiles_of(amounts).low_quartile > 0;
    return divides ? statistics_paired_ratios(values, amounts) : g_steal_pointer(&values);
}

struct quartiles comparison_figure(const struct result_pool *result, const char *metric)
{
    if (!result->failure.status && !metric_divisor(metric))
        return result_pool_quartiles(result, metric);
    g_autoptr(GArray) values = comparison_values(result, metric);
    g_autoptr(GArray) counting = round_values_that_count(values);
    return quartiles_of(counting);
}

double comparison_percentile_ratio(const struct result_pool *over, const struct result_pool *under,
                                   const char *metric)
{
    double ours = result_pool_percentile(over, metric);
    double theirs = result_pool_percentile(under, metric);
    return ours == theirs ? 1 : ours / theirs;
}

/* Whether both runs read this trace file, and found different tasks in it. */
static bool has_other_trace(const struct result_set *old, const struct result_set *set,
                            const char *file)
{
    const char *before = facts_text(&old->run->traces, file),
               *after = facts_text(&set->run->traces, file);
    return before && after && strcmp(before, after) != 0;
}

/* NULL if the two figures measure the same thing, as they always do in one file. */
static char *find_mismatch(const struct compared_pool *pool, const struct compared_pool *baseline)
{
    if (pool->former_meaning != baseline->former_meaning)
        return g_strconcat(
            "the files differ in format: ",
            baseline->former_meaning ? baseline->former_meaning : pool->former_meaning, NULL);
    const char *file = pool->result->setup.trace_file;
    if (file && has_other_trace(baseline->set, pool->set, file))
        return g_strdup_printf("the runs replayed different tasks from %s", file);
    return NULL;
}

/* If one pool had an easier job, such as by rejecting tasks, only its loss counts as a verdict. */
static void check_fairness(struct compared_pool *pool, struct metric metric)
{
    struct verdict *verdict = &pool->verdict;
    g_autofree char *mismatch = find_mismatch(pool, pool->against);
    g_autofree char *ours = fairness_advantage(pool, pool->against, metric);
    g_autofree char *theirs = fairness_advantage(pool->against, pool, metric);
    if (!mismatch && !ours && !theirs)
        return;
    const char *why = mismatch ? mismatch : ours ? ours : theirs;
    int sign = verdict_sign(verdict->kind, metric.goal);
    pool->flattered = mismatch || ours;
    pool->withheld |= mismatch || (ours && sign >= 0) || (theirs && sign <= 0);
    g_autofree char *ratio = units_ratio(verdict->ratio);
    g_free(pool->unequal);
    pool->unequal = g_strdup_printf("%sx, %s %s", ratio, pool->withheld ? "but" : "although", why);
    if (pool->withheld) {
        verdict->kind = VERDICT_INCONCLUSIVE;
        verdict->more_rounds = NAN;
    }
}

/* Widens the interval by the drift that the controls show. Without them, only a difference that is
 * past any known drift counts. */
static void allow_for_drift(struct compared_pool *pool, struct metric metric, double margin)
{
    struct verdict *verdict = &pool->verdict;
    double drift = drift_between(pool->against, pool, metric);
    if (drift == 1 || isnan(verdict->low))
        return;
    if (!isnan(drift)) {
        verdict->low /= drift;
        verdict->high *= drift;
        verdict->kind = verdict_judge(verdict->low, verdict->high, margin);
    } else if (verdict->low <= DRIFT_WITHOUT_CONTROLS &&
               verdict->high >= 1 / DRIFT_WITHOUT_CONTROLS) {
        g_autofree char *ratio = units_ratio(verdict->ratio);
        pool->unequal =
            g_strdup_printf("%sx, but the machine's drift can reach %gx, and no control shows it",
                            ratio, DRIFT_WITHOUT_CONTROLS);
        pool->withheld = true;
        verdict->kind = VERDICT_INCONCLUSIVE;
    }
}

static double long_median(const GArray *values)
{
    g_autoptr(GArray) long_rounds = round_values_of_length(values, false);
    return quartiles_of(long_rounds).median;
}

static void judge_candidate(struct compared_pool *pool, const struct compared_case *each,
                            const GArray *values, const GArray *under, struct verdict_design design)
{
    const struct compared_pool *baseline = pool->against;
    bool two_runs = pool->set != baseline->set;
    pool->verdict = verdict_centre_on(
        (each->paired ? verdict_paired : verdict_unpaired)(values, under, design),
        comparison_percentile_ratio(pool->result, baseline->result, each->metric.name),
        design.margin);
    if (two_runs && result_pool_total(pool->result, METRIC_SHORT_TRIAL) +
                            result_pool_total(baseline->result, METRIC_SHORT_TRIAL) >
                        0)
        pool->verdict =
            verdict_cover(pool->verdict, long_median(values) / long_median(under), design.margin);
    pool->of_rounds = pool->verdict;
    if (two_runs)
        allow_for_drift(pool, each->metric, design.margin);
    if (!isnan(pool->verdict.ratio))
        check_fairness(pool, each->metric);
}

/* Fills in the pools, each of which has its result, case, set, label and role. */
static void judge_pools(struct compared_case *each, struct verdict_design design)
{
    const struct compared_pool *baseline = NULL;
    for (size_t i = 0; i < each->pool_count; i++) {
        struct compared_pool *pool = &each->pools[i];
        pool->former_meaning = meanings_former(pool->set, pool->result, each->metric.name);
        baseline = pool->baseline ? pool : baseline;
    }
    g_autoptr(GArray) under =
        comparison_values(baseline ? baseline->result : NULL, each->metric.name);
    for (size_t i = 0; i < each->pool_count; i++) {
        struct compared_pool *pool = &each->pools[i];
        g_autoptr(GArray) values = comparison_values(pool->result, each->metric.name);
        g_autoptr(GArray) counting = round_values_that_count(values);
        pool->value = comparison_figure(pool->result, each->metric.name);
        pool->humps = statistics_humps(counting);
        pool->verdict = pool->of_rounds = verdict_none;
        pool->against = pool->baseline ? NULL : baseline;
        if (pool->against)
            judge_candidate(pool, each, values, under, design);
    }
}

static struct compared_case compare_case(const struct result_set *set,
                                         const struct result_case *source, const char *label,
                                         const char *metric)
{
    size_t count = source->results->len;
    struct compared_case each = {source->name,   label, metric_describe(metric),
                                 !set->imported, count, g_new0(struct compared_pool, count)};
    /* The risk is split among the planned candidates, even those that failed or have yet to run. */
    struct verdict_design design = {MAX(source->pools, (int)count) - 1, source->rounds,
                                    source->max_rounds, comparison_margin(set)};
    for (size_t i = 0; i < count; i++) {
        const struct result_pool *result = source->results->pdata[i];
        each.pools[i] = (struct compared_pool){.result = result,
                                               .owner = source,
                                               .set = set,
                                               .label = result->label,
                                               .baseline = g_strcmp0(result->label, label) == 0};
        design.candidates -= result->failure.status && !result_pool_failed(result);
    }
    judge_pools(&each, design);
    return each;
}

static struct comparison *start_comparison(const struct result_set *set, size_t most_cases)
{
    struct comparison *comparison = g_new(struct comparison, 1);
    *comparison = (struct comparison){
        .set = set,
        .margin = comparison_margin(set),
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
    comparison->baseline = baseline;
    comparison->metric = metric;
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *source = set->cases->pdata[i];
        comparison->cases[comparison->case_count++] =
            compare_case(set, source, baseline ? baseline : source->baseline,
                         metric ? metric : source->traits.headline);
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

static struct compared_case compare_rows(struct located old, struct located now, const char *metric)
{
    const char *headline = (now.result->rounds ? now : old).owner->traits.headline;
    struct compared_case each = {now.result->name,
                                 "old",
                                 metric_describe(metric ? metric : headline),
                                 false,
                                 2,
                                 g_new(struct compared_pool, 2)};
    each.pools[0] = (struct compared_pool){
        .result = old.result, .owner = old.owner, .set = old.set, .label = "old", .baseline = true};
    each.pools[1] = (struct compared_pool){
        .result = now.result, .owner = now.owner, .set = now.set, .label = "new"};
    judge_pools(&each,
                (struct verdict_design){.candidates = 1, .margin = comparison_margin(now.set)});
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
    comparison->metric = metric;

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

struct comparison *comparison_by_metric(const struct comparison *model, const char *metric)
{
    return model->old ? comparison_of_runs(model->old, model->set, metric)
                      : comparison_new(model->set, model->baseline, metric);
}

const struct compared_pool *comparison_find(const struct compared_case *each, const char *label)
{
    for (size_t i = 0; i < each->pool_count; i++)
        if (g_str_equal(each->pools[i].label, label))
            return &each->pools[i];
    return NULL;
}

enum topic comparison_topic(const struct compared_case *each)
{
    return each->pool_count ? each->pools->owner->traits.topic : TOPIC_NONE;
}

const char *comparison_label_of(const struct result_set *set, const char *design)
{
    g_autoptr(GArray) all = locate_all(set);
    const char *label = NULL;
    for (guint i = 0; i < all->len; i++) {
        const struct result_pool *result = g_array_index(all, struct located, i).result;
        if (g_strcmp0(result->settings.design, design) == 0 &&
            (!label || g_str_equal(result->label, design)))
            label = result->label;
    }
    return label;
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
