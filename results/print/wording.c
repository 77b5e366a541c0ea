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

/* Rounded up, since it is a bound. */
static char *bound_size(double ratio)
{
    double percent = 100 * fabs(ratio - 1) - 1e-9;
    if (ratio >= 2 || ratio <= 0.5)
        return g_strdup_printf("%.4gx", ceil(10 * fmax(ratio, 1 / ratio)) / 10);
    return g_strdup_printf("%g%%", percent < 1 ? fabs(ceil(10 * percent)) / 10 : ceil(percent));
}

char *wording_bound(struct verdict verdict, struct metric metric)
{
    if (verdict.kind == VERDICT_EQUIVALENT) {
        g_autofree char *size = bound_size(1 + fmax(verdict.high - 1, 1 - verdict.low));
        return g_strconcat("tie, within ", size, NULL);
    }
    double worst = metric.goal == METRIC_HIGHER ? verdict.low : verdict.high;
    if (verdict.kind != VERDICT_INCONCLUSIVE || !isfinite(log(worst)))
        return g_strdup(verdict_word(verdict.kind, metric.goal));
    g_autofree char *size = bound_size(worst);
    const char *way = metric.goal == METRIC_HIGHER ? "lower"
                      : metric.unit == METRIC_NS   ? "slower"
                                                   : "higher";
    return g_strdup_printf("at most %s %s", size, way);
}

char *wording_verdict(const struct compared_case *each, const struct compared_pool *pool)
{
    if (isnan(pool->verdict.ratio))
        return g_strdup("");
    return pool->withheld ? g_strdup("inconclusive") : wording_bound(pool->verdict, each->metric);
}

char *wording_to_settle(const struct compared_pool *pool)
{
    double rounds = pool->verdict.more_rounds;
    return isnan(rounds) ? g_strdup("")
                         : g_strdup_printf("+%.0f round%s", rounds, rounds == 1 ? "" : "s");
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
