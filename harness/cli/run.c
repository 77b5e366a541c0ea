#include "harness/cli/run_options.h"
#include "harness/process/child.h"
#include "harness/run/estimate.h"
#include "harness/run/progress.h"
#include "harness/run/resume.h"
#include "harness/run/rounds.h"
#include "results/base/error.h"
#include "results/base/units.h"
#include "results/file/reader.h"
#include "results/print/compare.h"
#include "workloads/runtime/timing.h"

struct run {
    struct run_options options;
    struct resumed_run resumed;
    struct run_basis basis;
    struct topology *topology;
    struct suite *suite;
    struct section *overrides;
    const struct plan *plan;
    int64_t more_ns; /* The time that --resume with only --budget adds to a finished run. */
};

/* Restores the options from the command line that the run saved, for a --resume that names no
 * suite, pool or workload. */
static bool recall_options(struct run *run, GError **error)
{
    g_auto(GStrv) words = resume_command(&run->resumed, run->options.output, error);
    if (!words)
        return false;
    if (g_ascii_strcasecmp(words[1], command_tune.name) == 0)
        return input_error(error,
                           "'%s' is from tune, which cannot be resumed; tune again with --force",
                           run->options.output);
    struct stopping_rule more;
    if (!stopping_parse(NULL, NULL, run->options.budget, &more, error))
        return false;
    run->more_ns = more.budget_ns;
    if (run->more_ns && !resume_is_finished(&run->resumed))
        return input_error(error,
                           "--budget adds time to a finished run, and '%s' is unfinished; resume "
                           "it without --budget first",
                           run->options.output);
    struct run_options typed = run->options;
    run->options = (struct run_options){0};
    guint count = g_strv_length(words) - 1;
    g_autofree char **argv = g_memdup2(words + 1, (count + 1) * sizeof *argv);
    bool parsed = run_options_parse(&run->options, (int)count, argv, error);
    g_free(run->options.output);
    run->options.output = g_steal_pointer(&typed.output);
    run->options.dry_run = typed.dry_run;
    run_options_clear(&typed);
    return parsed;
}

/* Sets the rounds and the horizon. A new run fits them to its budget; a resumed run takes them from
 * its file. */
static bool fit_plan(struct run *run, struct plan *plan, GError **error)
{
    const struct run_options *options = &run->options;
    struct stopping_rule *rule = &run->basis.stopping;
    stopping_plan(rule, run->suite->shared->budget_ns, plan);
    int64_t horizon_ns = plan_longest_horizon_ns(plan);
    if (!run->resumed.writer)
        stopping_fit_horizon(rule, plan);
    g_autofree char *fitted = units_duration((double)plan_longest_horizon_ns(plan));
    if (plan_longest_horizon_ns(plan) < horizon_ns)
        fprintf(stderr, "poolbench: note: the budget shortens the horizon to %s\n", fitted);
    if (!estimate_check_size(plan, error) ||
        !run_options_check_machine(options, run->topology, error))
        return false;
    if (run->resumed.writer && !resume_adopt(&run->resumed, options->output, plan, run->topology,
                                             options->seed != NULL, &run->basis, error))
        return false;
    if (run->more_ns)
        resume_extend(&run->resumed, run->more_ns, plan, rule);
    return true;
}

/* Builds the plan, which never changes after this function returns. */
static const struct plan *make_plan(struct run *run, GError **error)
{
    const struct run_options *options = &run->options;
    struct sweep_rules rules = {.topology = run->topology};
    run->overrides = section_new();
    run->suite = options->suite || !options->of_section[SECTION_WORKLOAD]
                     ? suite_load(options->suite ? options->suite : "quick", rules, error)
                     : suite_new();
    if (!run->suite || !run_options_read_section(options, rules, run->overrides, error))
        return NULL;
    struct plan *plan = plan_new(run->suite, run->overrides, run->topology, error);
    if (plan && !fit_plan(run, plan, error))
        g_clear_pointer(&plan, plan_free);
    return plan;
}

static bool open_saved_run(struct run *run, GError **error)
{
    const struct run_options *options = &run->options;
    bool recalls = !run_options_describe_plan(options);
    enum resume_mode mode = options->dry_run             ? RESUME_TO_READ
                            : recalls && options->budget ? RESUME_TO_EXTEND
                                                         : RESUME_TO_FINISH;
    return resume_open(options->output, mode, &run->resumed, error) &&
           (!recalls || recall_options(run, error));
}

