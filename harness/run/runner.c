#include "harness/run/runner.h"

#include "harness/machine/core_latency.h"
#include "harness/process/child.h"
#include "harness/run/fitness.h"
#include "harness/run/launch.h"
#include "harness/run/order.h"
#include "harness/run/progress.h"
#include "results/file/writer.h"
#include "results/model/result_set.h"
#include "workloads/runtime/timing.h"

#include <math.h>

struct runner {
    struct plan *plan;
    const struct topology *topology;
    struct run_basis basis;
    struct result_writer *writer;
    struct fitness *fitness;
    struct progress progress;
    GHashTable *states; /* See pool_state.h. */
    double *round_ns;   /* For each case, what its last round took; 0 before the first. */
    int64_t rows;
    int64_t conditions_saved_at;
    bool any_failed;
    GError *error; /* It ends the run. */
};

static bool must_stop(const struct runner *runner)
{
    return runner->error || child_interrupted();
}

struct pool_state *runner_state(struct runner *runner, const struct case_pool *case_pool)
{
    return pool_state_edit(runner->states, case_pool);
}

/* This and note_failure keep the run's state, from new trials and resumed ones alike. */
static void note_row(struct runner *runner, const struct case_pool *case_pool,
                     const struct row_settings *settings, const struct row *row)
{
    struct pool_state *state = runner_state(runner, case_pool);
    const char *headline =
        workload_traits(case_pool->workload, &case_pool->setting.params).headline;
    struct round_value value = {row->round, facts_number(&row->figures, headline)};
    if (state->rounds++ == 0)
        state->headlines = g_array_new(FALSE, FALSE, sizeof value);
    g_array_append_val(state->headlines, value);
    double iterations = facts_number(&row->figures, METRIC_ITERATIONS);
    state->operations = iterations > 0 && iterations < 0x1p63 ? (int64_t)iterations : 0;
    runner->rows++;
    fitness_note_row(runner->fitness, case_pool->name, &settings->params, &row->figures);
}

/* A pool that fails gets no more rounds: each could cost a whole deadline. */
static void note_failure(struct runner *runner, const struct case_pool *case_pool,
                         enum trial_status status)
{
    struct pool_state *state = runner_state(runner, case_pool);
    state->failure_saved = true;
    state->failed = status != STATUS_UNSUPPORTED;
    state->unsupported |= !state->failed;
    runner->any_failed |= state->failed && status != case_pool->expected;
}

struct replay {
    struct runner *runner;
    GHashTable *cases, *pools; /* Both by the pool's name. */
    int64_t elapsed_ns;
};

static void replay_trial(void *data, const char *name, const struct row *row,
                         const struct failure *failure)
{
    struct replay *replay = data;
    const struct case_pool *case_pool = g_hash_table_lookup(replay->pools, name);
    if (case_pool && row) {
        struct row_settings settings =
            record_settings(g_hash_table_lookup(replay->cases, name), case_pool);
        note_row(replay->runner, case_pool, &settings, row);
        row_settings_clear(&settings);
        double elapsed_ns = facts_number(&row->figures, METRIC_RUN_ELAPSED_NS);
        replay->elapsed_ns = elapsed_ns > 0 && elapsed_ns < 0x1p62 ? (int64_t)elapsed_ns : 0;
    } else if (case_pool && failure) {
        note_failure(replay->runner, case_pool, failure->status);
    } else if (case_pool) {
        runner_state(replay->runner, case_pool)->explained = true;
    }
}

static void resume_output(struct runner *runner, const char *path, GError **error)
{
    g_autoptr(GHashTable) cases = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) pools = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runner->plan->cases->len; i++) {
        struct plan_case *plan_case = runner->plan->cases->pdata[i];
        for (guint j = 0; j < plan_case->pools->len; j++) {
            struct case_pool *case_pool = plan_case->pools->pdata[j];
            g_hash_table_insert(cases, case_pool->name, plan_case);
            g_hash_table_insert(pools, case_pool->name, case_pool);
        }
    }
    struct replay replay = {runner, cases, pools, 0};
    runner->writer = result_writer_resume(path, replay_trial, &replay, error);
    runner->basis.start -= replay.elapsed_ns;
}

