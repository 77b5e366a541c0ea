#include "results/analysis/compared_case.h"

#include "results/analysis/fairness.h"
#include "results/base/text.h"

#include <math.h>
#include <string.h>

/* A throughput case with smaller tasks than this mostly measures the pool's overhead. */
#define SMALLEST_REAL_TASK_NS 1000

double compared_floor(const struct result_pool *result, const char *metric)
{
    /* Smaller figures are noise, because the harness itself adds a few dozen pages while a pool
     * runs. */
    const double least_pool_bytes = 1 << 20;
    if (g_str_equal(metric, METRIC_POOL_RSS_BYTES))
        return least_pool_bytes;
    /* A pool counts as recovered once its queue can empty within the deadline, so shorter recovery
     * times are all treated as equal. */
    return g_str_equal(metric, METRIC_RECOVERY_NS) ? result->setup.deadline_ns : NAN;
}

bool compared_never_recovers(const struct compared_case *each, const struct compared_pool *pool)
{
    struct surge surge = pool->result->setup.surge;
    return g_str_equal(each->metric.name, METRIC_RECOVERY_NS) && pool->value.count &&
           pool->value.median >= (double)(surge.period_ns - surge.length_ns);
}

GArray *compared_values(const struct result_pool *result, const char *metric)
{
    if (!result || result->failure.status)
        return round_values_new();
    g_autoptr(GArray) values = result_pool_every_value(result, metric);
    double least = compared_floor(result, metric);
    for (guint i = 0; i < values->len && !isnan(least); i++) {
        double *value = &g_array_index(values, struct round_value, i).value;
        *value = fmax(*value, least);
    }
    const char *divisor = metric_divisor(metric);
    g_autoptr(GArray) amounts = divisor ? result_pool_values(result, divisor) : NULL;
    bool divides = amounts && amounts->len && quartiles_of(amounts).low_quartile > 0;
    return divides ? statistics_paired_ratios(values, amounts) : g_steal_pointer(&values);
}

struct quartiles compared_figure(const struct result_pool *result, const char *metric)
{
    if (!result->failure.status && !metric_divisor(metric))
        return result_pool_quartiles(result, metric);
    g_autoptr(GArray) values = compared_values(result, metric);
    g_autoptr(GArray) counting = round_values_that_count(values);
    return quartiles_of(counting);
}

/* Returns one pool's percentile divided by the other's, each taken over all the pool's tasks.
 * Returns NAN if the metric is not a percentile. */
static double percentile_ratio(const struct result_pool *over, const struct result_pool *under,
                               const char *metric)
{
    double ours = result_pool_percentile(over, metric);
    double theirs = result_pool_percentile(under, metric);
    return ours == theirs ? 1 : ours / theirs;
}

static double long_median(const GArray *values)
{
    g_autoptr(GArray) long_rounds = round_values_of_length(values, false);
    return quartiles_of(long_rounds).median;
}

/* Sets the pool's verdict against pool->against. `values` and `under` are their compared_values. */
static void judge(const struct compared_case *each, struct compared_pool *pool,
                  const GArray *values, const GArray *under)
{
    const struct compared_pool *rival = pool->against;
    double margin = each->design.margin;
    bool two_runs = pool->set != rival->set;
    pool->verdict = verdict_centre_on(
        (each->paired ? verdict_paired : verdict_unpaired)(values, under, each->design),
        percentile_ratio(pool->result, rival->result, each->metric.name), margin);
    double short_rounds = two_runs ? result_pool_total(pool->result, METRIC_SHORT_TRIAL) +
                                         result_pool_total(rival->result, METRIC_SHORT_TRIAL)
                                   : 0;
    if (short_rounds > 0)
        pool->verdict =
            verdict_cover(pool->verdict, long_median(values) / long_median(under), margin);
    pool->before_drift = pool->verdict;
    if (two_runs)
        fairness_allow_for_drift(pool, each->metric, margin);
    if (!isnan(pool->verdict.ratio))
        fairness_check(pool, each->metric);
}

static void judge_all_pairs(struct compared_case *each, GArray *const *values)
{
    size_t count = each->pool_count;
    each->verdicts = g_new(struct verdict, count * count);
    for (size_t i = 0; i < count; i++) {
        each->verdicts[i * count + i] = verdict_same;
        for (size_t j = 0; j < i; j++) {
            struct compared_pool pair = each->pools[i];
            pair.against = &each->pools[j];
            judge(each, &pair, values[i], values[j]);
            g_free(pair.mismatch);
            each->verdicts[i * count + j] = pair.verdict;
            each->verdicts[j * count + i] = verdict_invert(pair.verdict);
        }
    }
}

/* Returns a clause that says what `metric` meant in the format of the pool's file, or NULL if its
 * meaning has not changed since. Changes in how a trace is read need no clause, because they change
 * the trace's checksum. */
