#include "harness/run/output.h"

#include "harness/process/child.h"
#include "harness/run/fitness.h"
#include "results/file/writer.h"
#include "results/model/result_set.h"
#include "workloads/runtime/timing.h"

struct replay {
    struct runner *runner;
    GHashTable *cases, *pools; /* Both tables are keyed by the pool's name. */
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
        runner_note_row(replay->runner, case_pool, &settings, row);
        row_settings_clear(&settings);
        double elapsed_ns = facts_number(&row->figures, METRIC_RUN_ELAPSED_NS);
        replay->elapsed_ns = elapsed_ns > 0 && elapsed_ns < 0x1p62 ? (int64_t)elapsed_ns : 0;
    } else if (case_pool && failure) {
        runner_note_failure(replay->runner, case_pool, failure->status);
    } else if (case_pool) {
        runner_state(replay->runner, case_pool)->explained = true;
    }
}

static void resume_output(struct runner *runner, const char *path, GError **error)
{
    g_autoptr(GHashTable) cases = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) pools = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runner->plan->cases->len; i++) {
        struct plan_case *plan_case = plan_case_at(runner->plan, i);
        for (guint j = 0; j < plan_case->pools->len; j++) {
            struct case_pool *case_pool = case_pool_at(plan_case, j);
            g_hash_table_insert(cases, case_pool->name, plan_case);
            g_hash_table_insert(pools, case_pool->name, case_pool);
        }
    }
    struct replay replay = {runner, cases, pools, 0};
    runner->writer = result_writer_resume(path, replay_trial, &replay, error);
    runner->basis.start -= replay.elapsed_ns;
}

static void add_known_failures(struct runner *runner, const struct plan_case *plan_case)
{
    for (guint i = 0; i < plan_case->pools->len && !runner->error; i++) {
        const struct case_pool *case_pool = case_pool_at(plan_case, i);
        const struct pool_source *source = case_pool->source;
        if (pool_state_of(runner->states, case_pool).failure_saved)
            continue;
        if (case_pool->unsupported)
            runner_add_failure(runner, case_pool, STATUS_UNSUPPORTED, case_pool->unsupported);
        else if (source->broken)
            runner_add_failure(runner, case_pool, source->broken_status, source->broken);
    }
}

static void record_fitness(struct runner *runner, struct run_context *context, bool aloud)
{
    fitness_record(runner->fitness, conditions_read("", runner->topology), context, aloud);
}

static bool open_output(struct runner *runner, struct runner_output output, GError **error)
{
    if (output.resume) {
        resume_output(runner, output.path, error);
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
