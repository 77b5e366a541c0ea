/* Runs the trials that a search asks for. */
#include "harness/run/order.h"
#include "harness/simulate/excerpt.h"
#include "harness/tune/tuning.h"
#include "results/base/text.h"
#include "workloads/kinds/trace.h"

#include <math.h>
#include <string.h>

enum { MOST_SETTLING_TASKS = 200000 };

struct trial {
    const struct tuning *tuning;
    struct candidate *pool;
    int round;
    char *stage;
    struct trial_reply reply;
};

/* A list of tasks that a paced trial replays on a new pool, instead of running the workload. */
struct replay {
    struct excerpt excerpt;
    bool has_sizes;           /* If false, the trial picks each task's work and sleep at random. */
    struct reading simulated; /* What the simulation gives for the same tasks. */
};

static bool run(struct trial *trial, const struct case_pool *case_pool, int round)
{
    struct trial_reply *reply = &trial->reply;
    reply_clear(reply);
    *reply = (struct trial_reply){0};
    bool measured = runner_trial(trial->tuning->runner, trial->pool->plan_case, case_pool, round,
                                 trial->stage, reply);
    if (reply->failure.status != STATUS_OK)
        trial->pool->failure =
            g_strjoin(": ", status_name(reply->failure.status), reply->failure.reason, NULL);
    return measured;
}

/* Runs the workload itself, with its own warm-up. */
static bool run_as_planned(struct trial *trial)
{
    struct candidate *pool = trial->pool;
    struct trial_size *size = &runner_state(trial->tuning->runner, pool->case_pool)->sizes[false];
    if (size->operations == 0) {
        run(trial, pool->case_pool, CALIBRATION_ROUND);
        if (size->operations && pool->plan_case->traits.times_tasks)
            size->operations =
                length_fit_calibrated(pool, size->operations, &trial->tuning->target);
    }
    return run(trial, pool->case_pool, trial->round);
}

static bool run_replay(struct trial *trial, const struct replay *replay)
{
    const GArray *tasks = replay->excerpt.tasks;
    struct case_pool copy = *trial->pool->case_pool;
    struct workload_params *params = &copy.setting.params;
    const struct workload_params plain = workload_default_params(&workload_trace);
    if (copy.workload != &workload_trace)
        memcpy(params->own, plain.own, sizeof params->own);
    struct trace *trace = (struct trace *)params->own;
    trace->speed = trace->stretch = 1;
    trace->untimed = replay->excerpt.leading;
    if (replay->has_sizes)
        params->work = params->sleep = plain.work;
    g_autoptr(GError) error = NULL;
    if (!trace_replay_instead(params, (struct trace_part){(const void *)tasks->data, tasks->len},
                              &error)) {
        fprintf(stderr, "poolbench: %s\n", error->message);
        return false;
    }
    copy.workload = &workload_trace;
    copy.length = workload_length(copy.workload, &copy.setting);
    bool measured = run(trial, &copy, trial->round);
    trace_replay_release(params);
    /* The untimed tasks at the start only prepare the pool, so take them out of the counts. */
    if (measured && replay->has_sizes) {
        struct facts *figures = &trial->reply.row.figures;
        int64_t submitted = (int64_t)(tasks->len - replay->excerpt.leading);
        double ran = fmax(facts_number(figures, METRIC_TASKS_TIMED), 0);
        facts_put_count(figures, METRIC_TASKS_SUBMITTED, submitted);
        facts_put_count(figures, METRIC_TASKS_REJECTED, submitted - (int64_t)ran);
        g_array_append_val(trial->pool->simulated_trials, replay->simulated);
    }
    return measured;
}

/* The round sets the seed, so no trial repeats the arrivals of another. */
static struct traffic draw(const struct trial *trial, size_t settling, bool with_sizes)
{
    const struct case_pool *case_pool = trial->pool->case_pool;
    return traffic_draw(case_pool->workload, &case_pool->setting.params,
                        settling + (size_t)case_pool->length.scheduled,
                        order_seed(trial->tuning->seed, trial->pool->plan_case, trial->round),
                        with_sizes);
}

/* Draws new traffic for the scenario, and returns the simulated period that the trial will measure.
 * That period follows a minute in which the queue settles. A pool that grows only once its queue is
 * full gets no such minute, so that the trial includes its growth. */
static struct period draw_period(const struct trial *trial, struct scenario *scenario)
{
    const struct case_pool *case_pool = trial->pool->case_pool;
    double a_minute = traffic_mean_rate(&case_pool->setting.params) * MINUTE_NS / 1e9;
    size_t settling =
        scenario_delays_growth(case_pool) ? 0 : (size_t)fmin(a_minute, MOST_SETTLING_TASKS);
    traffic_clear(&scenario->traffic);
    scenario->traffic = draw(trial, settling, true);
    size_t count = scenario->traffic.part.count;
    double from_ns = traffic_task(&scenario->traffic, settling).arrival;
    const struct span both[] = {
        {0, settling, 0, from_ns},
        {settling, count, from_ns, traffic_task(&scenario->traffic, count - 1).arrival}};
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof *both);
    struct forecast forecast =
        forecast_run(scenario, g_array_append_vals(spans, both, 2), INFINITY);
    struct period period = g_array_index(forecast.periods, struct period, 1);
    forecast_clear(&forecast);
    return period;
}

