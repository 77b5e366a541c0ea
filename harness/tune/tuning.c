#include "harness/tune/tuning.h"

#include "results/base/error.h"

#include <math.h>

enum { DEFAULT_ROUNDS = 30 };
/* A simulation gives up once a period misses the target by this factor. */
static const double PLAIN_MISS = 10;
/* A sign test would take too long on a trace longer than this, so screening alone decides. */
static const double SHORT_TRACE_NS = 10e9;
/* Once the work needs this share of the CPUs, tasks start to compete for them. */
static const double STRAINING_SHARE = 0.5;

static double cpus_here(const struct tuning *tuning, const struct plan_case *plan_case)
{
    const GArray *pinned = plan_case->placement->workers;
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_int_hash, g_int_equal);
    for (guint i = 0; i < pinned->len; i++)
        g_hash_table_add(distinct, &g_array_index(pinned, int, i));
    return plan_case->pinned_by && pinned->len
               ? fmin(g_hash_table_size(distinct), tuning->machine_cpus)
               : tuning->machine_cpus;
}

double tuning_cpus(const struct tuning *tuning, const struct plan_case *plan_case)
{
    return tuning->stated_cpus > 0 ? tuning->stated_cpus : cpus_here(tuning, plan_case);
}

struct scenario tuning_scenario(const struct tuning *tuning, const struct candidate *pool)
{
    return scenario_of(pool->case_pool, &tuning->target, tuning_cpus(tuning, pool->plan_case));
}

bool tuning_strains_machine(const struct tuning *tuning)
{
    return tuning->busy_cpus >=
           STRAINING_SHARE * cpus_here(tuning, candidate_at(tuning, 0)->plan_case);
}

bool tuning_replaces_work(const struct tuning *tuning)
{
    double stated = tuning->stated_cpus,
           here = cpus_here(tuning, candidate_at(tuning, 0)->plan_case);
    return stated > 0 && stated != here && tuning->busy_cpus >= STRAINING_SHARE * MIN(stated, here);
}

static void predict(void *data, struct candidate *pool)
{
    struct tuning *tuning = data;
    struct scenario scenario = tuning_scenario(tuning, pool);
    pool->forecast = scenario_forecast(&scenario, PLAIN_MISS);
    if (pool->forecast.met && tuning->headroom_percent)
        pool->raised = scenario_forecast_raised(scenario, tuning->headroom_percent, PLAIN_MISS);
    pool->predicted = candidate_verdict(pool)->worst;
    pool->status = candidate_verdict(pool)->met ? SEARCH_PREDICTED : SEARCH_RULED_OUT;
    traffic_clear(&scenario.traffic);
}

static double busy_cpus(const struct tuning *tuning, const struct candidate *pool)
{
    const struct workload_params *params = &pool->case_pool->setting.params;
    if (!pool->plan_case->traits.replays || workload_work_ns(params) == 0)
        return params->profile.rate * fmax(params->profile.surge.factor, 1) *
               workload_work_ns(params) / 1e9;
    struct scenario scenario = tuning_scenario(tuning, pool);
    return traffic_peak(&scenario.traffic).work;
}

bool tuning_prepare(struct tuning *tuning, const struct plan *plan, const struct section *section,
                    GError **error)
{
    if (!candidates_gather(&tuning->pools, plan, section, &tuning->target, error))
        return false;
    GPtrArray *all = tuning->pools.all;
    struct search *search = &tuning->search;
    *search = (struct search){
        .target = &tuning->target,
        .rounds = MAX(section->rounds ? section->rounds : DEFAULT_ROUNDS, EVIDENCE_LEAST_FRESH),
        .pools = all,
        .data = tuning,
    };
    search_sort(search);
    for (guint i = 0; i < all->len; i++) {
        if (!length_fit(candidate_at(tuning, i), &tuning->target, error))
            return false;
        if (!tuning->not_simulated)
            tuning->not_simulated =
                scenario_problem(candidate_at(tuning, i)->case_pool, search->target);
    }
    for (guint i = 0; i < all->len && tuning->not_simulated; i++)
        length_fit_settling(candidate_at(tuning, i), &tuning->target,
                            cpus_here(tuning, candidate_at(tuning, i)->plan_case));
    if (tuning->not_simulated && tuning->stated_cpus > 0)
        return input_error(error,
                           "--cpus is for the simulation, which cannot judge this search: %s. "
                           "Drop --cpus, and tune on a machine like production's",
                           tuning->not_simulated);
    if (tuning->not_simulated && tuning->headroom_percent)
        return input_error(
            error,
            "--headroom is for the simulation, which cannot judge this search: %s. "
            "Drop --headroom, and raise the workload's rate, speed or clients instead",
            tuning->not_simulated);
    if (section->rounds && section->rounds < EVIDENCE_LEAST_FRESH)
        fprintf(stderr, "poolbench: note: --rounds is raised to %d, since fewer cannot confirm\n",
                EVIDENCE_LEAST_FRESH);
    const struct candidate *first = candidate_at(tuning, 0);
    tuning->busy_cpus = busy_cpus(tuning, first);
    search->predict = tuning->not_simulated ? NULL : predict;
    search->screening_confirms = search->predict && first->plan_case->traits.replays &&
                                 first->case_pool->length.paced_ns > SHORT_TRACE_NS &&
                                 !section->rounds;
    if (search->predict)
        search_run(search);
    return true;
}
