#include "results/analysis/speedup.h"

#include "results/analysis/task_size.h"

#include <math.h>

struct comparison *speedup_compare(const struct result_set *set)
{
    const char *serial = comparison_label_of(set, "inline");
    return serial ? comparison_new(set, serial, METRIC_REAL_TIME) : NULL;
}

struct verdict speedup_of(const struct compared_pool *pool)
{
    if (!pool || pool->withheld)
        return verdict_none;
    struct verdict time = pool->verdict, speed = time;
    speed.ratio = 1 / time.ratio;
    speed.low = 1 / time.high;
    speed.high = 1 / time.low;
    if (time.kind == VERDICT_LOWER || time.kind == VERDICT_HIGHER)
        speed.kind = time.kind == VERDICT_LOWER ? VERDICT_HIGHER : VERDICT_LOWER;
    return speed;
}

double speedup_smallest_grain(const GPtrArray *sweep, const char *label)
{
    for (guint i = 0; i < sweep->len; i++)
        if (speedup_of(comparison_find(sweep->pdata[i], label)).kind == VERDICT_HIGHER)
            return task_size_on(sweep->pdata[i], "grain");
    return NAN;
}

/* The pool of the same case that runs every task in its caller, or NULL. */
static const struct result_pool *serial_beside(const struct result_set *set,
                                               const struct result_pool *result)
{
    for (guint i = 0; i < set->cases->len; i++) {
        GPtrArray *pools = ((const struct result_case *)set->cases->pdata[i])->results;
        for (guint j = 0; j < pools->len && g_ptr_array_find(pools, result, NULL); j++) {
            const struct result_pool *pool = pools->pdata[j];
            if (pool->rounds && g_str_equal(pool->settings.design, "inline"))
                return pool;
        }
    }
    return NULL;
}

struct quartiles speedup_quartiles(const struct result_set *set, const struct result_pool *result)
{
    g_autoptr(GArray) serial = comparison_values(serial_beside(set, result), METRIC_REAL_TIME);
    g_autoptr(GArray) own = comparison_values(result, METRIC_REAL_TIME);
    g_autoptr(GArray) ratios = statistics_paired_ratios(serial, own);
    g_autoptr(GArray) counting = round_values_that_count(ratios);
    return quartiles_of(counting);
}

struct quartiles speedup_time_per_join(const struct result_pool *result)
{
    g_autoptr(GArray) times = result_pool_values(result, METRIC_REAL_TIME);
    g_autoptr(GArray) joins = comparison_values(result, METRIC_JOINS);
    g_autoptr(GArray) each = statistics_paired_ratios(times, joins);
    return quartiles_of(joins).low_quartile > 0 ? quartiles_of(each) : (struct quartiles){0};
}

bool speedup_used_stand_in(const struct result_pool *result)
{
    return result_pool_total(result, METRIC_STAND_IN) > 0;
}