static bool prepare(struct run *run, int argc, char **argv, GError **error)
{
    const struct run_options *options = &run->options;
    if (!run_options_parse(&run->options, argc, argv, error) ||
        (options->resume && !open_saved_run(run, error)))
        return false;
    run->topology = topology_load(NULL, error);
    if (run->topology && run_options_read_basis(options, &run->basis, error))
        run->plan = make_plan(run, error);
    return run->plan != NULL;
}

static void warn_of_short_budget(const struct run *run)
{
    double needed_ns = estimate_total(run->plan).estimate_ns;
    g_autofree char *needed = progress_clock_text(needed_ns);
    if (!run->resumed.writer && run->basis.stopping.budget_from_user &&
        needed_ns > (double)run->basis.stopping.budget_ns)
        fprintf(stderr,
                "poolbench: warning: the planned rounds take about %s, so the budget will cut them "
                "short; raise it, or run fewer cases or shorter trials\n",
                needed);
}

static enum exit_status measure(struct run *run, GError **error)
{
    const struct run_options *options = &run->options;
    if (run->more_ns && !result_writer_reopen(run->resumed.writer, error))
        return EXIT_USAGE;
    if (resume_is_finished(&run->resumed)) {
        command_say("the run had already finished; --resume with --budget alone adds time");
        bool as_expected = resume_went_as_expected(&run->resumed, run->plan);
        resume_clear(&run->resumed);
        return as_expected ? EXIT_DONE : EXIT_FAILED;
    }
    child_catch_interrupts();
    bool resume = run->resumed.writer != NULL;
    if (options->resume && !resume)
        fprintf(stderr, "poolbench: nothing was saved, so the run starts from the beginning\n");
    if (!resume)
        run->basis.speed = speed_measure(run->topology);
    struct runner_output output = run_options_begin_output(&run->options);
    output.resumable = true;
    output.prints_warnings = true;
    output.resumed = resume ? &run->resumed : NULL;
    return run_exit_status(
        runner_drive(run->plan, run->topology, run->basis, output, rounds_run, NULL, error));
}

static void print_results(const char *path, GError **error)
{
    struct result_set *set = result_set_load(path, error);
    if (!set)
        return;
    struct answer *answer = answer_new(analysis_new(set, NULL, NULL));
    compare_print_answer(answer, stdout);
    fflush(stdout);
    answer_free(answer);
    result_set_free(set);
    fprintf(stderr,
            "The results are in %s; 'poolbench compare' and 'poolbench report' show more.\n", path);
}

static enum exit_status execute(struct run *run, GError **error)
{
    warn_of_short_budget(run);
    if (run->options.dry_run) {
        estimate_print(run->plan, stdout);
        const struct stopping_rule *rule = &run->basis.stopping;
        g_autofree char *budget = progress_clock_text((double)rule->budget_ns);
        if (rule->budget_given)
            printf("Cases that those rounds do not settle get more, within %s in all.\n", budget);
        else if (rule->budget_ns || rule->precision > 0)
            puts("Cases that those rounds do not settle get more.");
        if (!rule->budget_given && plan_longest_horizon_ns(run->plan))
            puts("A case whose short trials disagree with its long one goes on in long trials.");
        return EXIT_DONE;
    }
    enum exit_status status = measure(run, error);
    const char *path = run->options.output;
    g_autofree char *quoted = g_shell_quote(path);
    if (status == EXIT_INTERRUPTED)
        fprintf(stderr,
                "Interrupted. The finished trials are in %s; go on with\n"
                "  poolbench run --resume -o %s\n",
                path, quoted);
    else if (status != EXIT_USAGE)
        print_results(path, error);
    return status;
}

static enum exit_status run_main(int argc, char **argv, GError **error)
{
    struct run run = {.basis.start = timing_now()};
    enum exit_status status = prepare(&run, argc, argv, error) ? execute(&run, error) : EXIT_USAGE;
    g_clear_pointer(&run.plan, plan_free);
    g_clear_pointer(&run.overrides, section_free);
    g_clear_pointer(&run.suite, suite_free);
    g_clear_pointer(&run.topology, topology_free);
    resume_clear(&run.resumed);
    run_options_clear(&run.options);
    return status;
}

const struct command command_run = {
    .name = "run",
    .arguments = "[SUITE | FILE.ini]",
    .summary = "Measure pools on workloads, save the trials and print the answer",
    .main = run_main,
};
