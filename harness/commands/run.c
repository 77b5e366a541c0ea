#include "harness/child.h"
#include "harness/progress.h"
#include "harness/runner.h"
#include "harness/schedule.h"
#include "results/compare.h"
#include "results/error.h"
#include "workloads/task.h"

#include <errno.h>
#include <string.h>

/* Text is taken as file names, which GLib leaves as typed; the parsers check it. */
struct run_options {
    GStrv of_section[SECTION_PIN + 1];
    char *seed;
    char *output;
    gboolean dry_run;
    gboolean force;
    const char *suite;
    char *command_line;
};

static const char *const section_flags[] = {
    [SECTION_POOL] = "pool",     [SECTION_WORKLOAD] = "workload", [SECTION_SWEEP] = "sweep",
    [SECTION_ROUNDS] = "rounds", [SECTION_TIME] = "time",         [SECTION_PIN] = "pin",
};

static const char details[] =
    "A SPEC is NAME[:key=value,...], such as jdk8:core=2,max=8,queue=array,capacity=64.\n"
    "'poolbench list' explains every pool, workload, key, suite and metric.\n"
    "With neither a suite nor a workload, the quick suite runs.\n\n"
    "Examples:\n"
    "  poolbench run standard -o standard.json\n"
    "  poolbench run --pool jdk6 --pool jdk8 --workload flood:work=1us --sweep workers=1..cpus\n";

static void options_clear(struct run_options *options)
{
    for (size_t i = 0; i < G_N_ELEMENTS(options->of_section); i++)
        g_strfreev(options->of_section[i]);
    g_free(options->seed);
    g_free(options->output);
    g_free(options->command_line);
}

static char *quote_command_line(int argc, char **argv)
{
    GString *line = g_string_new("poolbench");
    for (int i = 0; i < argc; i++) {
        bool plain = g_regex_match_simple("^[\\w./=:,%+-]+$", argv[i], G_REGEX_RAW, 0);
        g_autofree char *word = plain ? g_strdup(argv[i]) : g_shell_quote(argv[i]);
        g_string_append_printf(line, " %s", word);
    }
    return g_string_free(line, false);
}

static bool parse_options(struct run_options *options, int argc, char **argv, GError **error)
{
#define SECTION_OPTION(key, help, argument)                                                     \
    {                                                                                           \
        section_flags[key], 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->of_section[key], help, \
            argument                                                                            \
    }
    const GOptionEntry entries[] = {
        SECTION_OPTION(SECTION_POOL,
                       "A pool; repeat it. The first is the baseline. Replaces a suite's pools "
                       "(jdk6, jdk8, single)",
                       "SPEC"),
        SECTION_OPTION(SECTION_WORKLOAD, "A workload; repeat it", "SPEC"),
        SECTION_OPTION(SECTION_SWEEP, "Run each value of a key; 1..cpus doubles up to the CPUs",
                       "KEY=V1,V2"),
        SECTION_OPTION(SECTION_PIN,
                       "none, compact, cores, spread or a CPU list (cores if there are enough)",
                       "POLICY"),
        SECTION_OPTION(SECTION_ROUNDS, "Trials of each pool on each case (15)", "N"),
        SECTION_OPTION(SECTION_TIME, "The measured time of one trial (50ms)", "DURATION"),
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &options->seed,
         "Fixes the order of trials, the arrivals and the task sizes (random)", "N"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &options->dry_run,
         "List the trials and estimate their time; run nothing", NULL},
        {"force", 0, 0, G_OPTION_ARG_NONE, &options->force, "Overwrite the output", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "The result file (poolbench-DATE-TIME.json)", "FILE"},
        {0},
    };
    options->command_line = quote_command_line(argc, argv);
    if (!command_parse(&command_run, entries, details, &argc, &argv, error))
        return false;
    if (argc > 2)
        return input_error(error,
                           "run takes one suite, but got '%s' and '%s'; repeat --pool, --workload "
                           "or --sweep for each value",
                           argv[1], argv[2]);
    options->suite = argc > 1 ? argv[1] : options->of_section[SECTION_WORKLOAD] ? NULL : "quick";
    if (!options->output) {
        g_autoptr(GDateTime) now = g_date_time_new_now_local();
        options->output = g_date_time_format(now, "poolbench-%Y%m%d-%H%M%S.json");
    }
    return true;
}