static struct replay compose_replay(const struct trial *trial)
{
    const struct candidate *pool = trial->pool;
    if (trial->tuning->not_simulated) {
        struct traffic arrivals = draw(trial, pool->settling_tasks, false);
        GArray *tasks = g_array_new(false, false, sizeof(struct trace_task));
        for (size_t i = 0; i < arrivals.part.count; i++) {
            struct trace_task task = {.arrival_ns = llrint(traffic_task(&arrivals, i).arrival)};
            g_array_append_val(tasks, task);
        }
        traffic_clear(&arrivals);
        return (struct replay){.excerpt = {tasks, pool->settling_tasks}};
    }
    struct scenario scenario = tuning_scenario(trial->tuning, pool);
    struct period period = pool->plan_case->traits.replays ? *forecast_hardest(&pool->forecast)
                                                           : draw_period(trial, &scenario);
    struct excerpt excerpt =
        excerpt_compose(&scenario, period.span, tuning_replaces_work(trial->tuning));
    traffic_clear(&scenario.traffic);
    return (struct replay){excerpt, true, period.reading};
}

/* A trial replays a list of tasks if the search is simulated, if the queue needs time to settle, or
 * if the pool's growth must be timed. A workload's own warm-up suits none of these: it grows the
 * pool untimed, and leaves the queue empty. */
static bool run_trial(struct trial *trial)
{
    const struct case_pool *case_pool = trial->pool->case_pool;
    if (trial->tuning->not_simulated && !trial->pool->settling_tasks &&
        !(scenario_delays_growth(case_pool) &&
          scenario_can_replay_draw(case_pool, &trial->tuning->target)))
        return run_as_planned(trial);
    struct replay replay = compose_replay(trial);
    bool measured = run_replay(trial, &replay);
    g_array_unref(replay.excerpt.tasks);
    return measured;
}

static struct reading read_trial(const struct trial *trial)
{
    const struct candidate *pool = trial->pool;
    const struct row *row = &trial->reply.row;
    struct row_settings settings = record_settings(pool->plan_case, pool->case_pool);
    struct setup setup = setup_of(&settings, row->worker_cpus);
    row_settings_clear(&settings);
    if (tuning_replaces_work(trial->tuning))
        setup.work_ns = 0;
    struct reading reading =
        target_read(&trial->tuning->target, &row->figures, &setup, pool->threads);
    /* Use the offered load as a floor on utilisation, because a short trial may draw none of the
     * rare, long tasks that make up much of the load. */
    if (reading.rejected_share == 0) {
        reading.utilisation = fmax(reading.utilisation, pool->offered_load);
        reading.backlog_grew |= pool->offered_load >= 1;
    }
    return reading;
}

static enum trial_end measure(void *data, struct candidate *pool, struct reading *reading)
{
    const struct tuning *tuning = data;
    int round = (int)pool->readings->len;
    g_autofree char *label = text_for_terminal(pool->label);
    g_autofree char *stage =
        g_strdup_printf("%s %s, trial %d", pool->attempt ? "confirming" : "measuring", label,
                        round + 1 - pool->screened);
    struct trial trial = {.tuning = tuning, .pool = pool, .round = round, .stage = stage};
    bool measured = run_trial(&trial);
    if (measured) {
        *reading = read_trial(&trial);
        candidate_add_tasks(pool, &tuning->target, &trial.reply.row);
    }
    reply_clear(&trial.reply);
    if (measured)
        return TRIAL_MEASURED;
    return pool_state_can_run(*runner_state(tuning->runner, pool->case_pool)) ? TRIAL_STOPS_SEARCH
                                                                              : TRIAL_FAILED;
}

/* Removes the untried cases from the saved plan, since a case with no rows would make the run look
 * interrupted. The other cases get a range of rounds, so that `compare` allows for the search
 * having stopped after any round. */
static void record_cases_tried(const struct tuning *tuning, GArray *plan)
{
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < tuning->pools.all->len; i++) {
        struct candidate *pool = candidate_at(tuning, i);
        if (tuning->search.stopped || pool->readings->len || pool->status == SEARCH_FAILED)
            g_hash_table_insert(kept, pool->plan_case->name, pool);
    }
    struct confirmation last = {(int)tuning->pools.all->len, tuning->search.rounds};
    for (guint i = plan->len; i-- > 0;) {
        struct planned_case *planned = &g_array_index(plan, struct planned_case, i);
        const struct candidate *pool = g_hash_table_lookup(kept, planned->name);
        if (!pool) {
            g_array_remove_index(plan, i);
            continue;
        }
        planned->rounds = 1;
        planned->max_rounds = EVIDENCE_MOST_SCREENING + sequential_test_most_trials(last);
        planned->time_ns = (double)pool->case_pool->setting.time_ns;
        planned->horizon_ns = planned->traits.replays ? 0 : planned->time_ns;
    }
}

static bool holds_overall(void *data, const struct candidate *pool)
{
    const struct target *target = &((const struct tuning *)data)->target;
    bool holds = true;
    for (int i = 0; i < target->count; i++) {
        double overall = candidate_overall(pool, target, i);
        holds &= isnan(overall) || clause_holds(&target->clauses[i], overall);
    }
    return holds;
}

void tuning_measure(struct tuning *tuning, struct runner *runner, GArray *saved_plan)
{
    tuning->runner = runner;
    tuning->search.measure = measure;
    tuning->search.holds_overall = holds_overall;
    search_run(&tuning->search);
    tuning->runner = NULL;
    record_cases_tried(tuning, saved_plan);
}