static const char *former_meaning(const struct compared_pool *pool, const char *metric)
{
    double speed = pool->result->setup.speed;
    if (pool->set->run->format != 1)
        return NULL;
    if (g_str_equal(metric, METRIC_CPU_TIME_PER_TASK_NS))
        return "in format 1, cpu_time_per_task_ns includes the harness's own waiting";
    return speed > 0 && speed != 1 ? "in format 1, a trace's speed also divides its durations"
                                   : NULL;
}

static void describe_pool(struct compared_pool *pool, const char *metric, const GArray *values)
{
    const struct result_pool *result = pool->result;
    g_autoptr(GArray) counting = round_values_that_count(values);
    pool->value = compared_figure(result, metric);
    pool->humps = statistics_humps(counting);
    double percentile = metric_percentile(metric);
    g_autofree char *sample_key = metric_sample_key(metric);
    double samples = percentile > 0 && values->len ? result_pool_median(result, sample_key) : NAN;
    pool->few_samples = !isnan(samples) && !metric_percentile_is_backed(samples, percentile);
    pool->former_meaning = former_meaning(pool, metric);
    pool->verdict = pool->before_drift = verdict_none;
}

static enum standing standing_of(const struct compared_case *each, const struct compared_pool *pool)
{
    if (result_pool_failed(pool->result))
        return STANDING_FAILED;
    if (pool->value.count == 0)
        return STANDING_UNSUPPORTED;
    if (pool->result->setup.no_threads)
        return STANDING_SERIAL;
    if (fairness_depends_on_length(pool, each->metric.name))
        return STANDING_OVERLOADED;
    if (each->topic == TOPIC_JOIN && pool->on_stand_in)
        return STANDING_STAND_IN;
    /* Compare with each rival, not with a pool that runs every task. Then pools that all reject the
     * same share stay ranked. */
    for (size_t i = 0; each->verdicts && i < each->pool_count; i++)
        if (each->pools[i].value.count &&
            fairness_had_easier_job(pool, &each->pools[i], each->metric))
            return STANDING_EASIER;
    return STANDING_RANKED;
}

/* Fills in every field of the case and its pools that depends on the metric. */
static void compare_pools(struct compared_case *each)
{
    const size_t count = each->pool_count;
    g_autofree GArray **values = g_new0(GArray *, count);
    size_t baseline = count;
    each->rankings = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        values[i] = compared_values(each->pools[i].result, each->metric.name);
        describe_pool(&each->pools[i], each->metric.name, values[i]);
        baseline = each->pools[i].baseline ? i : baseline;
    }
    /* `tune` runs its candidates on the same traffic but at different times, so skip the all-pairs
     * comparison. */
    if (each->paired && !each->set->run->tuning)
        judge_all_pairs(each, values);
    for (size_t i = 0; i < count; i++) {
        struct compared_pool *pool = &each->pools[i];
        pool->standing = standing_of(each, pool);
        if (baseline < count && i != baseline) {
            pool->against = &each->pools[baseline];
            judge(each, pool, values[i], values[baseline]);
        }
    }
    for (size_t i = 0; i < count; i++)
        g_array_unref(values[i]);
}

static const char *metric_of_view(const struct compared_case *each, enum view view)
{
    static const char *const names[VIEWS] = {
        [VIEW_TIME] = METRIC_REAL_TIME,        [VIEW_MEDIAN] = METRIC_LATENCY_P50_NS,
        [VIEW_P99] = METRIC_LATENCY_P99_NS,    [VIEW_CPU] = METRIC_CPU_TIME_PER_TASK_NS,
        [VIEW_MEMORY] = METRIC_POOL_RSS_BYTES, [VIEW_RECOVERY] = METRIC_RECOVERY_NS,
    };
    /* If an operation is a whole computation, each pool splits it into a different number of tasks.
     * So compare CPU time per operation, not per task. */
    bool counts_tasks = g_strcmp0(each->source->traits.unit, "task") == 0;
    return view == VIEW_CPU && !counts_tasks ? METRIC_CPU_TIME : names[view];
}

/* Returns the case compared by `metric`, or NULL if no pool measured it. Call this before
 * compare_pools(each), because the view starts as a copy of `each`. */
static struct compared_case *view_of(struct compared_case *each, const char *metric)
{
    if (g_str_equal(metric, each->metric.name))
        return each;
    bool measured = false;
    for (size_t i = 0; i < each->pool_count && !measured; i++)
        measured = !isnan(result_pool_median(each->pools[i].result, metric));
    if (!measured)
        return NULL;
    struct compared_case *view = g_memdup2(each, sizeof *each);
    view->metric = metric_describe(metric);
    view->pools = g_memdup2(each->pools, each->pool_count * sizeof *each->pools);
    memset(view->views, 0, sizeof view->views);
    compare_pools(view);
    return view;
}