static void add_failure(struct runner *runner, const struct case_pool *case_pool,
                        enum trial_status status, char *reason)
{
    note_failure(runner, case_pool, status);
    struct failure failure = {status, reason, status == case_pool->expected};
    result_writer_add_failure(runner->writer, case_pool->name, &failure, &runner->error);
}

static void add_known_failures(struct runner *runner, const struct plan_case *plan_case)
{
    for (guint i = 0; i < plan_case->pools->len && !runner->error; i++) {
        const struct case_pool *case_pool = plan_case->pools->pdata[i];
        const struct pool_source *source = case_pool->source;
        if (pool_state_of(runner->states, case_pool).failure_saved)
            continue;
        if (case_pool->unsupported)
            add_failure(runner, case_pool, STATUS_UNSUPPORTED, case_pool->unsupported);
        else if (source->broken)
            add_failure(runner, case_pool, source->broken_status, source->broken);
    }
}

static void report_failure(struct runner *runner, struct launch launch,
                           const struct failure *failure)
{
    const struct case_pool *case_pool = launch.case_pool;
    int rounds_left =
        MAX(0, launch.plan_case->rounds - 1 - runner_state(runner, case_pool)->rounds);
    runner->progress.total_ns -= rounds_left * order_estimate_ns(case_pool, 0);
    progress_say(&runner->progress, "poolbench: %s: %s%s: %s", case_pool->name,
                 status_name(failure->status),
                 failure->status == case_pool->expected ? ", as expected" : "", failure->reason);
    add_failure(runner, case_pool, failure->status, failure->reason);
}

static void add_row(struct runner *runner, struct launch launch, struct row *row,
                    double core_latency_ns)
{
    facts_put_number(&row->figures, METRIC_CORE_LATENCY_NS, core_latency_ns);
    facts_put_count(&row->figures, METRIC_RUN_ELAPSED_NS, timing_now() - runner->basis.start);
    struct row_settings settings = record_settings(launch.plan_case, launch.case_pool);
    note_row(runner, launch.case_pool, &settings, row);
    result_writer_add_row(runner->writer, launch.case_pool->name, &settings, row, &runner->error);
    row_settings_clear(&settings);
}

/* Runs and saves one trial. The caller clears the reply. */
static struct trial_reply run_trial(struct runner *runner, const struct plan_case *plan_case,
                                    const struct case_pool *case_pool, int round,
                                    double core_latency_ns)
{
    struct pool_state *state = runner_state(runner, case_pool);
    int64_t scheduled = case_pool->length.scheduled;
    struct launch launch = {&runner->basis, plan_case, case_pool,
                            scheduled ? scheduled : state->operations, round};
    struct trial_reply reply = {0};
    if (!launch_trial(launch, &reply, &runner->error))
        return reply;
    runner->progress.done_ns += order_estimate_ns(case_pool, round) *
                                (round == EXPLAIN_ROUND ? record_extra_trials(&runner->basis) : 1);
    if (reply.failure.status != STATUS_OK)
        report_failure(runner, launch, &reply.failure);
    else if (reply.purpose == TRIAL_CALIBRATING)
        state->operations = reply.operations;
    else if (reply.purpose == TRIAL_TIMING)
        add_row(runner, launch, &reply.row, core_latency_ns);
    else
        result_writer_add_explanation(runner->writer, case_pool->name, &reply.explanation,
                                      &runner->error);
    return reply;
}

/* The fewest and most rounds that the case's running pools have; they differ only on resuming. */
static bool round_is_next(const struct runner *runner, const struct plan_case *plan_case, int round,
                          bool *begun)
{
    int fewest = G_MAXINT, most = 0;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        struct pool_state state = pool_state_of(runner->states, plan_case->pools->pdata[i]);
        fewest = pool_state_can_run(state) ? MIN(fewest, state.rounds) : fewest;
        most = MAX(most, state.rounds);
    }
    *begun = most > round;
    return fewest == round;
}

