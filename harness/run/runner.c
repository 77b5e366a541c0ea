#include "harness/run/runner.h"

#include "harness/machine/core_latency.h"
#include "harness/process/child.h"
#include "harness/run/fitness.h"
#include "harness/run/launch.h"
#include "harness/run/order.h"
#include "harness/run/progress.h"
#include "results/base/json_fields.h"
#include "results/file/writer.h"
#include "results/model/result_set.h"
#include "workloads/runtime/timing.h"

struct runner {
    struct plan *plan;
    const struct topology *topology;
    struct run_basis basis;
    struct result_writer *writer;
    struct fitness *fitness;
    struct progress progress;
    GHashTable *pools;         /* By name. */
    GHashTable *failure_names; /* Of those in the file, unsupported ones included. */
    double *round_ns;          /* For each case, what its last round took; 0 before the first. */
    int64_t rows;
    int64_t resumed_at_ns;
    int64_t conditions_saved_at;
    bool any_failed;
    GError *error; /* It ends the run. */
};

static bool must_stop(const struct runner *runner)
{
    return runner->error || child_interrupted();
}

/* The three functions that follow keep the run's state, from new trials and resumed ones alike. */

static void note_row(struct runner *runner, struct case_pool *case_pool, json_object *row)
{
    struct round_value value = {(int)field_number(row, "repetition_index"),
                                field_number(row, field_text(row, "headline"))};
    g_array_append_val(case_pool->headlines, value);
    case_pool->operations = json_object_get_int64(json_object_object_get(row, "iterations"));
    runner->rows++;
    fitness_note_row(runner->fitness, row);
}

/* A pool that fails gets no more rounds: each could cost a whole deadline. */
static void note_failure(struct runner *runner, struct case_pool *case_pool, const char *status,
                         const char *reason)
{
    g_hash_table_add(runner->failure_names, case_pool->name);
    case_pool->failed = g_strcmp0(status, "unsupported") != 0;
    if (!case_pool->failed && !case_pool->unsupported)
        case_pool->unsupported = g_strdup(reason ? reason : status);
    runner->any_failed |= case_pool->failed && g_strcmp0(status, case_pool->expected) != 0;
}

static void replay(void *data, json_object *line)
{
    struct runner *runner = data;
    json_object *row = json_object_object_get(line, "row");
    json_object *failure = json_object_object_get(line, "failure");
    json_object *item = row ? row : failure ? failure : json_object_object_get(line, "explanation");
    const char *name = field_text(item, "name");
    struct case_pool *case_pool = name ? g_hash_table_lookup(runner->pools, name) : NULL;
    if (case_pool && row && field_text(row, "headline")) {
        note_row(runner, case_pool, row);
        runner->resumed_at_ns =
            json_object_get_int64(json_object_object_get(row, "run_elapsed_ns"));
    } else if (case_pool && failure) {
        note_failure(runner, case_pool, field_text(failure, "status"),
                     field_text(failure, "reason"));
    } else if (case_pool) {
        case_pool->explained = true;
    }
}

static void add_failure(struct runner *runner, const struct plan_case *plan_case,
                        struct case_pool *case_pool, const char *status, const char *reason)
{
    note_failure(runner, case_pool, status, reason);
    result_writer_add_failure(runner->writer, record_failure(plan_case, case_pool, status, reason),
                              &runner->error);
}

static void add_known_failures(struct runner *runner, const struct plan_case *plan_case)
{
    for (guint i = 0; i < plan_case->pools->len && !runner->error; i++) {
        struct case_pool *case_pool = plan_case->pools->pdata[i];
        const struct pool_source *source = case_pool->choice->source;
        if (g_hash_table_contains(runner->failure_names, case_pool->name))
            continue;
        if (case_pool->unsupported)
            add_failure(runner, plan_case, case_pool, "unsupported", case_pool->unsupported);
        else if (source->broken)
            add_failure(runner, plan_case, case_pool, status_name(source->broken_status),
                        source->broken);
    }
}

