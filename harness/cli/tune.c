#include "harness/cli/run_options.h"
#include "harness/process/child.h"
#include "harness/tune/findings.h"
#include "harness/tune/target_text.h"
#include "plots/draw/files.h"
#include "plots/figures/tuning.h"
#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/base/suggest.h"
#include "results/file/context_json.h"
#include "results/file/reader.h"
#include "results/print/json_output.h"
#include "workloads/runtime/timing.h"
#include "workloads/tasks/value.h"

#include <math.h>
#include <string.h>

static const char details[] =
    "A target is a list of METRIC<LIMIT, with any of < <= = >= >; 'poolbench list metrics' has "
    "the\n"
    "names. tasks_rejected=0 is implied unless it gives another limit, such as tasks_rejected<1%.\n"
    "With a deadline in the workload, 'tasks_on_time>99%' counts rejected tasks as late instead.\n"
    "The cheapest has the fewest threads. Unless given one, tune searches the size; with rate as "
    "the\n"
    "swept key, it finds the highest load of one configuration. It simulates Java's executors\n"
    "first, and measures only the finalists. It exits 1 if nothing meets the target.\n\n"
    "Examples:\n"
    "  poolbench tune --pool jdk8 --workload trace:file=access.log,log=nginx \\\n"
    "      --target 'latency_p99_ns<250ms' --headroom 30%\n"
    "  poolbench tune --pool jdk8 --workload 'open:rate=800,sleep=exp(5ms),surge=3,deadline=50ms' "
    "\\\n"
    "      --sweep max-wait=10ms,20ms,40ms --target 'tasks_on_time>95%'\n"
    "  poolbench tune --pool jdk8 --workload 'open:rate=1280,sleep=exp(5ms)' \\\n"
    "      --sweep workers=6,7,8,9,10,12 --target 'latency_p99_ns<30ms'\n"
    "  poolbench tune --pool jdk8:workers=8 --workload 'open:sleep=exp(5ms)' \\\n"
    "      --sweep rate=800,1000,1200,1400,1600 --target 'latency_p99_ns<30ms'\n";

struct tune {
    struct run_options options;
    GStrv targets;
    char *format, *cpus, *headroom;
    bool as_json;
    struct run_basis basis;
    struct topology *topology;
    struct suite *suite;
    struct section *section;
    struct plan *plan;
    struct tuning tuning;
    struct findings *findings; /* NULL until the search has ended. */
};

static bool read_format_and_cpus(struct tune *tune, GError **error)
{
    static const char *const formats[] = {"text", "json", NULL};
    int format = suggest_choice("format", tune->format ? tune->format : "text", formats, error);
    if (format < 0)
        return false;
    tune->as_json = format == 1;
    static const struct key cpus = {.name = "cpus", KEY_FACTOR, .min = 0.01, POOL_MAX_THREADS};
    if (tune->cpus && !value_parse(&cpus, tune->cpus, &tune->tuning.stated_cpus, NULL))
        return input_error(error, "--cpus %.40s: write a number from %g to %g, such as 1.5",
                           tune->cpus, cpus.min, cpus.max);
    return true;
}

static bool read_headroom(struct tune *tune, GError **error)
{
    static const struct key headroom = {.name = "headroom", KEY_PERCENT, .max = 10};
    double share = 0;
    if (tune->headroom && !(g_str_has_suffix(tune->headroom, "%") &&
                            value_parse(&headroom, tune->headroom, &share, NULL)))
        return input_error(error,
                           "--headroom %.40s: write the extra traffic as a percentage from 0%% to "
                           "%g%%, such as 30%%",
                           tune->headroom, 100 * headroom.max);
    /* Headroom is simulated in whole percents. The small offset keeps 7% from rounding up to 8%. */
    tune->tuning.headroom_percent = (int)ceil(100 * share - 1e-9);
    return true;
}

