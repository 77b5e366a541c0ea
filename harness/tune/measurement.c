#include "harness/tune/measurement.h"

#include "harness/run/order.h"
#include "harness/simulate/excerpt.h"
#include "harness/tune/length.h"
#include "harness/tune/tuning.h"
#include "results/base/text.h"
#include "workloads/kinds/trace.h"

#include <math.h>
#include <string.h>

enum { MOST_SETTLING_TASKS = 200000 };

struct trial {
    const struct tuning *tuning;
    struct swept_pool *pool;
    int round;
    char *stage;
    struct row row;
};

static bool run(struct trial *trial, const struct case_pool *case_pool)
{
    /* The runner would repeat the last trial's count, and each replay has its own. */
    if (case_pool->length.scheduled)
        runner_state(trial->tuning->runner, case_pool)->sizes[false].operations =
            case_pool->length.scheduled;
    return runner_trial(trial->tuning->runner, trial->pool->plan_case, case_pool, trial->round,
                        trial->stage, &trial->row);
}

/* The workload itself, with its own warm-up. */
static bool run_as_planned(struct trial *trial)
{
    struct swept_pool *pool = trial->pool;
    struct runner *runner = trial->tuning->runner;
    struct trial_size *size = &runner_state(runner, pool->case_pool)->sizes[false];
    if (size->operations == 0) {
        runner_trial(runner, pool->plan_case, pool->case_pool, CALIBRATION_ROUND, trial->stage,
                     &trial->row);
        if (size->operations && pool->plan_case->traits.times_tasks)
            size->operations =
                length_fit_calibrated(pool, size->operations, &trial->tuning->target);
    }
    return run(trial, pool->case_pool);
}

/* These tasks in the workload's place, on a new pool. Unless they have sizes, the trial draws them.
 */
static bool replay(struct trial *trial, struct trace_part part, size_t leading, bool have_sizes)
{
    struct case_pool copy = *trial->pool->case_pool;
    struct workload_params *params = &copy.setting.params;
    const struct workload_params plain = workload_default_params(&workload_trace);
    if (copy.workload != &workload_trace)
        memcpy(params->own, plain.own, sizeof params->own);
    struct trace *trace = (struct trace *)params->own;
    trace->speed = trace->stretch = 1;
    trace->untimed = leading;
    if (have_sizes)
        params->work = params->sleep = plain.work;
    g_autoptr(GError) error = NULL;
    if (!trace_replay_instead(params, part, &error)) {
        fprintf(stderr, "poolbench: %s\n", error->message);
        return false;
    }
    copy.workload = &workload_trace;
    copy.length = workload_length(copy.workload, &copy.setting);
    bool measured = run(trial, &copy);
    trace_replay_release(params);
    /* Leading tasks that are drawn are traffic too, and may be among the rejected. */
    if (measured && have_sizes)
        facts_put_count(&trial->row.figures, METRIC_TASKS_SUBMITTED,
                        (int64_t)(part.count - leading));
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

static bool replay_span(struct trial *trial, const struct scenario *scenario, struct span span)
{
    struct excerpt excerpt = excerpt_compose(scenario, span, tuning_replaces_work(trial->tuning));
    g_autoptr(GArray) tasks = excerpt.tasks;
    return replay(trial, (struct trace_part){(const void *)tasks->data, tasks->len},
                  excerpt.leading, true);
}

static bool replay_hardest_period(struct trial *trial, struct reading *simulated)
{
    struct scenario scenario = tuning_scenario(trial->tuning, trial->pool);
    const struct period *period = forecast_hardest(&trial->pool->forecast);
    *simulated = period->reading;
    return replay_span(trial, &scenario, period->span);
}

/* A pool that must grow is measured from rest, while it grows. Any other has had a minute of
 * simulated traffic for its queue to settle. */
static bool replay_fresh_draw(struct trial *trial, struct reading *simulated)
{
    const struct case_pool *case_pool = trial->pool->case_pool;
    double a_minute = case_pool->setting.params.profile.rate * MINUTE_NS / 1e9;
    size_t settling =
        scenario_delays_growth(case_pool) ? 0 : (size_t)fmin(a_minute, MOST_SETTLING_TASKS);
    struct scenario scenario = tuning_scenario(trial->tuning, trial->pool);
    traffic_clear(&scenario.traffic);
    scenario.traffic = draw(trial, settling, true);
    size_t count = scenario.traffic.part.count;
    double from_ns = traffic_task(&scenario.traffic, settling).arrival;
    struct span timed = {settling, count, from_ns,
                         traffic_task(&scenario.traffic, count - 1).arrival};
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof timed);
    g_array_append_vals(spans, &((struct span){0, settling, 0, from_ns}), 1);
    g_array_append_val(spans, timed);
    struct forecast forecast = forecast_run(&scenario, spans, INFINITY);
    *simulated = g_array_index(forecast.periods, struct period, 1).reading;
    forecast_clear(&forecast);
    bool measured = replay_span(trial, &scenario, timed);
    traffic_clear(&scenario.traffic);
    return measured;
}

static bool run_simulated(struct trial *trial)
{
    struct reading simulated;
    bool measured = trial->pool->plan_case->traits.replays
                        ? replay_hardest_period(trial, &simulated)
                        : replay_fresh_draw(trial, &simulated);
    if (measured)
        g_array_append_val(trial->pool->simulated_trials, simulated);
    return measured;
}

/* The workload's own warm-up would let a pool grow untimed, and would leave its queue empty. */
static bool run_unsimulated(struct trial *trial)
{
    const struct case_pool *case_pool = trial->pool->case_pool;
    size_t settling = trial->pool->settling_tasks;
    if (!settling && !(scenario_delays_growth(case_pool) && scenario_can_replay_draw(case_pool)))
        return run_as_planned(trial);
    struct traffic arrivals = draw(trial, settling, false);
    bool measured = replay(trial, arrivals.part, settling, false);
    traffic_clear(&arrivals);
    return measured;
}

enum trial_end measurement_take(void *data, struct search_state *state, struct reading *reading)
{
    const struct tuning *tuning = data;
    struct swept_pool *pool = (struct swept_pool *)state;
    int round = (int)state->readings->len;
    g_autofree char *label = text_for_terminal(pool->label);
    g_autofree char *stage =
        g_strdup_printf("%s %s, trial %d", state->attempt ? "confirming" : "measuring", label,
                        round + 1 - state->screened);
    struct trial trial = {.tuning = tuning, .pool = pool, .round = round, .stage = stage};
    if (!(tuning->not_simulated ? run_unsimulated(&trial) : run_simulated(&trial)))
        return pool_state_can_run(*runner_state(tuning->runner, pool->case_pool))
                   ? TRIAL_STOPS_SEARCH
                   : TRIAL_FAILED;
    struct row_settings settings = record_settings(pool->plan_case, pool->case_pool);
    struct setup setup = setup_of(&settings, trial.row.worker_cpus);
    if (tuning_replaces_work(tuning))
        setup.work_ns = 0;
    *reading = target_read(&tuning->target, &trial.row.figures, &setup, pool->threads);
    swept_pool_add_tasks(pool, &tuning->target, &trial.row);
    row_settings_clear(&settings);
    row_clear(&trial.row);
    /* A short trial may draw none of the rare, long tasks that make up much of the load. */
    if (reading->rejected_share == 0) {
        reading->utilisation = fmax(reading->utilisation, pool->offered_load);
        reading->backlog_grew |= pool->offered_load >= 1;
    }
    return TRIAL_MEASURED;
}
