#include "harness/tune/findings.h"

#include "results/model/metrics.h"

#include <math.h>
#include <string.h>

/* A recommended queue holds at least this many times the simulated peak, as a safety margin. */
static const double SPARE_QUEUE = 1.25;

static bool limits_time(const struct clause *clause)
{
    return metric_times_tasks(clause->metric) && clause->relation < TARGET_EQUAL;
}

/* Looks for a clause that no pool could meet, by simulating a thread and a CPU for every task. */
static void simulate_without_waits(struct findings *findings)
{
    const struct tuning *tuning = findings->tuning;
    struct scenario scenario = tuning_scenario(tuning, candidate_at(tuning, findings->count - 1));
    scenario.pool.cpus = scenario.threads = POOL_MAX_THREADS;
    scenario.pool.config = pool_config_default(POOL_MAX_THREADS);
    scenario.pool.config.core = 0;
    scenario.pool.config.queue = POOL_QUEUE_HANDOFF;
    struct forecast forecast = scenario_forecast(&scenario, INFINITY);
    for (int i = 0; i < findings->target->count && !findings->unreachable; i++) {
        const struct clause *clause = &findings->target->clauses[i];
        findings->without_wait = forecast.worst.values[i];
        if ((limits_time(clause) || clause_is_on_time(clause)) && !isnan(findings->without_wait) &&
            !clause_holds(clause, findings->without_wait))
            findings->unreachable = clause;
    }
    forecast_clear(&forecast);
    traffic_clear(&scenario.traffic);
}

/* Looks for a clause on latency that the measured service times alone would miss. */
static void judge_service_times(struct findings *findings)
{
    for (int i = 0; i < findings->target->count && !findings->unreachable; i++) {
        const struct clause *clause = &findings->target->clauses[i];
        findings->without_wait = findings->shown->typical.without_wait[i];
        if (limits_time(clause) && findings->without_wait >= clause->limit)
            findings->unreachable = clause;
    }
}

/* A simulation stops early once a pool misses widely, so the pool that looks closest to the target
 * may be worse than it looks. Simulate that pool in full, and repeat if another then looks closer.
 */
static void simulate_closest_in_full(struct tuning *tuning)
{
    double nearest = INFINITY;
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (struct candidate *pool; (pool = search_closest(&tuning->search)) &&
                                 pool->status == SEARCH_RULED_OUT && pool->forecast.cut_short &&
                                 g_hash_table_add(done, pool);) {
        struct scenario scenario = tuning_scenario(tuning, pool);
        forecast_clear(&pool->forecast);
        pool->forecast = scenario_forecast(&scenario, nextafter(nearest, INFINITY));
        pool->predicted = pool->forecast.worst;
        traffic_clear(&scenario.traffic);
        if (!pool->forecast.cut_short)
            nearest = fmin(nearest, target_distance(&tuning->target, &pool->predicted));
    }
}

static char *describe_miss(const struct findings *findings, struct reading typical)
{
    if (typical.backlog_grew && typical.utilisation >= 1)
        return g_strdup_printf("overloaded: %.0f%% of capacity", 100 * typical.utilisation);
    if (typical.backlog_grew)
        return g_strdup("overloaded: its backlog grew");
    GString *note = g_string_new(NULL);
    for (int i = 0; i < findings->target->count; i++) {
        const struct clause *clause = &findings->target->clauses[i];
        g_autofree char *value = clause_format(clause, typical.values[i]);
        /* Skip the first clause, which has its own column in the table. */
        if (i == 0 || isnan(typical.values[i]) || clause_holds(clause, typical.values[i]))
            continue;
        if (strcmp(clause->metric, METRIC_TASKS_REJECTED) == 0)
            g_string_append_printf(note, "%srejected %s of its tasks", note->len ? ", " : "",
                                   value);
        else
            g_string_append_printf(note, "%s%s %s", note->len ? ", " : "", clause->metric, value);
    }
    return g_string_free(note, false);
}

static char *describe_lack_of_headroom(const struct findings *findings, struct reading raised)
{
    g_autofree char *miss = describe_miss(findings, raised);
    g_autofree char *first = clause_format(&findings->target->clauses[0], raised.values[0]);
    return g_strdup_printf("with more traffic: %s", *miss ? miss : first);
}

static char *describe_overall_miss(const struct target *target, const struct candidate *pool)
{
    for (int i = 0; i < target->count; i++) {
        const struct clause *clause = &target->clauses[i];
        double overall = candidate_overall(pool, target, i);
        g_autofree char *value = clause_format(clause, overall);
        if (!isnan(overall) && !clause_holds(clause, overall))
            return g_strdup_printf("most trials meet it, but %s of all their tasks is %s",
                                   clause->metric, value);
    }
    g_assert_not_reached();
}