static bool parse_options(struct tune *tune, int argc, char **argv, GError **error)
{
    struct run_options *options = &tune->options;
    GStrv *given = options->of_section;
    const GOptionArg list = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionEntry entries[] = {
        {"pool", 0, 0, list, &given[SECTION_POOL],
         "A pool, with the keys that are not swept; repeat it to search several", "SPEC"},
        {"workload", 0, 0, list, &given[SECTION_WORKLOAD], "The traffic", "SPEC"},
        {"sweep", 0, 0, list, &given[SECTION_SWEEP],
         "The values of a pool's key to search; repeat it for each key", "KEY=V1,V2"},
        {"target", 0, 0, list, &tune->targets,
         "What must hold, such as 'latency_p99_ns<50ms,tasks_rejected=0'", "TARGET"},
        {"headroom", 0, 0, G_OPTION_ARG_FILENAME, &tune->headroom,
         "The winner must also meet the target, in simulation, with this much more traffic", "30%"},
        {"rounds", 0, 0, list, &given[SECTION_ROUNDS],
         "The most fresh trials that confirming a winner may take (30)", "N"},
        {"time", 0, 0, list, &given[SECTION_TIME],
         "The measured time of one trial (long enough for the target)", "DURATION"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &options->dry_run,
         "Give the simulation's answer, or else list the configurations; measure nothing", NULL},
        {"cpus", 0, 0, G_OPTION_ARG_FILENAME, &tune->cpus,
         "Production's CPUs, for the simulation (this machine's)", "N"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &tune->format, "text (the default) or json",
         "FORMAT"},
        {0},
    };
    if (!run_options_parse_for(&command_tune, entries, details, options, &argc, &argv, error))
        return false;
    if (argc > 1)
        return input_error(error,
                           "tune takes no operand, but got '%.80s'; put each spec and the target "
                           "in quotes, and repeat --pool or --sweep for each value",
                           argv[1]);
    if (!given[SECTION_POOL])
        return input_error(error, "tune needs a pool; add one such as --pool jdk8");
    if (!given[SECTION_WORKLOAD] || given[SECTION_WORKLOAD][1])
        return input_error(error, "tune needs exactly one workload, such as --workload "
                                  "'open:rate=1280,sleep=exp(5ms)'");
    g_autofree char *target = tune->targets ? g_strjoinv(",", tune->targets) : g_strdup("");
    return target_parse(target, &tune->tuning.target, error) && read_format_and_cpus(tune, error) &&
           read_headroom(tune, error) && run_options_read_basis(options, &tune->basis, error);
}

/* Plans twice if tune must choose the sizes: the first plan reads the traffic, which determines the
 * sizes for the second. */
static bool make_plan(struct tune *tune, GError **error)
{
    /* The most sizes to take from a range such as workers=1..500. The limit is lower with several
     * sweeps, because their values multiply. */
    enum { MOST_ALONE = 128, MOST_AMONG_OTHERS = 16 };
    GStrv sweeps = tune->options.of_section[SECTION_SWEEP];
    struct sweep_rules rules = {tune->topology,
                                sweeps && sweeps[1] ? MOST_AMONG_OTHERS : MOST_ALONE};
    if (run_options_read_section(&tune->options, rules, tune->section, error))
        tune->plan = plan_new(tune->suite, tune->section, tune->topology, error);
    struct sweep *sizes =
        tune->plan ? tuning_choose_sizes(&tune->tuning, tune->plan, tune->section) : NULL;
    if (sizes) {
        plan_free(tune->plan);
        section_take_sweep(tune->section, sizes, "the search of sizes");
        tune->plan = plan_new(tune->suite, tune->section, tune->topology, error);
    }
    return tune->plan != NULL;
}

static bool prepare(struct tune *tune, int argc, char **argv, GError **error)
{
    if (!parse_options(tune, argc, argv, error))
        return false;
    tune->topology = topology_load(NULL, error);
    if (!tune->topology || !run_options_check_machine(&tune->options, tune->topology, error))
        return false;
    tune->tuning.machine_cpus = fmin(topology_cpu_count(tune->topology), tune->topology->quota);
    tune->tuning.seed = tune->basis.seed;
    if (!make_plan(tune, error) || !tuning_prepare(&tune->tuning, tune->plan, tune->section, error))
        return false;
    tuning_print_notes(&tune->tuning, stderr);
    return true;
}

/* Writes the charts into a folder that is named after the result file. */
static void write_figures(const GPtrArray *charts, const char *result_path, bool force)
{
    size_t stem =
        strlen(result_path) - (g_str_has_suffix(result_path, ".json") ? strlen(".json") : 0);
    g_autofree char *folder = g_strdup_printf("%.*s-figures", (int)stem, result_path);
    const char *const kinds[] = {figure_tuning.name, figure_traffic.name, NULL};
    g_autoptr(GError) error = NULL;
    /* Go on even with no charts if the folder exists, to remove those left by an earlier search. */
    if (charts->len == 0 && !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!files_write_charts(charts, kinds, IMAGE_SVG, folder, force, paths, &error))
        fprintf(stderr, "poolbench: warning: no figure: %s\n", error->message);
    else
        for (guint i = 0; i < paths->len; i++)
            fprintf(stderr, "A figure is in %s\n", (char *)paths->pdata[i]);
}

