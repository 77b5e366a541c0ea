/* Stresses each pool, and prints a line for each property. */
#include "harness/check/outcome.h"
#include "harness/check/property.h"
#include "harness/process/child.h"
#include "results/base/error.h"
#include "results/base/text.h"

#include <stdio.h>

enum { NAME_WIDTH = 14 };

struct check {
    GPtrArray *pools;
    uint64_t seed;
    unsigned chosen; /* A bit for each index into properties. */
    int label_width;
};

static char *describe_properties(void)
{
    GString *text = g_string_new("Properties:\n");
    for (size_t i = 0; properties[i]; i++)
        g_string_append_printf(text, "  %-*s  %s\n", NAME_WIDTH, properties[i]->name,
                               properties[i]->summary);
    g_string_append(text, "\nA spec that sets workers is checked at that size alone.\n\n"
                          "Example:\n"
                          "  poolbench check --pool jdk8 --pool ./mine.so\n");
    return g_string_free(text, false);
}

static bool read_seed(struct check *check, const char *text, GError **error)
{
    guint64 seed = g_random_int();
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &seed, NULL))
        return input_error(error, "--seed %.40s: write a whole number from 0 to 2^64 - 1", text);
    check->seed = seed;
    return true;
}

static bool choose_properties(struct check *check, char **only, GError **error)
{
    g_autoptr(GArray) names = g_array_new(true, false, sizeof(const char *));
    for (size_t i = 0; properties[i]; i++)
        g_array_append_val(names, properties[i]->name);
    check->chosen = only ? 0 : ~0U;
    for (; only && *only; only++) {
        int index = command_choose("property", *only, (const char *const *)names->data, error);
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
        check->label_width = MAX(check->label_width, text_width(pool->label));
        any_loads |= !pool->choice->source->broken;
    }
    const struct pool_choice *first = ((struct checked_pool *)check->pools->pdata[0])->choice;
    return any_loads || input_error(error, "%s: %s", first->place, first->source->broken);
}

static bool read_options(struct check *check, int argc, char **argv, GError **error)
{
    g_auto(GStrv) specs = NULL;
    g_auto(GStrv) only = NULL;
    g_autofree char *seed = NULL;
    const GOptionEntry options[] = {
        {"pool", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &specs, "A pool; repeat it", "SPEC"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &only, "Check just this property; repeat it",
         "PROPERTY"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, "Fixes the gaps, bursts and trees (random)",
         "N"},
        {0},
    };
    g_autofree char *details = describe_properties();
    if (!command_parse(&command_check, options, details, &argc, &argv, error))
        return false;
    if (argc > 1)
        return input_error(error, "check takes no operand, but got '%.80s'; put --pool before it",
                           argv[1]);
    return read_seed(check, seed, error) && choose_properties(check, only, error) &&
           read_pools(check, specs, error);
}

static void print_line(const struct check *check, const struct checked_pool *pool, const char *name,
                       enum outcome_kind kind, const char *detail)
{
    static const char *const words[] = {
        [OUTCOME_OK] = "ok", [OUTCOME_SKIPPED] = "skipped", [OUTCOME_FAILED] = "FAILED"};
    g_autofree char *tame = text_for_terminal(detail);
    printf("%s%*s  %-*s  %-7s  %s", pool->label, check->label_width - text_width(pool->label), "",
           NAME_WIDTH, name, words[kind], tame);
    if (kind == OUTCOME_FAILED)
        printf(" (seed %" G_GUINT64_FORMAT ")", check->seed);
    putchar('\n');
    fflush(stdout);
}

static enum exit_status check_pool(const struct check *check, const struct checked_pool *pool,
                                   GError **error)
{
    if (pool->choice->source->broken) {
        print_line(check, pool, "load", OUTCOME_FAILED, pool->choice->source->broken);
        return EXIT_FAILED;
    }
    if (pool->policy_replaced)
        fprintf(stderr,
                "poolbench: note: %s is checked with reject=abort, since its own policy hides "
                "which tasks were rejected\n",
                pool->label);
    enum exit_status status = EXIT_DONE;
    for (int i = 0; properties[i]; i++) {
        if (!(check->chosen & 1U << i))
            continue;
        struct outcome outcome;
        if (!outcome_find(pool, i, check->seed, &outcome, error))
            return child_interrupted() ? EXIT_INTERRUPTED : EXIT_USAGE;
        print_line(check, pool, properties[i]->name, outcome.kind, outcome.detail);
        g_free(outcome.detail);
        if (outcome.kind == OUTCOME_FAILED)
            status = EXIT_FAILED;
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
    enum exit_status worst = EXIT_DONE;
    for (guint i = 0; i < pools->len && worst <= EXIT_FAILED; i++) {
        enum exit_status status = check_pool(&check, pools->pdata[i], error);
        worst = MAX(worst, status);
    }
    return worst;
}

const struct command command_check = {
    .name = "check",
    .arguments = "--pool SPEC...",
    .summary = "Stress pools for lost tasks, lost wake-ups and other faults",
    .main = check_main,
};