static char *describe_status(const struct findings *findings, const struct finding *finding)
{
    const struct candidate *pool = finding->pool;
    const struct trials trials = finding->trials;
    switch (pool->status) {
    case SEARCH_PROMISING:
        if (findings->winner && pool->cost == findings->winner->pool->cost &&
            sequential_test_cpu_is_tied(trials, findings->winner->trials))
            return g_strdup("its CPU time ties with the winner's");
        return g_strdup("not confirmed");
    case SEARCH_MISSES:
    case SEARCH_TOO_CLOSE:
        if (pool->misses_overall)
            return describe_overall_miss(findings->target, pool);
        if (finding->had_yet_to_grow)
            return g_strdup(
                "its queue had yet to fill, so it did not grow; raise --time or lower capacity");
        return describe_miss(findings, finding->typical);
    case SEARCH_RULED_OUT:
        if (candidate_lacks_headroom(pool))
            return describe_lack_of_headroom(findings, pool->predicted);
        if (scenario_delays_growth(pool->case_pool) && !pool->predicted.backlog_grew &&
            pool->predicted.rejected_share == 0 && forecast_hardest(&pool->forecast)->contended)
            return g_strdup("it grows only once its queue is full; raise core, lower capacity or "
                            "use grow=threads-first");
        return describe_miss(findings, pool->predicted);
    case SEARCH_HOPELESS:
        return g_strdup_printf("offered %.1f times its capacity", pool->offered_load);
    case SEARCH_FEW_SAMPLES:
        return g_strdup_printf("a percentile had %.0f tasks, and needs %.0f; raise --time",
                               trials.readings[trials.count - 1].samples,
                               trials.readings[trials.count - 1].samples_needed);
    case SEARCH_NO_METRIC:
        for (int i = 0; i < findings->target->count; i++)
            if (isnan(trials.readings[trials.count - 1].values[i]))
                return g_strdup_printf("its trials have no %s",
                                       findings->target->clauses[i].metric);
        break;
    default:
        break;
    }
    return g_strdup(pool->failure ? pool->failure : "");
}

static int recommend_capacity(const struct finding *finding)
{
    const struct candidate *pool = finding->pool;
    const struct pool_config *config = &pool->case_pool->setting.config;
    if (config->queue == POOL_QUEUE_HANDOFF)
        return 0;
    if (config->capacity != POOL_UNBOUNDED || !pool->forecast.periods)
        return config->capacity;
    /* Add a place for each thread. Unlike the simulation, a real pool leaves a task in the queue
     * while an idle thread wakes up to take it. */
    double needed = ceil(SPARE_QUEUE * (double)finding->peak_queue) + pool->threads;
    return (int)fmin(fmax(needed, finding->within_limit), POOL_UNBOUNDED);
}

static struct finding judge(const struct findings *findings, const struct candidate *pool)
{
    const struct workload_setting *setting = &pool->case_pool->setting;
    struct finding finding = {.pool = pool, .trials = search_trials(pool)};
    finding.typical = sequential_test_typical(findings->target, finding.trials);
    finding.met = sequential_test_count_met(findings->target, finding.trials);
    finding.had_yet_to_grow = finding.typical.backlog_grew && finding.typical.rejected_share == 0 &&
                              finding.typical.threads < pool->threads && pool->offered_load < 1 &&
                              setting->config.queue != POOL_QUEUE_HANDOFF &&
                              setting->config.capacity != POOL_UNBOUNDED;
    finding.surely_misses = pool->status == SEARCH_HOPELESS || pool->status == SEARCH_RULED_OUT ||
                            (pool->status == SEARCH_MISSES && !finding.had_yet_to_grow);
    finding.peak_queue =
        MAX(pool->forecast.peak_queue, pool->raised.met ? pool->raised.peak_queue : 0);
    if (isfinite(findings->wait_limit_ns))
        finding.within_limit =
            floor(pool->threads * findings->wait_limit_ns / workload_task_ns(&setting->params));
    finding.capacity = recommend_capacity(&finding);
    return finding;
}

/* Finds the headroom of the winner as it is recommended, with its bounded queue. */
static void find_headroom(struct findings *findings)
{
    const struct finding *winner = findings->winner;
    struct scenario scenario = tuning_scenario(findings->tuning, winner->pool);
    scenario.pool.config.max = winner->pool->threads;
    scenario.pool.config.capacity = winner->capacity;
    findings->headroom = scenario_headroom(scenario, findings->tuning->headroom_percent);
    traffic_clear(&scenario.traffic);
}

