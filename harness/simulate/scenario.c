#include "harness/simulate/scenario.h"

#include "results/model/metrics.h"
#include "workloads/kinds/trace.h"

#include <math.h>
#include <string.h>

/* With shorter tasks, the pool's own overhead decides the result, and the simulation omits it. */
static const double SHORTEST_TASK_NS = 100e3;
enum { DRAWN_PERIODS = 10, MOST_DRAWN = 1000000 };
/* A quiet minute is extended until it has enough tasks to judge the target by. */
enum { FEWEST_IN_A_PERIOD = 100 };

bool scenario_is_executor(const struct case_pool *case_pool)
{
    static const char *const executors[] = {"jdk6", "jdk8", "jvm-tpe", "jvm-tomcat", NULL};
    return g_strv_contains(executors, case_pool->spec->name);
}

static bool config_delays_growth(const struct pool_config *config)
{
    return MAX(config->core, 1) < config->max && config->grow == POOL_QUEUE_FIRST &&
           config->queue != POOL_QUEUE_HANDOFF && config->capacity != POOL_UNBOUNDED;
}

bool scenario_delays_growth(const struct case_pool *case_pool)
{
    return config_delays_growth(&case_pool->setting.config);
}

/* Whether the target limits recovery time or goodput. A replayed list of tasks cannot measure
 * those: it does not know when the surges are, and its untimed tasks would lower goodput. */
static bool needs_own_workload(const struct target *target)
{
    for (int i = 0; i < target->count; i++)
        if (metric_counts_lateness(target->clauses[i].metric) &&
            !clause_is_on_time(&target->clauses[i]))
            return true;
    return false;
}

bool scenario_can_replay_draw(const struct case_pool *case_pool, const struct target *target)
{
    return !needs_own_workload(target) &&
           traffic_can_draw(case_pool->workload, &case_pool->setting.params) &&
           !workload_unsupported(&workload_trace, &case_pool->setting);
}

static bool target_can_be_simulated(const struct target *target)
{
    bool any = false;
    for (int i = 0; i < target->count; i++) {
        const struct clause *clause = &target->clauses[i];
        /* A clause on a class's latency or on the ideal queue rules out the simulation. The trials
         * that follow a simulation replay one period, and cannot measure either. */
        if (metric_times_tasks(clause->metric) && !forecast_covers(clause->metric))
            return false;
        any |= !clause->implied && forecast_covers(clause->metric);
    }
    return any && !needs_own_workload(target);
}

const char *scenario_problem(const struct case_pool *case_pool, const struct target *target)
{
    const struct workload_setting *setting = &case_pool->setting;
    const struct workload_params *params = &setting->params;
    enum pool_reject reject = setting->config.reject;
    if (case_pool->workload != &workload_trace && !traffic_can_draw(case_pool->workload, params))
        return "it needs trace, or open with no stall or subtasks";
    if (!scenario_is_executor(case_pool) || case_pool->handicap > 0 ||
        workload_unsupported(&workload_trace, setting))
        return "it knows only the rules of Java's executor";
    if (params->task || params->memory)
        return "it knows only tasks of work and sleep";
    if (workload_task_ns(params) < SHORTEST_TASK_NS)
        return "with tasks under 100 us, the pool's own cost counts";
    if (params->producers > 1 && (reject == POOL_CALLER_RUNS || reject == POOL_BLOCK))
        return "it can hold up only one producer";
    return target_can_be_simulated(target) ? NULL : "it does not give the target's metrics";
}

static size_t fewest_in_a_period(const struct target *target)
{
    return (size_t)fmax(target_least_tasks(target), FEWEST_IN_A_PERIOD);
}

struct scenario scenario_of(const struct case_pool *case_pool, const struct target *target,
                            double cpus)
{
    const struct workload_params *params = &case_pool->setting.params;
    struct scenario scenario = {
        .pool = {case_pool->setting.config, strcmp(case_pool->spec->name, "jdk6") == 0, cpus},
        .threads = workload_concurrency(&case_pool->setting),
        .target = target,
        .first_period_ns = MINUTE_NS,
    };
    if (case_pool->workload == &workload_trace) {
        scenario.traffic = traffic_of_trace(params);
        return scenario;
    }
    double each =
        fmax(traffic_mean_rate(params) * MINUTE_NS / 1e9, (double)fewest_in_a_period(target));
    scenario.traffic = traffic_draw(case_pool->workload, params,
                                    (size_t)fmin(DRAWN_PERIODS * each, MOST_DRAWN), 0, true);
    /* Trials of a growing pool measure its start-up, so give the first period a trial's length. */
    if (scenario_delays_growth(case_pool))
        scenario.first_period_ns = case_pool->length.paced_ns;
    return scenario;
}

