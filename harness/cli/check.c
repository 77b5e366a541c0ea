/* The `check` command stresses each pool, and prints a line for each property. */
#include "harness/check/check.h"
#include "harness/check/probe.h"
#include "harness/cli/command.h"
#include "harness/process/child.h"
#include "results/base/error.h"
#include "results/base/suggest.h"
#include "workloads/tasks/value.h"

static char *describe_properties(void)
{
    GString *text = g_string_new("Properties:\n");
    for (size_t i = 0; properties[i]; i++)
        g_string_append_printf(text, "  %-*s  %s\n", CHECK_PROPERTY_WIDTH, properties[i]->name,
                               properties[i]->summary);
    g_string_append(text, "\nA spec that sets workers is checked at that size alone.\n\n"
                          "Examples:\n"
                          "  poolbench check --pool jdk8 --pool ./mine.so\n"
                          "  poolbench check --pool ./mine.so --only destroy --time 5m\n");
    return g_string_free(text, false);
}

static bool choose_properties(struct check *check, char **only, GError **error)
{
    g_autoptr(GArray) names = g_array_new(true, false, sizeof(const char *));
    for (size_t i = 0; properties[i]; i++)
        g_array_append_val(names, properties[i]->name);
    check->chosen = only ? 0 : ~0U;
    for (; only && *only; only++) {
        int index = suggest_choice("property", *only, (const char *const *)names->data, error);
        if (index < 0)
            return false;
        check->chosen |= 1U << index;
    }
    return true;
}

static bool read_options(struct check *check, int argc, char **argv, GError **error)
{
    g_auto(GStrv) specs = NULL;
    g_auto(GStrv) only = NULL;
    g_autofree char *seed = NULL;
    g_autofree char *time = NULL;
    g_autofree char *format = NULL;
    const GOptionEntry options[] = {
        {"pool", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &specs, "A pool; repeat it", "SPEC"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &only, "Check just this property; repeat it",
         "PROPERTY"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Fixes the gaps, bursts and trees (random)",
         "N"},
        {"time", 0, 0, G_OPTION_ARG_FILENAME, &time,
         "Repeat the properties for this long on each pool (once each)", "DURATION"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format, "text or json (text)", "FORMAT"},
        {0},
    };
    g_autofree char *details = describe_properties();
    if (!command_parse(&command_check, options, details, &argc, &argv, error))
        return false;
    if (argc > 1)
        return input_error(error, "check takes no operand, but got '%.80s'; put --pool before it",
                           argv[1]);
    static const struct key time_key = {
        .name = "time", .type = KEY_DURATION, .max = 7 * 24 * 3600e9};
    if (!command_read_seed(seed, &check->seed, error) ||
        (time && !value_parse(&time_key, time, &check->time_ns, error)) ||
        !command_read_format(format, &check->as_json, error) ||
        !choose_properties(check, only, error))
        return false;
    if (!specs)
        return input_error(error, "check needs a pool; add --pool SPEC, such as --pool ./mine.so");
    return check_add_pools(check, specs, error);
}

static enum exit_status check_main(int argc, char **argv, GError **error)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func(resolved_pool_free);
    struct check check = {.pools = pools};
    child_catch_interrupts();
    bool passed = false;
    if (!read_options(&check, argc, argv, error) || !check_run(&check, &passed, error))
        return child_interrupted() ? EXIT_INTERRUPTED : EXIT_USAGE;
    return passed ? EXIT_DONE : EXIT_FAILED;
}

const struct command command_check = {
    .name = "check",
    .arguments = "--pool SPEC...",
    .summary = "Stress pools for lost tasks, lost wake-ups and other faults",
    .main = check_main,
};

static enum exit_status probe_main(int argc, char **argv, GError **error)
{
    (void)argc;
    (void)argv;
    return probe_run(error) ? EXIT_DONE : EXIT_USAGE;
}

const struct command command_probe = {.name = "probe", .main = probe_main};