static bool wants_round(const struct runner *runner, const struct plan_case *plan_case, int round,
                        double cost_ns)
{
    bool begun = false;
    if (round >= 0 && !round_is_next(runner, plan_case, round, &begun))
        return false;
    if (begun)
        return true;
    const struct stopping_rule *rule = &runner->basis.stopping;
    double spent_ns = (double)(timing_now() - runner->basis.start);
    if (rule->budget_ns && spent_ns + cost_ns > (double)rule->budget_ns)
        return false;
    if (round == EXPLAIN_ROUND)
        return record_extra_trials(&runner->basis) > 0;
    return round < plan_case->rounds ||
           (round < plan_case->max_rounds && runner->rows < MAX_TRIALS &&
            result_writer_has_room(runner->writer) &&
            !stopping_is_met(rule, plan_case, runner->states));
}

static char *stage_text(const struct plan_case *plan_case, int round)
{
    if (round < 0)
        return g_strdup(round == CALIBRATION_ROUND ? "calibrating" : "instrumented");
    return round < plan_case->rounds
               ? g_strdup_printf("round %d of %d", round + 1, plan_case->rounds)
               : g_strdup_printf("round %d, until settled", round + 1);
}

static void save_conditions(struct runner *runner)
{
    enum { EVERY_NS = 2000000000 };
    if (timing_now() - runner->conditions_saved_at < EVERY_NS || must_stop(runner))
        return;
    runner->conditions_saved_at = timing_now();
    struct facts readings = {0}, warnings = {0};
    fitness_so_far(runner->fitness, conditions_read("", runner->topology),
                   result_writer_context(runner->writer), &readings, &warnings);
    result_writer_add_conditions(runner->writer, &readings, &warnings, &runner->error);
    facts_clear(&readings);
    facts_clear(&warnings);
}

static void run_round(struct runner *runner, guint case_index, int round)
{
    const struct plan_case *plan_case = runner->plan->cases->pdata[case_index];
    g_autoptr(GPtrArray) order = order_round(runner->basis.seed, plan_case, round, runner->states);
    double estimate_ns = 0;
    for (guint i = 0; i < order->len; i++)
        estimate_ns += order_estimate_ns(order->pdata[i], round);
    double *took_ns = &runner->round_ns[case_index];
    if (order->len == 0 ||
        !wants_round(runner, plan_case, round, *took_ns > 0 ? *took_ns : estimate_ns))
        return;
    if (round >= plan_case->rounds)
        runner->progress.total_ns += estimate_ns;

    int64_t start = timing_now();
    g_autofree char *stage = stage_text(plan_case, round);
    double core_latency_ns = round < 0 ? NAN : core_latency_measure(runner->topology);
    bool all_ran = round >= 0;
    for (guint i = 0; i < order->len && !must_stop(runner); i++) {
        struct case_pool *case_pool = order->pdata[i];
        progress_show(&runner->progress, stage, case_pool->name);
        struct trial_reply reply = run_trial(runner, plan_case, case_pool, round, core_latency_ns);
        reply_clear(&reply);
        all_ran &= !runner_state(runner, case_pool)->failed;
    }
    *took_ns = all_ran ? (double)(timing_now() - start) : 0;
    if (round >= 0)
        save_conditions(runner);
}

bool runner_trial(struct runner *runner, const struct plan_case *plan_case,
                  const struct case_pool *case_pool, int round, const char *stage, struct row *row)
{
    if (must_stop(runner) || !pool_state_can_run(*runner_state(runner, case_pool)))
        return false;
    progress_show_open_ended(&runner->progress, stage);
    struct trial_reply reply = run_trial(runner, plan_case, case_pool, round,
                                         round < 0 ? NAN : core_latency_measure(runner->topology));
    save_conditions(runner);
    bool timed = reply.purpose == TRIAL_TIMING;
    if (timed)
        *row = reply.row;
    else
        reply_clear(&reply);
    return timed;
}

/* Whether any pool has run this round, so that some case may want the next. */
static bool round_was_run(const struct runner *runner, int round)
{
    const struct plan *plan = runner->plan;
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        for (guint j = 0; j < plan_case->pools->len; j++)
            if (pool_state_of(runner->states, plan_case->pools->pdata[j]).rounds > round)
                return true;
    }
    return false;
}

static void report_unsettled_cases(const struct runner *runner)
{
    const struct stopping_rule *rule = &runner->basis.stopping;
    guint unmet = 0;
    for (guint i = 0; i < runner->plan->cases->len && (rule->precision > 0 || rule->budget_ns); i++)
        unmet += !stopping_is_met(rule, runner->plan->cases->pdata[i], runner->states);
    if (unmet)
        progress_say(&runner->progress,
                     "poolbench: %u of %u cases were not settled %s; give a larger --budget", unmet,
                     runner->plan->cases->len,
                     rule->budget_ns ? "within the budget" : "by their last round");
}