/* Returns the row, if it made one, for the caller to free. */
static json_object *run_trial(struct runner *runner, const struct plan_case *plan_case,
                              struct case_pool *case_pool, int round, double core_latency_ns)
{
    json_object *reply = launch_trial(&runner->basis, plan_case, case_pool, round, &runner->error);
    if (!reply)
        return NULL;
    json_object *row = NULL;
    runner->progress.done_ns += schedule_estimate_ns(case_pool, round) *
                                (round == EXPLAIN_ROUND ? record_extra_trials(&runner->basis) : 1);
    const char *status = field_text(reply, "status");
    if (status) {
        const char *reason = field_text(reply, "reason");
        int rounds_left = MAX(0, plan_case->rounds - 1 - (int)case_pool->headlines->len);
        runner->progress.total_ns -= rounds_left * schedule_estimate_ns(case_pool, 0);
        progress_say(&runner->progress, "poolbench: %s: %s%s: %s", case_pool->name, status,
                     g_strcmp0(status, case_pool->expected) == 0 ? ", as expected" : "", reason);
        add_failure(runner, plan_case, case_pool, status, reason);
    } else if (round == CALIBRATION_ROUND) {
        case_pool->operations = (int64_t)field_number(reply, "operations");
    } else if (round == EXPLAIN_ROUND) {
        json_object *counted = json_object_object_get(reply, "explanation");
        result_writer_add_explanation(
            runner->writer, record_explanation(plan_case, case_pool, counted), &runner->error);
    } else {
        row = record_row(plan_case, case_pool, round, json_object_object_get(reply, "row"));
        field_put_number(row, "core_latency_ns", core_latency_ns);
        field_put_count(row, "run_elapsed_ns", timing_now() - runner->basis.start);
        note_row(runner, case_pool, row);
        result_writer_add_row(runner->writer, json_object_get(row),
                              json_object_get(json_object_object_get(reply, "histograms")),
                              &runner->error);
    }
    json_object_put(reply);
    return row;
}

/* The fewest and most rounds that the case's running pools have; they differ only on resuming. */
static bool round_is_next(const struct plan_case *plan_case, int round, bool *begun)
{
    guint fewest = G_MAXUINT, most = 0;
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = plan_case->pools->pdata[i];
        fewest = case_pool_can_run(case_pool) ? MIN(fewest, case_pool->headlines->len) : fewest;
        most = MAX(most, case_pool->headlines->len);
    }
    *begun = most > (guint)round;
    return fewest == (guint)round;
}

static bool wants_round(const struct runner *runner, const struct plan_case *plan_case, int round,
                        double cost_ns)
{
    bool begun = false;
    if (round >= 0 && !round_is_next(plan_case, round, &begun))
        return false;
    if (begun)
        return true;
    const struct goal *goal = &runner->basis.goal;
    double spent_ns = (double)(timing_now() - runner->basis.start);
    if (goal->budget_ns && spent_ns + cost_ns > (double)goal->budget_ns)
        return false;
    if (round == EXPLAIN_ROUND)
        return record_extra_trials(&runner->basis) > 0;
    return round < plan_case->rounds ||
           (round < plan_case->max_rounds && runner->rows < MAX_TRIALS &&
            result_writer_has_room(runner->writer) && !goal_is_met(goal, plan_case));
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
    json_object *ours = json_object_object_get(result_writer_context(runner->writer), "poolbench");
    result_writer_add_conditions(
        runner->writer,
        fitness_so_far(runner->fitness, conditions_read("", runner->topology), ours),
        &runner->error);
}

static void run_round(struct runner *runner, guint case_index, int round)
{
    const struct plan_case *plan_case = runner->plan->cases->pdata[case_index];
    g_autoptr(GPtrArray) order = schedule_round(runner->basis.seed, plan_case, round);
    double estimate_ns = 0;
    for (guint i = 0; i < order->len; i++)
        estimate_ns += schedule_estimate_ns(order->pdata[i], round);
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
        json_object_put(run_trial(runner, plan_case, case_pool, round, core_latency_ns));
        all_ran &= !case_pool->failed;
    }
    *took_ns = all_ran ? (double)(timing_now() - start) : 0;
    if (round >= 0)
        save_conditions(runner);
}

json_object *runner_trial(struct runner *runner, const struct plan_case *plan_case,
                          struct case_pool *case_pool, int round, const char *stage)
{
    if (must_stop(runner) || !case_pool_can_run(case_pool))
        return NULL;
    progress_show_open_ended(&runner->progress, stage);
    json_object *row = run_trial(runner, plan_case, case_pool, round,
                                 round < 0 ? NAN : core_latency_measure(runner->topology));
    save_conditions(runner);
    return row;
}

/* Whether any pool has run this round, so that some case may want the next. */
static bool round_was_run(const struct plan *plan, int round)
{
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        for (guint j = 0; j < plan_case->pools->len; j++)
            if ((int)((struct case_pool *)plan_case->pools->pdata[j])->headlines->len > round)
                return true;
    }
    return false;
}

static void report_unmet_goals(const struct runner *runner)
{
    const struct goal *goal = &runner->basis.goal;
    guint unmet = 0;
    for (guint i = 0; i < runner->plan->cases->len && (goal->precision > 0 || goal->budget_ns); i++)
        unmet += !goal_is_met(goal, runner->plan->cases->pdata[i]);
    if (unmet)
        progress_say(&runner->progress,
                     "poolbench: %u of %u cases were not settled %s; give a larger --budget", unmet,
                     runner->plan->cases->len,
                     goal->budget_ns ? "within the budget" : "by their last round");
}

