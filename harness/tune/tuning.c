#include "harness/tune/tuning.h"

#include "harness/tune/length.h"
#include "harness/tune/paste.h"
#include "results/base/error.h"
#include "results/model/metrics.h"

#include <math.h>

enum { DEFAULT_ROUNDS = 30 };
/* A simulation gives up once a period misses the target by this factor. */
static const double PLAIN_MISS = 10;
/* A trace longer than this takes too long to replay for a sign test, so screening decides. */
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

static void predict(void *data, struct search_state *state)
{
    struct tuning *tuning = data;
    struct candidate *pool = (struct candidate *)state;
    struct scenario scenario = tuning_scenario(tuning, pool);
    pool->forecast = scenario_forecast(&scenario, PLAIN_MISS);
    if (pool->forecast.met && tuning->headroom_percent)
        pool->raised = scenario_forecast_raised(scenario, tuning->headroom_percent, PLAIN_MISS);
    state->predicted = candidate_verdict(pool)->worst;
    state->status = candidate_verdict(pool)->met ? SEARCH_PREDICTED : SEARCH_RULED_OUT;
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
        .states = all,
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
    return true;
}

/* Looks for a clause that no pool could meet, by simulating a thread and a CPU for every task. */
static void find_unreachable_clause(struct tuning *tuning)
{
    const struct candidate *last = candidate_at(tuning, tuning->pools.all->len - 1);
    struct scenario scenario = tuning_scenario(tuning, last);
    scenario.pool.cpus = scenario.threads = POOL_MAX_THREADS;
    scenario.pool.config = pool_config_default(POOL_MAX_THREADS);
    scenario.pool.config.core = 0;
    scenario.pool.config.queue = POOL_QUEUE_HANDOFF;
    struct forecast forecast = scenario_forecast(&scenario, INFINITY);
    for (int i = 0; i < tuning->target.count && !tuning->unreachable; i++) {
        const struct clause *clause = &tuning->target.clauses[i];
        tuning->own_figure = forecast.worst.values[i];
        bool limits_time = metric_times_tasks(clause->metric) && clause->relation < TARGET_EQUAL;
        if ((limits_time || clause_is_on_time(clause)) && !isnan(tuning->own_figure) &&
            !clause_holds(clause, tuning->own_figure))
            tuning->unreachable = clause;
    }
    forecast_clear(&forecast);
    traffic_clear(&scenario.traffic);
}

/* A simulation that gave up early gives only a lower bound on a pool's distance from the target.
 * Simulate the closest pool again, further, and repeat until the closest pool no longer changes. */
static void simulate_closest_in_full(struct tuning *tuning)
{
    double nearest = INFINITY;
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (struct candidate *pool; (pool = (struct candidate *)search_closest(&tuning->search)) &&
                                 pool->state.status == SEARCH_RULED_OUT &&
                                 pool->forecast.cut_short && g_hash_table_add(done, pool);) {
        struct scenario scenario = tuning_scenario(tuning, pool);
        forecast_clear(&pool->forecast);
        pool->forecast = scenario_forecast(&scenario, nextafter(nearest, INFINITY));
        pool->state.predicted = pool->forecast.worst;
        traffic_clear(&scenario.traffic);
        if (!pool->forecast.cut_short)
            nearest = fmin(nearest, target_distance(&tuning->target, &pool->state.predicted));
    }
}

static void find_outliers(struct tuning *tuning)
{
    const struct search *search = &tuning->search;
    const struct candidate *pool =
        (const struct candidate *)(search->winner ? search->winner : search_closest(search));
    if (!pool || !pool->plan_case->traits.replays || tuning->pools.load_key)
        return;
    tuning->outliers = outliers_find(tuning_scenario(tuning, pool), pool->forecast.periods,
                                     &pool->case_pool->setting.params, tuning->headroom_percent);
}

void tuning_search(struct tuning *tuning)
{
    const struct search_state *before = tuning->search.winner;
    search_run(&tuning->search);
    const struct search_state *winner = tuning->search.winner;
    if (!winner && !tuning->not_simulated && !tuning->search.stopped && !tuning->unreachable) {
        find_unreachable_clause(tuning);
        if (!tuning->unreachable)
            simulate_closest_in_full(tuning);
    }
    if (!tuning->not_simulated && !tuning->search.measure)
        find_outliers(tuning);
    if (!winner || winner == before || tuning->not_simulated)
        return;
    const struct candidate *pool = (const struct candidate *)winner;
    struct scenario scenario = tuning_scenario(tuning, pool);
    /* Find the headroom of the pool as it will be pasted, with its bounded queue. */
    scenario.pool.config.max = pool->threads;
    scenario.pool.config.capacity = paste_capacity(pool, &tuning->target);
    tuning->headroom = scenario_headroom(scenario, tuning->headroom_percent);
    traffic_clear(&scenario.traffic);
}

const struct candidate *tuning_last_ruled_out(const struct tuning *tuning)
{
    const struct candidate *winner = (const struct candidate *)tuning->search.winner, *last = NULL;
    if (!winner || tuning->not_simulated || !winner->plan_case->traits.replays)
        return NULL;
    /* Pools of one cost are sorted with the best first, so keep the first of each cost. */
    for (guint i = 0; candidate_at(tuning, i)->state.cost < winner->state.cost; i++)
        if (!last || candidate_at(tuning, i)->state.cost > last->state.cost)
            last = candidate_at(tuning, i);
    return last && last->state.status == SEARCH_RULED_OUT && !last->state.predicted.backlog_grew &&
                   candidate_verdict(last)->periods->len > 1
               ? last
               : NULL;
}

void tuning_clear(struct tuning *tuning)
{
    candidates_clear(&tuning->pools);
    outliers_clear(&tuning->outliers);
}