/* A declared failure that does not happen is as much a surprise as any other. */
static void report_missing_failures(struct runner *runner, const struct plan_case *plan_case)
{
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = plan_case->pools->pdata[i];
        struct pool_state state = pool_state_of(runner->states, case_pool);
        if (case_pool->expected && !state.failed && state.rounds > 0) {
            progress_say(&runner->progress,
                         "poolbench: %s: the suite expects a %s failure, but every trial passed",
                         case_pool->name, status_name(case_pool->expected));
            runner->any_failed = true;
        }
    }
}

static void run_rounds(struct runner *runner, struct run_context *context, void *data)
{
    (void)context;
    (void)data;
    const struct plan *plan = runner->plan;
    runner->progress.total_ns =
        order_total(plan, record_extra_trials(&runner->basis), runner->states).estimate_ns;
    if (runner->basis.stopping.budget_ns)
        runner->progress.deadline = runner->basis.start + runner->basis.stopping.budget_ns;
    for (int round = CALIBRATION_ROUND; round <= 0 || round_was_run(runner, round - 1); round++)
        for (guint i = 0; i < plan->cases->len && !must_stop(runner); i++)
            run_round(runner, i, round);
    if (must_stop(runner))
        return;
    report_unsettled_cases(runner);
    for (guint i = 0; i < plan->cases->len; i++)
        report_missing_failures(runner, plan->cases->pdata[i]);
}

static void record_fitness(struct runner *runner, struct run_context *context)
{
    fitness_record(runner->fitness, conditions_read("", runner->topology), context);
}

static bool open_output(struct runner *runner, struct runner_output output, GError **error)
{
    if (output.resume) {
        resume_output(runner, output.path, error);
    } else {
        struct run_context *context =
            record_context(runner->plan, runner->topology, &runner->basis);
        record_fitness(runner, context);
        runner->writer = result_writer_open(output.path, output.force, context, error);
    }
    return runner->writer != NULL;
}

static enum run_end finish(struct runner *runner, const char *path, bool resumable, GError **error)
{
    bool interrupted = child_interrupted();
    record_fitness(runner, result_writer_context(runner->writer));
    if (!runner->error && result_writer_finish(runner->writer, !interrupted, &runner->error))
        return interrupted ? RUN_INTERRUPTED : runner->any_failed ? RUN_FAILED : RUN_DONE;
    g_set_error(error, runner->error->domain, 0,
                "%s. The finished trials are in '%s" RESULT_JOURNAL_SUFFIX "'; mend that, then %s",
                runner->error->message, path,
                resumable ? "go on with --resume" : "start again with --force");
    g_clear_error(&runner->error);
    return RUN_ERROR;
}

enum run_end runner_drive(struct plan *plan, const struct topology *topology,
                          struct run_basis basis, struct runner_output output,
                          runner_driver *driver, void *data, GError **error)
{
    g_autoptr(GHashTable) states = pool_states_new();
    g_autofree double *round_ns = g_new0(double, plan->cases->len);
    struct runner runner = {
        .plan = plan,
        .topology = topology,
        .basis = basis,
        .fitness = fitness_begin(plan, topology_cpu_count(topology), conditions_read("", topology)),
        .conditions_saved_at = timing_now(),
        .states = states,
        .round_ns = round_ns,
    };
    enum run_end status = RUN_ERROR;
    if (open_output(&runner, output, error)) {
        for (guint i = 0; i < plan->cases->len; i++)
            add_known_failures(&runner, plan->cases->pdata[i]);
        progress_begin(&runner.progress, 0);
        driver(&runner, result_writer_context(runner.writer), data);
        progress_end(&runner.progress);
        status = finish(&runner, output.path, driver == run_rounds, error);
    }
    result_writer_free(runner.writer);
    fitness_free(runner.fitness);
    return status;
}

enum run_end runner_run(struct plan *plan, const struct topology *topology, struct run_basis basis,
                        struct runner_output output, GError **error)
{
    return runner_drive(plan, topology, basis, output, run_rounds, NULL, error);
}
