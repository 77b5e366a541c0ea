#include "harness/run/runner.h"

#include "harness/machine/control.h"
#include "harness/process/child.h"
#include "harness/run/fitness.h"
#include "harness/run/launch.h"
#include "harness/run/order.h"
#include "harness/run/sizing.h"
#include "workloads/runtime/timing.h"

bool runner_must_stop(const struct runner *runner)
{
    return runner->error || child_interrupted();
}

struct pool_state *runner_state(struct runner *runner, const struct case_pool *case_pool)
{
    return pool_state_edit(runner->states, case_pool);
}

/* Updates the run's state for a row that is new or resumed. */
static void note_row(struct runner *runner, const struct case_pool *case_pool,
                     const struct row_settings *settings, const struct row *row)
{
    pool_state_add_row(runner_state(runner, case_pool), case_pool, row);
    sizing_correct(runner_state(runner, case_pool), case_pool, &row->figures);
    runner->rows++;
    fitness_note_row(runner->fitness, case_pool->name, &settings->params, &row->figures);
}

/* A pool that fails gets no more rounds, because each round could hang until its deadline. */
static void note_failure(struct runner *runner, const struct case_pool *case_pool,
                         enum trial_status status)
{
    struct pool_state *state = runner_state(runner, case_pool);
    state->failure_saved = true;
    state->failed = status != STATUS_UNSUPPORTED;
    state->unsupported |= !state->failed;
    runner->any_failed |= state->failed && status != case_pool->expected;
}

static void add_failure(struct runner *runner, const struct case_pool *case_pool,
                        enum trial_status status, char *reason)
{
    note_failure(runner, case_pool, status);
    struct failure failure = {status, reason, status == case_pool->expected};
    result_writer_add_failure(runner->writer, case_pool->name, &failure, &runner->error);
}

static void report_failure(struct runner *runner, const struct case_pool *case_pool,
                           const struct failure *failure)
{
    progress_say(&runner->progress, "poolbench: %s: %s%s: %s", case_pool->name,
                 status_name(failure->status),
                 failure->status == case_pool->expected ? ", as expected" : "", failure->reason);
    add_failure(runner, case_pool, failure->status, failure->reason);
}

static void add_row(struct runner *runner, struct launch launch, const struct case_pool *case_pool,
                    struct row *row)
{
    facts_put_all(&row->figures, &runner->controls);
    facts_put_count(&row->figures, METRIC_RUN_ELAPSED_NS, timing_now() - runner->basis.start);
    struct row_settings settings = record_settings(launch.plan_case, case_pool);
    note_row(runner, case_pool, &settings, row);
    result_writer_add_row(runner->writer, case_pool->name, &settings, row, &runner->error);
    row_settings_clear(&settings);
}

/* Runs one trial and saves its result. `reply` must be empty, and the caller clears it
 * afterwards. */
static void run_trial(struct runner *runner, struct launch launch,
                      const struct case_pool *case_pool, struct trial_reply *reply)
{
    int64_t start = timing_now();
    if (!launch_trial(launch, case_pool, reply, &runner->error))
        return;
    struct pool_state *state = runner_state(runner, case_pool);
    if (reply->failure.status != STATUS_OK) {
        report_failure(runner, case_pool, &reply->failure);
    } else if (launch.round == EXPLAIN_ROUND) {
        result_writer_add_explanation(runner->writer, case_pool->name, &reply->explanation,
                                      &runner->error);
    } else if (launch.round == CALIBRATION_ROUND) {
        sizing_calibrate(state, case_pool, reply->operation_ns, reply->least_operations);
    } else {
        add_row(runner, launch, case_pool, &reply->row);
        state->sizes[launch.is_short].took_ns = (double)(timing_now() - start);
    }
}

static void record_fitness(struct runner *runner, struct run_context *context, bool aloud)
{
    fitness_record(runner->fitness, conditions_read("", runner->topology), context, aloud);
}

static void save_conditions(struct runner *runner)
{
    enum { EVERY_NS = 2000000000 };
    if (timing_now() - runner->conditions_saved_at < EVERY_NS || runner_must_stop(runner))
        return;
    runner->conditions_saved_at = timing_now();
    /* Record into a copy, because a warning that holds now may not hold for the whole run. */
    const struct run_context *context = result_writer_context(runner->writer);
    struct run_context so_far = {.build = context->build};
    facts_put_all(&so_far.warnings, &context->warnings);
    record_fitness(runner, &so_far, false);
    result_writer_add_conditions(runner->writer, &so_far, &runner->error);
    facts_clear(&so_far.fitness);
    facts_clear(&so_far.warnings);
}

static void measure_controls(struct runner *runner, int round)
{
    facts_clear(&runner->controls);
    if (round >= 0)
        control_measure(runner->topology, &runner->controls);
}

