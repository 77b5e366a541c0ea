#include "results/analysis/scaling.h"

#include "results/analysis/sweeps.h"
#include "results/base/text.h"
#include "results/model/machine.h"

#include <math.h>

bool scaling_is_measurable(const struct compared_pool *pool)
{
    const struct setup *setup = &pool->result->setup;
    double asleep = 1 - result_pool_median(pool->result, METRIC_CPU_TIME) /
                            result_pool_median(pool->result, METRIC_REAL_TIME);
    return !(machine_cpus(pool->set->run) <= 2) || setup->task_ns > 2 * setup->work_ns ||
           (setup->own_tasks && asleep > 0.5);
}

/* Use an unpaired test, because each case runs its own number of rounds. */
struct verdict scaling_verdict(const struct compared_pool *pool, const struct compared_pool *other,
                               int candidates)
{
    struct verdict_design design = {.candidates = candidates, .margin = pool->each->design.margin};
    g_autoptr(GArray) ours = compared_values(pool->result, METRIC_REAL_TIME);
    g_autoptr(GArray) theirs = compared_values(other->result, METRIC_REAL_TIME);
    return verdict_centre_on(verdict_unpaired(ours, theirs, design),
                             pool->value.median / other->value.median, design.margin);
}

/* Returns the pool compared by time, or NULL if it has no time on this case or had an easier
 * job. */
static const struct compared_pool *timed_pool(const struct compared_case *each, const char *label)
{
    const struct compared_pool *pool = compared_case_find(each->views[VIEW_TIME], label);
    return pool && pool->value.count && pool->value.median > 0 && pool->standing != STANDING_EASIER
               ? pool
               : NULL;
}

static enum trend trend_of(const struct scaling *scaling, double margin)
{
    if (scaling->best == scaling->last)
        return TREND_NOT_MEASURED;
    struct verdict slowing = scaling_verdict(scaling->last, scaling->best, (int)scaling->cases - 1);
    if (slowing.ratio <= 1 + margin)
        return slowing.low >= 1 / (1 + margin) ? TREND_LEVEL : TREND_SEEMS_LEVEL;
    return verdict_differs(slowing) ? TREND_FALLS : TREND_UNDECIDED;
}

static void add_pool(GArray *all, const GPtrArray *sweep, const char *key, const char *label)
{
    struct scaling scaling = {.key = key, .sweep = compared_case_at(sweep, 0)};
    double margin = scaling.sweep->design.margin, least_ns = INFINITY;
    for (guint i = 0; i < sweep->len; i++) {
        const struct compared_pool *pool = timed_pool(compared_case_at(sweep, i), label);
        if (!pool)
            continue;
        scaling.first = scaling.cases++ ? scaling.first : pool;
        scaling.last = pool;
        least_ns = fmin(least_ns, pool->value.median);
    }
    for (guint i = 0; i < sweep->len && !scaling.best; i++) {
        const struct compared_pool *pool = timed_pool(compared_case_at(sweep, i), label);
        scaling.best = pool && pool->value.median <= (1 + margin) * least_ns ? pool : NULL;
    }
    if (!scaling.first || !scaling.best ||
        !(sweeps_value(scaling.first->each, key) < sweeps_value(scaling.last->each, key)))
        return;
    /* `best` was picked from all the thread counts, so divide the risk of a false verdict among
     * them. */
    scaling.speedup = scaling.best == scaling.first
                          ? verdict_same
                          : scaling_verdict(scaling.first, scaling.best, (int)scaling.cases - 1);
    scaling.trend = trend_of(&scaling, margin);
    g_array_append_val(all, scaling);
}

/* Whether the case's time measures throughput as `key` varies. In a paced case the time is a
 * latency. In a case of creation, rejection or memory, more workers only add work. */
static bool has_throughput(const struct compared_case *each, const char *key)
{
    const struct traits *traits = &each->source->traits;
    return !traits->paced && !traits->times_tasks &&
           (g_str_equal(key, "producers") ||
            (traits->topic != TOPIC_CREATION && traits->topic != TOPIC_REJECTION &&
             traits->topic != TOPIC_MEMORY));
}

GArray *scaling_find(const GPtrArray *cases)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct scaling));
    for (const char *const *key = (const char *[]){"workers", "producers", NULL}; *key; key++) {
        g_autoptr(GPtrArray) sweeps = sweeps_group(cases, *key, NULL);
        for (guint i = 0; i < sweeps->len; i++) {
            const GPtrArray *sweep = sweeps_at(sweeps, i);
            if (!has_throughput(compared_case_at(sweep, 0), *key))
                continue;
            g_autoptr(GPtrArray) labels = compared_labels(sweep);
            for (guint j = 0; j < labels->len; j++)
                add_pool(all, sweep, *key, text_list_at(labels, j));
        }
    }

    return all;
}
