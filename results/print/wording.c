#include "results/print/wording.h"

#include "results/base/units.h"

#include <math.h>

char *wording_median(const struct compared_case *each, const struct compared_pool *pool)
{
    return pool->value.count ? metric_format(each->metric.unit, pool->value.median) : g_strdup("");
}

char *wording_ratio(const struct compared_pool *pool)
{
    g_autofree char *ratio = units_ratio(pool->verdict.ratio);
    return isnan(pool->verdict.ratio) ? g_strdup("") : g_strconcat(ratio, "x", NULL);
}

char *wording_interval(const struct compared_pool *pool)
{
    g_autofree char *low = units_ratio(pool->verdict.low);
    g_autofree char *high = units_ratio(pool->verdict.high);
    return isnan(pool->verdict.low) ? g_strdup("") : g_strconcat(low, " - ", high, NULL);
}

const char *wording_outcome(const struct compared_case *each, const struct compared_pool *pool)
{
    if (result_pool_failed(pool->result))
        return pool->result->failure.expected ? "failed as expected" : "FAILED";
    if (pool->result->failure.status)
        return status_name(pool->result->failure.status);
    if (pool->baseline)
        return "baseline";
    if (isnan(pool->verdict.ratio))
        return "no ratio";
    return verdict_word(pool->verdict.kind, each->metric.goal);
}

const char *wording_short_outcome(const struct compared_case *each,
                                  const struct compared_pool *pool)
{
    bool open = !isnan(pool->verdict.ratio) && pool->verdict.kind == VERDICT_INCONCLUSIVE;
    return open ? "?" : wording_outcome(each, pool);
}

char *wording_metric(struct metric metric)
{
    if (metric.goal == METRIC_NEITHER)
        return g_strdup(metric.name);
    return g_strdup_printf("%s, %s is better", metric.name,
                           metric.goal == METRIC_LOWER ? "lower" : "higher");
}

const char *wording_class(const struct compared_case *each, const struct compared_pool *pool)
{
    if (result_pool_failed(pool->result))
        return "failed";
    if (isnan(pool->verdict.ratio))
        return "plain";
    int sign = verdict_sign(pool->verdict.kind, each->metric.goal);
    if (sign)
        return sign > 0 ? "better" : "worse";
    return pool->verdict.kind == VERDICT_EQUIVALENT ? "tie" : "open";
}