static bool read_overrides(const struct run_options *options, int cpus, struct section *overrides,
                           GError **error)
{
    for (size_t key = 0; key < G_N_ELEMENTS(section_flags); key++) {
        for (char **text = options->of_section[key]; text && *text; text++) {
            /* As with any option, the last of a repeated single value wins. */
            if (key >= SECTION_ROUNDS && text[1])
                continue;
            g_autofree char *place = g_strdup_printf("--%s %.80s", section_flags[key], *text);
            if (!section_add(overrides, (enum section_key)key, *text, cpus, place, error))
                return false;
        }
    }
    return true;
}

static bool read_seed(const char *text, uint64_t *seed, GError **error)
{
    guint64 value = g_random_int();
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &value, NULL))
        return input_error(error, "--seed %.40s: write a whole number from 0 to 2^64 - 1", text);
    *seed = value;
    return true;
}

static enum exit_status run_plan(const struct run_options *options, struct plan *plan,
                                 const struct topology *topology, GError **error)
{
    struct run_basis basis = {.command_line = options->command_line};
    if (!read_seed(options->seed, &basis.seed, error))
        return EXIT_USAGE;
    if (options->dry_run) {
        schedule_print(plan, stdout);
        return EXIT_DONE;
    }
    if (!topology_is_this_system(topology)) {
        g_set_error(error, INPUT_ERROR, 0,
                    "an HWLOC_ variable describes another machine, where nothing can be measured; "
                    "unset it, or use --dry-run");
        return EXIT_USAGE;
    }

    child_catch_interrupts();
    basis.steps_per_us = task_calibrate();
    struct result_writer *writer = result_writer_open(
        options->output, options->force, record_context(plan, topology, &basis), error);
    if (!writer)
        return EXIT_USAGE;
    enum exit_status status = runner_run(plan, &basis, writer, error);
    result_writer_free(writer);
    if (status == EXIT_INTERRUPTED)
        fprintf(stderr, "Interrupted. The finished trials are in %s\n", options->output);
    else if (status != EXIT_USAGE && compare_print_file(options->output, stdout, error))
        fprintf(stderr, "The results are in %s\n", options->output);
    return status;
}

static enum exit_status run_on(const struct run_options *options, const struct topology *topology,
                               GError **error)
{
    int cpus = topology_cpu_count(topology);
    enum exit_status status = EXIT_USAGE;
    struct section *overrides = section_new();
    struct suite *suite = options->suite ? suite_load(options->suite, cpus, error) : suite_new();
    struct plan *plan = suite && read_overrides(options, cpus, overrides, error)
                            ? plan_new(suite, overrides, topology, error)
                            : NULL;
    if (plan)
        status = run_plan(options, plan, topology, error);
    g_clear_pointer(&plan, plan_free);
    g_clear_pointer(&suite, suite_free);
    section_free(overrides);
    return status;
}

static enum exit_status run_main(int argc, char **argv, GError **error)
{
    struct run_options options = {0};
    struct topology *topology =
        parse_options(&options, argc, argv, error) ? topology_load(NULL, error) : NULL;
    enum exit_status status = topology ? run_on(&options, topology, error) : EXIT_USAGE;
    g_clear_pointer(&topology, topology_free);
    options_clear(&options);
    return status;
}

const struct command command_run = {
    .name = "run",
    .arguments = "[SUITE | FILE.ini]",
    .summary = "Measure pools on workloads, save the trials and print the comparison",
    .main = run_main,
};
