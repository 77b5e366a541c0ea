#include "results/explain/horizon.h"

#include "results/base/units.h"

#include <math.h>

/* A trial with random arrivals ends a little before or after its planned time, so reaching this
 * share of the time counts as reaching all of it. */
#define NEARLY 0.9

static double reached_by(const struct compared_pool *pool)
{
    g_autoptr(GArray) lengths = compared_values(pool->result, METRIC_TIMED_NS);
    g_autoptr(GArray) long_rounds = round_values_of_length(lengths, false);
    double planned_ns = pool->owner->horizon_ns,
           timed_ns = quartiles_median(quartiles_of(long_rounds));
    if (planned_ns == 0)
        return NAN;
    return timed_ns >= NEARLY * planned_ns ? planned_ns : timed_ns;
}

double horizon_reached_ns(const struct analysis *analysis)
{
    double least_ns = NAN;
    for (size_t i = 0; i < analysis->case_count; i++)
        for (size_t j = 0; j < analysis->cases[i].pool_count; j++)
            least_ns = fmin(least_ns, reached_by(&analysis->cases[i].pools[j]));
    return least_ns;
}

static bool has_slices(const struct analysis *analysis)
{
    for (size_t i = 0; i < analysis->case_count; i++)
        for (size_t j = 0; j < analysis->cases[i].pool_count; j++)
            if (result_pool_was_sliced(analysis->cases[i].pools[j].result))
                return true;
    return false;
}

char *horizon_sentence(const struct analysis *analysis)
{
    if (has_slices(analysis))
        return g_strdup("An older release timed some of these trials in slices of 1 ms, which miss "
                        "any cost that comes later or only now and then. Measure them again.");
    double reached_ns = horizon_reached_ns(analysis);
    if (isnan(reached_ns))
        return NULL;
    g_autofree char *reached = units_duration(reached_ns);
    return g_strdup_printf("Each figure covers %s of a pool's life (the horizon).", reached);
}
