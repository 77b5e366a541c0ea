#include "results/analysis/speedup.h"

#include "results/analysis/sweeps.h"

#include <math.h>

const struct compared_pool *speedup_serial_pool(const struct compared_case *each)
{
    for (size_t i = 0; each && i < each->pool_count; i++)
        if (each->pools[i].standing == STANDING_SERIAL)
            return &each->pools[i];
    return NULL;
}

struct verdict speedup_of(const struct compared_case *each, const char *label)
{
    const struct compared_case *by_time = each->views[VIEW_TIME];
    return compared_case_verdict(by_time, speedup_serial_pool(by_time),
                                 compared_case_find(by_time, label));
}

struct quartiles speedup_quartiles(const struct compared_pool *pool)
{
    const struct compared_pool *serial = speedup_serial_pool(pool->each->views[VIEW_TIME]);
    double ratio = speedup_of(pool->each, pool->label).ratio;
    if (!serial || isnan(ratio))
        return (struct quartiles){0};
    g_autoptr(GArray) theirs = compared_values(serial->result, METRIC_REAL_TIME);
    g_autoptr(GArray) own = compared_values(pool->result, METRIC_REAL_TIME);
    g_autoptr(GArray) ratios = statistics_paired_ratios(theirs, own);
    g_autoptr(GArray) counting = round_values_that_count(ratios);
    struct quartiles quartiles = quartiles_of(counting);
    quartiles.median = ratio;
    return quartiles;
}

double speedup_smallest_grain(const GPtrArray *sweep, const char *label)
{
    for (guint i = 0; i < sweep->len; i++)
        if (speedup_of(compared_case_at(sweep, i), label).kind == VERDICT_HIGHER)
            return sweeps_value(compared_case_at(sweep, i), "grain");
    return NAN;
}
