#include "harness/runner.h"

#include "harness/child.h"
#include "harness/launch.h"
#include "harness/progress.h"
#include "harness/schedule.h"
#include "results/json_fields.h"

struct runner {
    const struct run_basis *basis;
    struct result_writer *writer;
    struct progress progress;
    int rounds;
    int failures;
    GError *error; /* From the writer; it ends the run. */
};

static bool must_stop(const struct runner *runner)
{
    return runner->error || child_interrupted();
}

static void record_unsupported(struct runner *runner, const struct plan_case *plan_case)
{
    for (guint i = 0; i < plan_case->entries->len && !runner->error; i++) {
        const struct entry *entry = plan_case->entries->pdata[i];
        if (entry->unsupported)
            result_writer_add_failure(
                runner->writer, record_failure(plan_case, entry, "unsupported", entry->unsupported),
                &runner->error);
    }
}

/* It gets no more rounds: each could cost a whole deadline, and one failure disqualifies it. */
static void retire(struct runner *runner, const struct plan_case *plan_case, struct entry *entry,
                   int round, json_object *reply)
{
    const char *status = field_text(reply, "status");
    const char *reason = field_text(reply, "reason");
    entry->failed = true;
    runner->failures++;
    runner->progress.total_ns -= (plan_case->rounds - 1 - round) * schedule_estimate_ns(entry, 0);
    progress_say(&runner->progress, "poolbench: %s failed (%s): %s", entry->name, status, reason);
    result_writer_add_failure(runner->writer, record_failure(plan_case, entry, status, reason),
                              &runner->error);
}

static void run_trial(struct runner *runner, const struct plan_case *plan_case, struct entry *entry,
                      int round)
{
    g_autofree char *stage = round == CALIBRATION_ROUND
                                 ? g_strdup("calibrating")
                                 : g_strdup_printf("round %d of %d", round + 1, runner->rounds);
    progress_show(&runner->progress, stage, entry->name);
    json_object *reply = launch_trial(runner->basis, plan_case, entry, round);
    if (!reply)
        return;
    runner->progress.done_ns += schedule_estimate_ns(entry, round);
    if (field_text(reply, "status"))
        retire(runner, plan_case, entry, round, reply);
    else if (round == CALIBRATION_ROUND)
        entry->operations = (int64_t)field_number(reply, "operations");
    else
        result_writer_add_row(
            runner->writer,
            record_row(plan_case, entry, round, json_object_object_get(reply, "row")),
            json_object_get(json_object_object_get(reply, "histograms")), &runner->error);
    json_object_put(reply);
}

static void run_round(struct runner *runner, const struct plan_case *plan_case, int round)
{
    g_autoptr(GPtrArray) order = schedule_round(runner->basis->seed, plan_case, round);
    for (guint i = 0; i < order->len && !must_stop(runner); i++)
        run_trial(runner, plan_case, order->pdata[i], round);
}

enum exit_status runner_run(struct plan *plan, const struct run_basis *basis,
                            struct result_writer *writer, GError **error)
{
    struct schedule_total total = schedule_total(plan);
    struct runner runner = {.basis = basis, .writer = writer, .rounds = total.rounds};
    progress_begin(&runner.progress, total.estimate_ns);
    for (guint i = 0; i < plan->cases->len; i++)
        record_unsupported(&runner, plan->cases->pdata[i]);
    for (int round = CALIBRATION_ROUND; round < total.rounds && !must_stop(&runner); round++) {
        for (guint i = 0; i < plan->cases->len; i++) {
            const struct plan_case *plan_case = plan->cases->pdata[i];
            if (round < plan_case->rounds)
                run_round(&runner, plan_case, round);
        }
    }
    progress_end(&runner.progress);

    bool interrupted = child_interrupted();
    if (runner.error || !result_writer_finish(writer, !interrupted, &runner.error)) {
        g_propagate_error(error, runner.error);
        return EXIT_USAGE;
    }
    return interrupted ? EXIT_INTERRUPTED : runner.failures ? EXIT_FAILED : EXIT_DONE;
}