/* A declared failure that does not happen is as much a surprise as any other. */
static void report_missing_failures(struct runner *runner, const struct plan_case *plan_case)
{
    for (guint i = 0; i < plan_case->pools->len; i++) {
        const struct case_pool *case_pool = plan_case->pools->pdata[i];
        if (case_pool->expected && !case_pool->failed && case_pool->headlines->len > 0) {
            progress_say(&runner->progress,
                         "poolbench: %s: the suite expects a %s failure, but every trial passed",
                         case_pool->name, case_pool->expected);
            runner->any_failed = true;
        }
    }
}

static void run_rounds(struct runner *runner, json_object *own_context, void *data)
{
    (void)own_context;
    (void)data;
    const struct plan *plan = runner->plan;
    runner->progress.total_ns =
        schedule_total(plan, record_extra_trials(&runner->basis)).estimate_ns;
    if (runner->basis.goal.budget_ns)
        runner->progress.deadline = runner->basis.start + runner->basis.goal.budget_ns;
    for (int round = CALIBRATION_ROUND; round <= 0 || round_was_run(plan, round - 1); round++)
        for (guint i = 0; i < plan->cases->len && !must_stop(runner); i++)
            run_round(runner, i, round);
    if (must_stop(runner))
        return;
    report_unmet_goals(runner);
    for (guint i = 0; i < plan->cases->len; i++)
        report_missing_failures(runner, plan->cases->pdata[i]);
}

static void record_fitness(struct runner *runner, json_object *context)
{
    fitness_record(runner->fitness, conditions_read("", runner->topology),
                   json_object_object_get(context, "poolbench"));
}

static bool open_output(struct runner *runner, struct runner_output output, GError **error)
{
    if (output.resume) {
        runner->writer = result_writer_resume(output.path, replay, runner, error);
        runner->basis.start -= runner->resumed_at_ns;
    } else {
        json_object *context = record_context(runner->plan, runner->topology, &runner->basis);
        record_fitness(runner, context);
        runner->writer = result_writer_open(output.path, output.force, context, error);
    }
    return runner->writer != NULL;
}

static enum exit_status finish(struct runner *runner, const char *path, bool resumable,
                               GError **error)
{
    bool interrupted = child_interrupted();
    record_fitness(runner, result_writer_context(runner->writer));
    if (!runner->error && result_writer_finish(runner->writer, !interrupted, &runner->error))
        return interrupted ? EXIT_INTERRUPTED : runner->any_failed ? EXIT_FAILED : EXIT_DONE;
    g_set_error(error, runner->error->domain, 0,
                "%s. The finished trials are in '%s" RESULT_JOURNAL_SUFFIX "'; mend that, then %s",
                runner->error->message, path,
                resumable ? "go on with --resume" : "start again with --force");
    g_clear_error(&runner->error);
    return EXIT_USAGE;
}

enum exit_status runner_drive(struct plan *plan, const struct topology *topology,
                              struct run_basis basis, struct runner_output output,
                              runner_driver *driver, void *data, GError **error)
{
    g_autoptr(GHashTable) entries = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) failure_names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree double *round_ns = g_new0(double, plan->cases->len);
    for (guint i = 0; i < plan->cases->len; i++) {
        const struct plan_case *plan_case = plan->cases->pdata[i];
        for (guint j = 0; j < plan_case->pools->len; j++) {
            struct case_pool *case_pool = plan_case->pools->pdata[j];
            g_hash_table_insert(entries, case_pool->name, case_pool);
        }
    }
    struct runner runner = {
        .plan = plan,
        .topology = topology,
        .basis = basis,
        .fitness = fitness_begin(plan, topology_cpu_count(topology), conditions_read("", topology)),
        .conditions_saved_at = timing_now(),
        .pools = entries,
        .failure_names = failure_names,
        .round_ns = round_ns,
    };
    enum exit_status status = EXIT_USAGE;
    if (open_output(&runner, output, error)) {
        for (guint i = 0; i < plan->cases->len; i++)
            add_known_failures(&runner, plan->cases->pdata[i]);
        progress_begin(&runner.progress, 0);
        driver(&runner, json_object_object_get(result_writer_context(runner.writer), "poolbench"),
               data);
        progress_end(&runner.progress);
        status = finish(&runner, output.path, driver == run_rounds, error);
    }
    result_writer_free(runner.writer);
    fitness_free(runner.fitness);
    return status;
}

enum exit_status runner_run(struct plan *plan, const struct topology *topology,
                            struct run_basis basis, struct runner_output output, GError **error)
{
    return runner_drive(plan, topology, basis, output, run_rounds, NULL, error);
}