void runner_round(struct runner *runner, const struct plan_case *plan_case, const GPtrArray *pools,
                  int round, bool is_short, const char *stage)
{
    struct launch launch = {&runner->basis, plan_case, round, is_short, 0};
    measure_controls(runner, round);
    g_autofree int64_t *counts = g_new(int64_t, pools->len);
    for (guint i = 0; i < pools->len; i++)
        counts[i] = sizing_trial(runner->states, is_short, plan_case, round_pool_at(pools, i));
    for (guint i = 0; i < pools->len && !runner_must_stop(runner); i++) {
        const struct case_pool *case_pool = round_pool_at(pools, i);
        progress_show(&runner->progress, stage, case_pool->name);
        struct trial_reply reply = {0};
        launch.operations = counts[i];
        run_trial(runner, launch, case_pool, &reply);
        reply_clear(&reply);
    }
    if (round >= 0)
        save_conditions(runner);
}

bool runner_trial(struct runner *runner, const struct plan_case *plan_case,
                  const struct case_pool *case_pool, int round, const char *stage,
                  struct trial_reply *reply)
{
    if (runner_must_stop(runner) || !pool_state_can_run(*runner_state(runner, case_pool)))
        return false;
    progress_show(&runner->progress, stage, "");
    int64_t operations = sizing_trial(runner->states, false, NULL, case_pool);
    struct launch launch = {&runner->basis, plan_case, round, false, operations};
    measure_controls(runner, round);
    run_trial(runner, launch, case_pool, reply);
    save_conditions(runner);
    return reply->purpose == TRIAL_TIMING && reply->failure.status == STATUS_OK;
}

/* Restores the state in which the saved trials left the run. */
static void replay(struct runner *runner, const struct result_set *set)
{
    for (guint i = 0; i < set->rows->len; i++) {
        struct row row = {0};
        struct result_row saved = result_set_row(set, i, &row.figures);
        row.round = saved.round;
        const struct case_pool *case_pool = plan_find_pool(runner->plan, saved.pool->name);
        if (case_pool)
            note_row(runner, case_pool, &saved.pool->settings, &row);
        row_clear(&row);
    }
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *result_case = result_case_at(set, i);
        for (guint j = 0; j < result_case->results->len; j++) {
            const struct result_pool *result = result_pool_at(result_case, j);
            const struct case_pool *case_pool = plan_find_pool(runner->plan, result->name);
            if (case_pool && result->failure.status)
                note_failure(runner, case_pool, result->failure.status);
        }
    }
}

static void add_known_failures(struct runner *runner, const struct plan_case *plan_case)
{
    for (guint i = 0; i < plan_case->pools->len && !runner->error; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        const struct pool_source *source = case_pool->source;
        if (pool_state_of(runner->states, case_pool).failure_saved)
            continue;
        if (case_pool->unsupported)
            add_failure(runner, case_pool, STATUS_UNSUPPORTED, case_pool->unsupported);
        else if (source->broken)
            add_failure(runner, case_pool, source->broken_status, source->broken);
    }
}

static bool open_output(struct runner *runner, struct runner_output output, GError **error)
{
    if (output.resumed) {
        runner->writer = g_steal_pointer(&output.resumed->writer);
        replay(runner, output.resumed->set);
        resume_clear(output.resumed);
    } else {
        struct run_context *context =
            record_context(runner->plan, runner->topology, &runner->basis);
        record_fitness(runner, context, true);
        runner->writer = result_writer_open(output.path, output.force, context, error);
    }
    return runner->writer != NULL;
}

static enum run_end finish(struct runner *runner, struct runner_output output, GError **error)
{
    bool interrupted = child_interrupted();
    record_fitness(runner, result_writer_context(runner->writer),
                   interrupted || !output.prints_warnings);
    if (!runner->error && result_writer_finish(runner->writer, !interrupted, &runner->error))
        return interrupted ? RUN_INTERRUPTED : runner->any_failed ? RUN_FAILED : RUN_DONE;
    g_set_error(error, runner->error->domain, 0,
                "%s. The finished trials are in '%s" RESULT_JOURNAL_SUFFIX "'; mend that, then %s",
                runner->error->message, output.path,
                output.resumable ? "go on with --resume" : "start again with --force");
    g_clear_error(&runner->error);
    return RUN_ERROR;
}

enum run_end runner_drive(const struct plan *plan, const struct topology *topology,
                          struct run_basis basis, struct runner_output output,
                          runner_driver *driver, void *data, GError **error)
{
    g_autoptr(GHashTable) states = pool_states_new();
    struct runner runner = {
        .plan = plan,
        .topology = topology,
        .basis = basis,
        .fitness = fitness_begin(plan, topology_cpu_count(topology), conditions_read("", topology)),
        .conditions_saved_at = timing_now(),
        .states = states,
    };
    enum run_end status = RUN_ERROR;
    if (open_output(&runner, output, error)) {
        for (guint i = 0; i < plan->cases->len; i++)
            add_known_failures(&runner, plan_case_at(plan, i));
        progress_begin(&runner.progress);
        driver(&runner, result_writer_context(runner.writer), data);
        progress_end(&runner.progress);
        status = finish(&runner, output, error);
    }
    result_writer_free(runner.writer);
    facts_clear(&runner.controls);
    fitness_free(runner.fitness);
    return status;
}
