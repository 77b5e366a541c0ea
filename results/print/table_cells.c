#include "results/print/table_cells.h"

#include "results/base/units.h"

#include <math.h>

char *cell_median(const struct compared_case *each, const struct compared_pool *pool)
{
    if (compared_never_recovers(each, pool))
        return g_strdup("never");
    double least = compared_floor(pool->result, each->metric.name);
    if (pool->value.count && pool->value.median < least) {
        g_autofree char *bound = metric_format(each->metric.unit, least);
        return g_strconcat("< ", bound, NULL);
    }
    return pool->value.count ? metric_format(each->metric.unit, pool->value.median) : g_strdup("");
}

char *cell_ratio(struct verdict verdict)
{
    g_autofree char *ratio = units_ratio(verdict.ratio);
    return isnan(verdict.ratio) ? g_strdup("") : g_strconcat(ratio, "x", NULL);
}

char *cell_interval(struct verdict verdict)
{
    g_autofree char *low = units_ratio(verdict.low);
    g_autofree char *high = units_ratio(verdict.high);
    return isnan(verdict.low) ? g_strdup("") : g_strconcat(low, " - ", high, NULL);
}

/* Formats a ratio's distance from 1. It rounds up, because the text states an upper bound. */
static char *bound_size(double ratio)
{
    double percent = 100 * fabs(ratio - 1) - 1e-9;
    if (ratio >= 2 || ratio <= 0.5)
        return g_strdup_printf("%.4gx", ceil(10 * fmax(ratio, 1 / ratio)) / 10);
    return g_strdup_printf("%g%%", percent < 1 ? fabs(ceil(10 * percent)) / 10 : ceil(percent));
}

static char *describe(struct verdict verdict, struct metric metric, double margin)
{
    if (verdict.kind == VERDICT_EQUIVALENT) {
        g_autofree char *size = bound_size(fmax(verdict.high, 1 / verdict.low));
        return g_strconcat("tie, within ", size, NULL);
    }
    if (verdict_may_be_slight(verdict, margin))
        return g_strdup_printf("%s, perhaps by under %g%%", verdict_word(verdict.kind, metric.goal),
                               100 * margin);
    double worst = metric.goal == METRIC_HIGHER ? verdict.low : verdict.high;
    if (verdict.kind != VERDICT_INCONCLUSIVE || verdict.withheld || !isfinite(log(worst)))
        return g_strdup(verdict_word(verdict.kind, metric.goal));
    g_autofree char *size = bound_size(worst);
    const char *way = metric.goal == METRIC_HIGHER ? "lower"
                      : metric.unit == METRIC_NS   ? "slower"
                                                   : "higher";
    return g_strdup_printf("at most %s %s", size, way);
}

char *cell_verdict(const struct compared_case *each, struct verdict verdict)
{
    if (isnan(verdict.ratio))
        return g_strdup("");
    g_autofree char *words = describe(verdict, each->metric, each->design.margin);
    double rounds = verdict.more_rounds;
    return isnan(rounds)
               ? g_steal_pointer(&words)
               : g_strdup_printf("%s (+%.0f round%s)", words, rounds, rounds == 1 ? "" : "s");
}

const char *cell_outcome(const struct compared_case *each, const struct compared_pool *pool)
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

const char *cell_class(const struct compared_case *each, const struct compared_pool *pool)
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