struct forecast scenario_forecast(const struct scenario *scenario, double give_up)
{
    /* The simulation judges each minute of a log separately. A log that is replayed twice as fast
     * fits each of its minutes into 30 s, so the judged periods shrink by the same factor. */
    double shrink = scenario->traffic.drawn ? 1 : scenario->traffic.growth;
    g_autoptr(GArray) spans = traffic_cut(&scenario->traffic, scenario->first_period_ns / shrink,
                                          MINUTE_NS / shrink, fewest_in_a_period(scenario->target));
    return forecast_run(scenario, spans, give_up);
}

/* Returns a forecast with its periods already freed, for callers that need only the verdict. */
static struct forecast verdict_of(const struct scenario *scenario)
{
    struct forecast forecast = scenario_forecast(scenario, 0);
    forecast_clear(&forecast);
    return forecast;
}

static struct forecast verdict_with(struct scenario scenario, int threads)
{
    scenario.threads = scenario.pool.config.core = scenario.pool.config.max = threads;
    return verdict_of(&scenario);
}

bool scenario_fewest_threads(struct scenario scenario, int *threads)
{
    struct demand peak = traffic_peak(&scenario.traffic);
    const int busy = (int)CLAMP(ceil(peak.work + peak.sleep), 1, POOL_MAX_THREADS);
    int misses = 0, meets = busy;
    for (int step = 1;; step *= 2) {
        struct forecast verdict = verdict_with(scenario, meets);
        if (verdict.met)
            break;
        if (!verdict.threads_would_help || meets == POOL_MAX_THREADS) {
            *threads = verdict.threads_would_help ? busy : meets;
            return false;
        }
        misses = meets;
        meets = MIN(meets + step, POOL_MAX_THREADS);
    }
    while (meets - misses > 1) {
        int middle = (misses + meets) / 2;
        *(verdict_with(scenario, middle).met ? &meets : &misses) = middle;
    }
    *threads = meets;
    return true;
}

/* Returns the next increase in load to try, in percent. The steps are small for a pool that grows
 * only once its queue is full. Such a pool can miss the target when the load is just too high for
 * its core threads, and yet meet it at a higher load. */
static int next_increase(const struct scenario *scenario, int met)
{
    return config_delays_growth(&scenario->pool.config) ? met + (100 + met) / 10 : MAX(4 * met, 4);
}

struct forecast scenario_forecast_raised(struct scenario scenario, int percent, double give_up)
{
    for (int step = 0;;) {
        step = config_delays_growth(&scenario.pool.config)
                   ? MIN(next_increase(&scenario, step), percent)
                   : percent;
        scenario.traffic.growth = 1 + step / 100.0;
        struct forecast forecast = scenario_forecast(&scenario, give_up);
        if (!forecast.met || step == percent)
            return forecast;
        forecast_clear(&forecast);
    }
}

/* Finds the largest multiplier of *factor with which the target is still met. `factor` points to a
 * field of the scenario. Only whole percents are tried, so the result was really simulated. */
static double greatest_factor(const struct scenario *scenario, double *factor, int meets)
{
    const double given = *factor;
    const int most = (int)(100 * (HEADROOM_MOST - 1));
    int misses = most + 1;
    while (meets < most && misses - meets > 1 + meets / 100) {
        int percent =
            misses > most ? MIN(next_increase(scenario, meets), most) : (meets + misses) / 2;
        *factor = given * (1 + percent / 100.0);
        *(verdict_of(scenario).met ? &meets : &misses) = percent;
    }
    *factor = given;
    return 1 + meets / 100.0;
}

struct headroom scenario_headroom(struct scenario scenario, int known_percent)
{
    struct headroom headroom = {greatest_factor(&scenario, &scenario.traffic.growth, known_percent),
                                NAN};
    if (traffic_peak(&scenario.traffic).sleep > 0)
        headroom.sleep = greatest_factor(&scenario, &scenario.traffic.slowdown, 0);
    return headroom;
}
