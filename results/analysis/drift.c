#include "results/analysis/drift.h"

#include <math.h>

/* The control jobs do not detect every kind of drift, so always allow at least this factor. */
#define LEAST_DRIFT 1.03

static double factor(double a, double b)
{
    return a > 0 && b > 0 ? fmax(a / b, b / a) : NAN;
}

static double change_of(const struct compared_pool *old, const struct compared_pool *now,
                        const char *metric)
{
    return factor(result_pool_median(old->result, metric), result_pool_median(now->result, metric));
}

double drift_between(const struct compared_pool *old, const struct compared_pool *now,
                     struct metric metric)
{
    static const char *const controls[] = {METRIC_CONTROL_COMPUTE_NS, METRIC_CONTROL_LOCK_NS,
                                           METRIC_CONTROL_THREAD_NS};
    if (metric.unit != METRIC_NS && !g_str_has_suffix(metric.name, "_per_second"))
        return 1;
    /* If only one run timed its trials in slices, the control jobs cannot measure the effect, so
     * the drift is unknown. */
    if (result_pool_was_sliced(old->result) != result_pool_was_sliced(now->result))
        return NAN;
    double drift = LEAST_DRIFT;
    for (size_t i = 0; i < G_N_ELEMENTS(controls); i++) {
        double change = change_of(old, now, controls[i]);
        if (isnan(change))
            return NAN;
        drift = fmax(drift, change);
    }
    /* The calibration sets the size of every task, so a change in it counts as drift. */
    drift = fmax(drift, factor(facts_number(&old->set->run->calibration, "work_steps_per_us"),
                               facts_number(&now->set->run->calibration, "work_steps_per_us")));
    /* Core-to-core latency changes severalfold when a virtual CPU migrates, but it is only a part
     * of any figure, so its effect is capped. */
    double latency = change_of(old, now, METRIC_CORE_LATENCY_NS);
    return isnan(latency) ? drift : fmax(drift, fmin(latency, DRIFT_WITHOUT_CONTROLS));
}
