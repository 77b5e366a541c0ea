/* Chooses the pool sizes to search when the user lists none. The sizes surround the fewest threads
 * that meet the target in simulation. Without a simulation, they start near the fewest threads that
 * could keep up with the load. */
#include "harness/tune/tuning.h"

/* The pools of a case need from `least` to `most` threads. */
struct estimate {
    int least, most;
    bool hopeless; /* No size of any of the pools meets the target in simulation. */
    bool simulated;
};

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

/* Whether the user's sweeps can be combined with a search of sizes, as a sweep of max-wait can. */
static bool sweeps_leave_size_open(const struct section *section)
{
    const GArray *keys =
        ((const struct resolved_workload *)section->workloads->pdata[0])->spec->assignments;
    bool traffic_follows_size =
        assignments_get(keys, "load") || assignments_get(keys, "workers-per-producer");
    for (guint i = 0; i < section->sweeps->len; i++) {
        const struct resolved_sweep *resolved = section->sweeps->pdata[i];
        if (traffic_follows_size || !sweep_is_of_pools(resolved, section->pools) ||
            sweep_key_is_size(resolved->sweep->key))
            return false;
    }
    return true;
}

static struct estimate estimate_case(const struct tuning *tuning, const struct plan_case *plan_case)
{
    struct estimate estimate = {.least = POOL_MAX_THREADS, .most = 1, .hopeless = true};
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        if (case_pool->unsupported && plan_case->swept->len > 0)
            continue;
        const struct workload_params *params = &case_pool->setting.params;
        const struct workload_length *length = &case_pool->length;
        double per_ns = length->paced_ns > 0 ? (double)length->scheduled / length->paced_ns : 0;
        int size = (int)CLAMP(per_ns * workload_task_ns(params), 1, POOL_MAX_THREADS);
        if (scenario_problem(case_pool, &tuning->target)) {
            estimate.hopeless = false;
        } else {
            struct scenario scenario =
                scenario_of(case_pool, &tuning->target, tuning_cpus(tuning, plan_case));
            scenario.traffic.growth = 1 + tuning->headroom_percent / 100.0;
            estimate.hopeless &= !scenario_fewest_threads(scenario, &size);
            estimate.simulated = true;
            traffic_clear(&scenario.traffic);
        }
        estimate.least = MIN(estimate.least, size);
        estimate.most = MAX(estimate.most, size);
    }
    return estimate;
}

struct sweep *tuning_choose_sizes(const struct tuning *tuning, const struct plan *plan,
                                  const struct section *section)
{
    enum { BELOW = 2, ABOVE = 8, STEPS_BEYOND = 8, LEAST_TOP = 64 };
    if (!sweeps_leave_size_open(section) || !wants_sizes(plan_case_at(plan, 0)))
        return NULL;
    struct estimate best = estimate_case(tuning, plan_case_at(plan, 0));
    for (guint i = 1; i < plan->cases->len; i++) {
        struct estimate other = estimate_case(tuning, plan_case_at(plan, i));
        if (other.hopeless == best.hopeless ? other.least < best.least : best.hopeless)
            best = other;
    }
    /* Without a simulation, every size of every swept value would need trials. */
    if (section->sweeps->len > 0 && !best.simulated)
        return NULL;
    struct sweep *sweep = sweep_new("workers");
    int dense = MIN(best.most + ABOVE, POOL_MAX_THREADS);
    if (best.hopeless) {
        sweep_add_sizes(sweep, best.most, best.most, 1);
    } else {
        sweep_add_sizes(sweep, MAX(best.least - BELOW, 1), dense, LEAST_TOP);
        sweep_add_sizes(sweep, dense, CLAMP(3 * best.most, MAX(dense, LEAST_TOP), POOL_MAX_THREADS),
                        STEPS_BEYOND);
    }
    return sweep;
}