static enum topic refine_topic(const struct compared_case *each)
{
    const struct traits *traits = &each->source->traits;
    const struct setup *setup = &each->pools[0].result->setup;
    for (size_t i = each->pool_count; i-- > 0;)
        setup = each->pools[i].result->rounds ? &each->pools[i].result->setup : setup;
    double task_ns = fmax(setup->task_ns, setup->work_ns);
    if (traits->topic == TOPIC_THROUGHPUT && !setup->own_tasks &&
        !(task_ns >= SMALLEST_REAL_TASK_NS))
        return TOPIC_OVERHEAD;
    if (traits->topic == TOPIC_FORK_JOIN && setup->only_joins)
        return TOPIC_JOIN;
    if (traits->topic == TOPIC_FORK_JOIN && setup->is_loop && !setup->own_tasks && task_ns == 0)
        return TOPIC_NONE; /* An empty loop is neither real work nor a test of joins. */
    /* A burst workload follows a schedule but does not time single tasks. It measures the cost of
     * waking a pool, so it belongs with thread creation. */
    return traits->paced && !traits->times_tasks ? TOPIC_CREATION : traits->topic;
}

/* Compares the case and its views. The caller must have set each pool's result, owner, set, label
 * and baseline. */
static void compare_case(struct compared_case *each)
{
    each->topic = refine_topic(each);
    for (size_t i = 0; i < each->pool_count; i++) {
        each->pools[i].each = each;
        fairness_describe(&each->pools[i]);
    }
    for (enum view view = 0; view < VIEWS && !each->set->imported; view++)
        each->views[view] = view_of(each, metric_of_view(each, view));
    compare_pools(each);
}

void compared_case_init(struct compared_case *each, const struct result_set *set,
                        const struct result_case *source, const char *baseline, const char *metric,
                        double margin)
{
    size_t count = source->results->len;
    *each = (struct compared_case){
        .name = source->name,
        .source = source,
        .set = set,
        .baseline = baseline ? baseline : source->baseline,
        .metric = metric_describe(metric ? metric : source->traits.headline),
        .paired = !set->imported,
        /* Divide the risk of a false verdict among all of a pool's rivals, including those that
         * failed or have not run yet. The chance of wrongly placing the best pool behind then stays
         * within VERDICT_RISK. */
        .design = {MAX(source->pools, (int)count) - 1, source->rounds, source->max_rounds, margin},
        .pool_count = count,
        .pools = g_new(struct compared_pool, count),
    };
    for (size_t i = 0; i < count; i++) {
        const struct result_pool *result = result_pool_at(source, i);
        each->pools[i] =
            (struct compared_pool){result, source, set, .label = result->label,
                                   .baseline = g_strcmp0(result->label, each->baseline) == 0};
        /* A pool that is unsupported or skipped will never be a rival. */
        each->design.candidates -= result->failure.status && !result_pool_failed(result);
    }
    compare_case(each);
}

void compared_case_init_runs(struct compared_case *each, struct compared_pool old,
                             struct compared_pool now, const char *metric, double margin)
{
    const struct result_case *source = (now.result->rounds ? now : old).owner;
    *each = (struct compared_case){
        .name = now.result->name,
        .source = source,
        .set = now.set,
        .baseline = "old",
        .metric = metric_describe(metric ? metric : source->traits.headline),
        .design = {.candidates = 1, .margin = margin},
        .pool_count = 2,
        .pools = g_new(struct compared_pool, 2),
    };
    old.label = "old";
    old.baseline = true;
    now.label = "new";
    each->pools[0] = old;
    each->pools[1] = now;
    compare_case(each);
}

static void clear_comparison(struct compared_case *each)
{
    for (size_t i = 0; i < each->pool_count; i++)
        g_free(each->pools[i].mismatch);
    g_free(each->pools);
    g_free(each->verdicts);
    g_ptr_array_unref(each->rankings);
}

void compared_case_clear(struct compared_case *each)
{
    for (enum view view = 0; view < VIEWS; view++) {
        if (each->views[view] && each->views[view] != each) {
            clear_comparison(each->views[view]);
            g_free(each->views[view]);
        }
    }
    clear_comparison(each);
}

const struct compared_pool *compared_case_find(const struct compared_case *each, const char *label)
{
    for (size_t i = 0; each && i < each->pool_count; i++)
        if (g_strcmp0(each->pools[i].label, label) == 0)
            return &each->pools[i];
    return NULL;
}

GPtrArray *compared_labels(const GPtrArray *cases)
{
    GPtrArray *labels = g_ptr_array_new();
    for (guint i = 0; i < cases->len; i++)
        for (size_t j = 0; j < compared_case_at(cases, i)->pool_count; j++)
            text_list_add_once(labels, compared_case_at(cases, i)->pools[j].label);
    return labels;
}

struct verdict compared_case_verdict(const struct compared_case *each,
                                     const struct compared_pool *pool,
                                     const struct compared_pool *rival)
{
    if (!pool || !rival)
        return verdict_none;
    if (each->verdicts)
        return each->verdicts[(size_t)(pool - each->pools) * each->pool_count +
                              (size_t)(rival - each->pools)];
    return pool->against == rival   ? pool->verdict
           : rival->against == pool ? verdict_invert(rival->verdict)
                                    : verdict_none;
}
