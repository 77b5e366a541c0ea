/* The `check` command stresses each pool, and prints a line for each property. */
#include "harness/check/check.h"
#include "harness/check/probe.h"
#include "harness/cli/command.h"
#include "harness/process/child.h"
#include "results/base/error.h"
#include "results/base/suggest.h"
#include "workloads/runtime/timing.h"
#include "workloads/tasks/value.h"

#include <stdio.h>

struct check {
    GPtrArray *pools;
    uint64_t seed;
    unsigned chosen; /* Bit i is set if properties[i] is to be checked. */
    int64_t time_ns; /* How long to check each pool; 0 means a single round. */
    bool as_json;
    struct listing *listing;
};

static char *describe_properties(void)
{
    GString *text = g_string_new("Properties:\n");
    for (size_t i = 0; properties[i]; i++)
        g_string_append_printf(text, "  %-*s  %s\n", LISTING_NAME_WIDTH, properties[i]->name,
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

static bool read_pools(struct check *check, char **specs, GError **error)
{
    if (!specs)
        return input_error(error, "check needs a pool; add --pool SPEC, such as --pool ./mine.so");
    bool any_loads = false;
    for (; *specs; specs++) {
        struct checked_pool *pool = checked_pool_new(*specs, error);
        if (!pool)
            return false;
        g_ptr_array_add(check->pools, pool);
        any_loads |= !pool->resolved->source->broken;
    }
    const struct checked_pool *first = check->pools->pdata[0];
    return any_loads ||
           input_error(error, "%s: %s", first->resolved->place, first->resolved->source->broken);
}

static bool read_time(struct check *check, const char *text, GError **error)
{
    static const struct key key = {.name = "time", .type = KEY_DURATION, .max = 7 * 24 * 3600e9};
    return !text || value_parse(&key, text, &check->time_ns, error);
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
    return command_read_seed(seed, &check->seed, error) && read_time(check, time, error) &&
           command_read_format(format, &check->as_json, error) &&
           choose_properties(check, only, error) && read_pools(check, specs, error);
}

/* Counts the chosen properties, from index `first` on, that apply to the pool. */
static int count_to_try(const struct check *check, const struct checked_pool *pool, int first)
{
    int count = 0;
    for (int i = first; properties[i]; i++)
        count += (check->chosen & 1U << i) &&
                 !property_obstacle(properties[i], &pool->resolved->source->design);
    return count;
}

static enum exit_status check_pool(const struct check *check, const struct checked_pool *pool,
                                   GError **error)
{
    char *broken = pool->resolved->source->broken;
    if (broken) {
        listing_add(check->listing, pool, "load",
                    &(struct outcome){.kind = OUTCOME_FAILED, .detail = broken});
        return EXIT_FAILED;
    }
    if (pool->policy_replaced)
        fprintf(stderr,
                "poolbench: note: %s is checked with reject=abort, since its own policy hides "
                "which tasks were rejected\n",
                pool->label);
    enum exit_status status = EXIT_DONE;
    const int64_t end = timing_now() + check->time_ns;
    for (int i = 0; properties[i]; i++) {
        if (!(check->chosen & 1U << i))
            continue;
        int64_t now = timing_now(), sharers = count_to_try(check, pool, i);
        struct attempt attempt = {pool, i, check->seed, now + (end - now) / MAX(sharers, 1)};
        struct outcome outcome;
        if (!outcome_find(&attempt, &outcome, error))
            return child_interrupted() ? EXIT_INTERRUPTED : EXIT_USAGE;
        listing_add(check->listing, pool, properties[i]->name, &outcome);
        if (outcome.kind == OUTCOME_FAILED)
            status = EXIT_FAILED;
        outcome_clear(&outcome);
    }
    return status;
}

static enum exit_status check_main(int argc, char **argv, GError **error)
{
    g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func(checked_pool_free);
    struct check check = {.pools = pools};
    child_catch_interrupts();
    if (!read_options(&check, argc, argv, error))
        return child_interrupted() ? EXIT_INTERRUPTED : EXIT_USAGE;
    check.listing = listing_begin(pools, check.seed, check.as_json);
    enum exit_status worst = EXIT_DONE;
    for (guint i = 0; i < pools->len && worst <= EXIT_FAILED; i++) {
        enum exit_status status = check_pool(&check, pools->pdata[i], error);
        worst = MAX(worst, status);
    }
    listing_end(check.listing, worst == EXIT_DONE);
    return worst;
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
    return driver_run(error) ? EXIT_DONE : EXIT_USAGE;
}

const struct command command_probe = {.name = "probe", .main = probe_main};