/* Returns NULL if the forecast has only one period. */
static char *name_hardest_period(const struct candidate *pool, const struct forecast *forecast)
{
    if (forecast->periods->len == 1)
        return NULL;
    struct skip period =
        outliers_logged_period(&pool->case_pool->setting.params, forecast_hardest(forecast)->span);
    g_autoptr(GArray) skips = skips_parse(NULL, NULL);
    return skips_text(g_array_append_val(skips, period));
}

/* Finds the period in which the best of the next cheaper candidates misses the target. */
static void find_deciding_period(struct findings *findings)
{
    const struct candidate *loser = NULL;
    /* Candidates of one cost are sorted with the best first, so keep the first of each cost. */
    for (const struct finding *each = findings->all;
         each->pool->cost < findings->winner->pool->cost; each++)
        if (!loser || each->pool->cost > loser->cost)
            loser = each->pool;
    if (!loser || loser->status != SEARCH_RULED_OUT || loser->predicted.backlog_grew)
        return;
    findings->next_cheaper = loser;
    findings->deciding_period = name_hardest_period(loser, candidate_verdict(loser));
}

/* If the trace has too few periods for a figure, simulates the winner again in shorter ones. */
static void find_periods_to_draw(struct findings *findings)
{
    enum { FEWEST_TO_DRAW = 10, SHORTER_PERIODS = 60 };
    const struct candidate *winner = findings->winner->pool;
    findings->periods_judged = winner->forecast.periods->len >= FEWEST_TO_DRAW;
    if (findings->periods_judged) {
        findings->periods = g_array_ref(winner->forecast.periods);
        return;
    }
    struct scenario scenario = tuning_scenario(findings->tuning, winner);
    double each_ns = winner->case_pool->length.paced_ns / SHORTER_PERIODS;
    g_autoptr(GArray) spans = traffic_cut(&scenario.traffic, each_ns, each_ns, 1);
    findings->periods = forecast_run(&scenario, spans, INFINITY).periods;
}

static void examine_trace(struct findings *findings)
{
    const struct tuning *tuning = findings->tuning;
    const struct candidate *pool = findings->shown->pool;
    findings->hardest_period = name_hardest_period(pool, &pool->forecast);
    if (!tuning->pools.load_key)
        findings->outliers =
            outliers_find(tuning_scenario(tuning, pool), pool->forecast.periods,
                          &pool->case_pool->setting.params, tuning->headroom_percent);
    if (findings->winner) {
        find_deciding_period(findings);
        find_periods_to_draw(findings);
    }
}

static void judge_all(struct findings *findings)
{
    const struct search *search = &findings->tuning->search;
    const struct candidate *shown =
        search->winner || search->stopped ? search->winner : search_closest(search);
    for (guint i = 0; i < findings->count; i++) {
        findings->all[i] = judge(findings, search_pool_at(search, i));
        if (findings->all[i].pool == shown)
            findings->shown = &findings->all[i];
    }
    findings->winner = search->winner ? findings->shown : NULL;
    for (guint i = 0; i < findings->count; i++)
        findings->all[i].note = describe_status(findings, &findings->all[i]);
}

struct findings *findings_new(struct tuning *tuning)
{
    struct findings *findings = g_new(struct findings, 1);
    *findings = (struct findings){.tuning = tuning,
                                  .target = &tuning->target,
                                  .wait_limit_ns = INFINITY,
                                  .all = g_new(struct finding, tuning->pools.all->len),
                                  .count = tuning->pools.all->len};
    for (int i = 0; i < tuning->target.count; i++)
        if (limits_time(&tuning->target.clauses[i]))
            findings->wait_limit_ns =
                fmin(findings->wait_limit_ns, tuning->target.clauses[i].limit);

    bool simulated = !tuning->not_simulated;
    if (simulated && !tuning->search.winner && !tuning->search.stopped) {
        simulate_without_waits(findings);
        if (!findings->unreachable)
            simulate_closest_in_full(tuning);
    }
    judge_all(findings);
    if (!findings->shown)
        return findings;
    /* Tasks that compete for a CPU take longer than they would alone, so service times from a
     * strained machine prove nothing about the tasks. */
    if (!simulated && !findings->winner && !tuning_strains_machine(tuning))
        judge_service_times(findings);
    if (simulated && findings->winner)
        find_headroom(findings);
    if (simulated && findings->shown->pool->plan_case->traits.replays)
        examine_trace(findings);
    return findings;
}

void findings_free(struct findings *findings)
{
    for (guint i = 0; i < findings->count; i++)
        g_free(findings->all[i].note);
    g_free(findings->all);
    g_free(findings->hardest_period);
    g_free(findings->deciding_period);
    outliers_clear(&findings->outliers);
    g_clear_pointer(&findings->periods, g_array_unref);
    g_free(findings);
}
