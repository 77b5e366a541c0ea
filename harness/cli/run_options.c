#include "harness/cli/run_options.h"

#include "results/base/error.h"
#include "results/base/text.h"
#include "results/file/journal.h"

#include <signal.h>
#include <stdio.h>

static const char details[] =
    "A SPEC is NAME[:key=value,...], such as jdk8:core=2,max=8,queue=array,capacity=64.\n"
    "'poolbench list' explains every pool, workload, key, suite and metric.\n"
    "With neither a suite nor a workload, the quick suite runs.\n\n"
    "Examples:\n"
    "  poolbench run standard -o standard.json\n"
    "  poolbench run --pool jdk6 --pool jdk8 --workload flood:work=1us --sweep workers=1..cpus\n";

void run_options_clear(struct run_options *options)
{
    for (size_t i = 0; i < G_N_ELEMENTS(options->of_section); i++)
        g_strfreev(options->of_section[i]);
    g_free(options->suite);
    g_free(options->seed);
    g_free(options->margin);
    g_free(options->precision);
    g_free(options->budget);
    g_free(options->output);
    g_free(options->command_line);
    *options = (struct run_options){0};
}

static char *quote_command_line(int argc, char **argv)
{
    GString *line = g_string_new("poolbench");
    for (int i = 0; i < argc; i++) {
        g_autofree char *word = text_for_shell(argv[i]);
        g_string_append_printf(line, " %s", word);
    }
    return g_string_free(line, false);
}

#define SECTION_OPTION(key, help, argument)                                                   \
    {                                                                                         \
        section_keys[key].name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->of_section[key], \
            help, argument                                                                    \
    }

bool run_options_parse_for(const struct command *command, const GOptionEntry *own, const char *help,
                           struct run_options *options, int *argc, char ***argv, GError **error)
{
    const GOptionEntry shared[] = {
        SECTION_OPTION(SECTION_PIN,
                       "none, compact, cores, spread, slow or a CPU list (usually cores)",
                       "POLICY"),
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &options->seed,
         "Fixes the order of trials, the arrivals and the task sizes (random)", "N"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &options->force, "Overwrite the output", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "The result file (poolbench-DATE-TIME.json)", "FILE"},
    };
    g_autoptr(GArray) entries = g_array_new(true, true, sizeof(GOptionEntry));
    for (; own->long_name; own++)
        g_array_append_vals(entries, own, 1);
    g_array_append_vals(entries, shared, G_N_ELEMENTS(shared));
    options->command_line = quote_command_line(*argc, *argv);
    if (!command_parse(command, &g_array_index(entries, GOptionEntry, 0), help, argc, argv, error))
        return false;
    return !options->resume || options->output ||
           input_error(error, "--resume needs to know which run; add -o FILE");
}

struct runner_output run_options_begin_output(struct run_options *options)
{
    signal(SIGPIPE, SIG_IGN); /* Keep running if the reader of our progress goes away. */
    if (options->output)
        return (struct runner_output){.path = options->output, .force = options->force};
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *stem = g_date_time_format(now, "poolbench-%Y%m%d-%H%M%S");
    bool reserved = journal_reserve(stem, &options->output);
    return (struct runner_output){.path = options->output, .force = reserved};
}

bool run_options_parse(struct run_options *options, int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {
        SECTION_OPTION(SECTION_POOL,
                       "A pool; repeat it. The first is the baseline. Replaces a suite's pools "
                       "(jdk6, jdk8, single)",
                       "SPEC"),
        SECTION_OPTION(SECTION_WORKLOAD, "A workload; repeat it", "SPEC"),
        SECTION_OPTION(SECTION_SWEEP, "Run each value of a key; 1..cpus doubles up to the CPUs",
                       "KEY=V1,V2"),
        SECTION_OPTION(SECTION_ROUNDS, "Trials of each pool on each case (until settled)", "N"),
        SECTION_OPTION(SECTION_HORIZON,
                       "Count every cost that a pool shows within this running time (1s)",
                       "DURATION"),
        SECTION_OPTION(SECTION_TIME, "Run every trial for this long, in place of a horizon",
                       "DURATION"),
        {"margin", 0, 0, G_OPTION_ARG_FILENAME, &options->margin,
         "The difference that is too small to matter (5%)", "5%"},
        {"precision", 0, 0, G_OPTION_ARG_FILENAME, &options->precision,
         "Add rounds until each verdict is decided and each interval is this narrow", "2%"},
        {"budget", 0, 0, G_OPTION_ARG_FILENAME, &options->budget,
         "Add rounds until each verdict is decided, but end the run within this time", "DURATION"},
        {"explain", 0, 0, G_OPTION_ARG_NONE, &options->explain,
         "Also count locks, parks and allocations, in separate trials", NULL},
        {"timeline", 0, 0, G_OPTION_ARG_NONE, &options->timeline,
         "Also sample threads, queue, rejections and latency through a separate trial", NULL},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &options->dry_run,
         "List the trials and estimate their time; run nothing", NULL},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &options->resume,
         "Finish the run in the -o file, or with --budget, add that much time to a finished one",
         NULL},
        {0},
    };
    if (!run_options_parse_for(&command_run, entries, details, options, &argc, &argv, error))
        return false;
    if (argc > 2)
        return input_error(error,
                           "run takes one suite, but got '%s' and '%s'; repeat --pool, --workload "
                           "or --sweep for each value",
                           argv[1], argv[2]);
    options->suite = g_strdup(argc > 1 ? argv[1] : NULL);
    return true;
}

bool run_options_read_section(const struct run_options *options, struct sweep_rules rules,
                              struct section *section, GError **error)
{
    section->explain = options->explain;
    section->timeline = options->timeline;
    for (size_t key = 0; key < G_N_ELEMENTS(options->of_section); key++) {
        for (char **text = options->of_section[key]; text && *text; text++) {
            /* If a single-valued option is repeated, the last value wins. */
            if (key >= SECTION_ROUNDS && text[1])
                continue;
            g_autofree char *place = g_strdup_printf("--%s %.80s", section_keys[key].name, *text);
            if (!section_add(section, (enum section_key)key, *text, rules, place, error))
                return false;
        }
    }
    return true;
}

bool run_options_read_basis(const struct run_options *options, struct run_basis *basis,
                            GError **error)
{
    basis->command_line = options->command_line;
    return command_read_seed(options->seed, &basis->seed, error) &&
           stopping_parse(options->margin, options->precision, options->budget, &basis->stopping,
                          error);
}

bool run_options_check_machine(const struct run_options *options, const struct topology *topology,
                               GError **error)
{
    g_autofree char *quota = topology_quota_note(topology);
    if (quota)
        fprintf(stderr, "poolbench: note: %s\n", quota);
    return options->dry_run || topology->this_system ||
           input_error(error, "an HWLOC_ variable describes another machine, where nothing can "
                              "be measured; unset it, or use --dry-run");
}

bool run_options_describe_plan(const struct run_options *options)
{
    bool given = options->suite || options->seed || options->margin || options->precision ||
                 options->explain || options->timeline;
    for (size_t key = 0; key < G_N_ELEMENTS(options->of_section); key++)
        given |= options->of_section[key] != NULL;
    return given;
}

enum exit_status run_exit_status(enum run_end end)
{
    static const enum exit_status statuses[] = {[RUN_DONE] = EXIT_DONE,
                                                [RUN_FAILED] = EXIT_FAILED,
                                                [RUN_INTERRUPTED] = EXIT_INTERRUPTED,
                                                [RUN_ERROR] = EXIT_USAGE};
    return statuses[end];
}
