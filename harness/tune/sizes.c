#include "harness/tune/sizes.h"

static bool wants_sizes(const struct plan_case *plan_case)
{
    bool any_sized = false;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        for (guint j = 0; j < case_pool->spec->assignments->len; j++)
            if (sweep_key_is_size(assignment_at(case_pool->spec->assignments, j)->key))
                return false;
        any_sized |= source_has_key(case_pool->source, "workers");
    }
    return any_sized;
}

struct sweep *sizes_to_search(const struct tuning *tuning, const struct plan *plan,
                              const struct section *section)
{
    enum { BELOW = 2, ABOVE = 8, STEPS_BEYOND = 8, LEAST_TOP = 64 };
    const struct plan_case *plan_case = plan_case_at(plan, 0);
    if (section->sweeps->len > 0 || !wants_sizes(plan_case))
        return NULL;
    int least = POOL_MAX_THREADS, most = 1;
    guint hopeless = 0;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        const struct workload_params *params = &case_pool->setting.params;
        const struct workload_length *length = &case_pool->length;
        double per_ns = length->paced_ns > 0 ? (double)length->scheduled / length->paced_ns : 0;
        int size = (int)CLAMP(per_ns * workload_task_ns(params), 1, POOL_MAX_THREADS);
        if (!scenario_problem(case_pool, &tuning->target)) {
            struct scenario scenario =
                scenario_of(case_pool, &tuning->target, tuning_cpus(tuning, plan_case));
            hopeless += !scenario_fewest_threads(scenario, &size);
            traffic_clear(&scenario.traffic);
        }
        least = MIN(least, size);
        most = MAX(most, size);
    }
    struct sweep *sweep = sweep_new("workers");
    int dense = MIN(most + ABOVE, POOL_MAX_THREADS);
    if (hopeless == plan_case->pools->len) {
        sweep_add_sizes(sweep, most, most, 1);
    } else {
        sweep_add_sizes(sweep, MAX(least - BELOW, 1), dense, LEAST_TOP);
        sweep_add_sizes(sweep, dense, CLAMP(3 * most, MAX(dense, LEAST_TOP), POOL_MAX_THREADS),
                        STEPS_BEYOND);
    }
    return sweep;
}