static void draw_results(struct result_set *set, bool force)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    g_ptr_array_add(sets, set);
    g_autoptr(GPtrArray) charts = figure_charts(&figure_tuning, sets);
    g_ptr_array_extend_and_steal(charts, figure_charts(&figure_traffic, sets));
    write_figures(charts, set->path, force);
}

static void draw_simulation(const struct run_options *options, const struct tuning_record *record)
{
    g_autoptr(GPtrArray) charts = traffic_charts_of_record(record);
    if (!options->output || options->force || !g_file_test(options->output, G_FILE_TEST_EXISTS))
        write_figures(charts, options->output ? options->output : "poolbench-dry-run",
                      options->force);
    else if (charts->len > 0)
        fprintf(stderr,
                "poolbench: note: the figures of %s are kept; add --force to replace them\n",
                options->output);
}

static void print_findings(const struct tune *tune)
{
    struct run_context *context = run_context_new();
    findings_record(tune->findings, run_context_add_tuning(context));
    if (tune->as_json) {
        g_autoptr(json_object) root = json_object_new_object();
        json_object_object_add(root, "winner", NULL); /* It stays null if there is no winner. */
        tuning_into_json(context->tuning, root);
        json_output_print(root, stdout);
    } else if (tune->options.dry_run && tune->tuning.not_simulated) {
        tuning_print_trials(&tune->tuning, stdout);
    } else {
        findings_print(tune->findings, stdout);
    }
    fflush(stdout);
    if (tune->options.dry_run)
        draw_simulation(&tune->options, context->tuning);
    run_context_free(context);
}

static enum exit_status preview(struct tune *tune)
{
    tune->findings = findings_new(&tune->tuning);
    print_findings(tune);
    return tune->tuning.not_simulated || tune->findings->winner ? EXIT_DONE : EXIT_FAILED;
}

static void measure_and_record(struct runner *runner, struct run_context *context, void *data)
{
    struct tune *tune = data;
    tuning_measure(&tune->tuning, runner, context->plan);
    tune->findings = findings_new(&tune->tuning);
    findings_record(tune->findings, run_context_add_tuning(context));
}

static enum exit_status search(struct tune *tune, GError **error)
{
    child_catch_interrupts();
    tune->basis.speed = speed_measure(tune->topology);
    struct runner_output output = run_options_begin_output(&tune->options);
    const char *path = output.path;
    enum exit_status status = run_exit_status(runner_drive(
        tune->plan, tune->topology, tune->basis, output, measure_and_record, tune, error));
    if (status == EXIT_USAGE)
        return status;
    print_findings(tune);
    fprintf(stderr, "%s in %s\n",
            status == EXIT_INTERRUPTED ? "Interrupted. The finished trials are" : "The trials are",
            path);
    struct result_set *set = status == EXIT_INTERRUPTED ? NULL : result_set_load(path, NULL);
    if (set)
        draw_results(set, tune->options.force);
    result_set_free(set);
    return status == EXIT_DONE && !tune->findings->winner ? EXIT_FAILED : status;
}

static enum exit_status tune_main(int argc, char **argv, GError **error)
{
    struct tune tune = {
        .basis.start = timing_now(), .suite = suite_new(), .section = section_new()};
    enum exit_status status = EXIT_USAGE;
    if (prepare(&tune, argc, argv, error))
        status = tune.options.dry_run ? preview(&tune) : search(&tune, error);
    g_clear_pointer(&tune.findings, findings_free);
    candidates_clear(&tune.tuning.pools);
    g_clear_pointer(&tune.plan, plan_free);
    section_free(tune.section);
    suite_free(tune.suite);
    g_clear_pointer(&tune.topology, topology_free);
    g_strfreev(tune.targets);
    g_free(tune.format);
    g_free(tune.cpus);
    g_free(tune.headroom);
    run_options_clear(&tune.options);
    return status;
}

const struct command command_tune = {
    .name = "tune",
    .arguments = "--pool SPEC --workload SPEC [--sweep KEY=V1,V2] --target TARGET",
    .summary = "Find the cheapest configuration, or the highest load, that meets a target",
    .main = tune_main,
};
