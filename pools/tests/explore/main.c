/* pool-explore: runs the pools' own source under many seeded schedules. */
#include "pools/tests/explore/explorer.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static guint64 schedules = 2048, first_seed;
static gboolean list_only;

static gboolean parse_number(const char *option, const char *text, void *unused, GError **error)
{
    (void)unused;
    bool is_seed = strcmp(option, "--seed") == 0;
    if (g_ascii_string_to_unsigned(text, 10, is_seed ? 0 : 1, G_MAXINT64,
                                   is_seed ? &first_seed : &schedules, error))
        return TRUE;
    g_prefix_error(error, "%s: ", option);
    return FALSE;
}

static bool parse_options(int *argc, char ***argv)
{
    void *number = G_GNUC_EXTENSION(void *) parse_number;
    const GOptionEntry options[] = {
        {"schedules", 0, 0, G_OPTION_ARG_CALLBACK, number, "Schedules per case (2048)", "N"},
        {"seed", 0, 0, G_OPTION_ARG_CALLBACK, number, "Seed of the first schedule (0)", "N"},
        {"list", 0, 0, G_OPTION_ARG_NONE, &list_only, "Name the cases and run nothing", NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("[CASE...]");
    g_option_context_set_summary(context,
                                 "Runs the pools under seeded schedules, most with weak memory.\n"
                                 "A CASE is a name from --list, or its part before any slash.");
    g_option_context_add_main_entries(context, options, NULL);
    g_autoptr(GError) error = NULL;
    if (g_option_context_parse(context, argc, argv, &error))
        return true;
    fprintf(stderr, "pool-explore: %s; see --help\n", error->message);
    return false;
}

static bool matches(const char *name, const char *wanted)
{
    return g_str_has_prefix(name, wanted) && strchr("/", name[strlen(wanted)]);
}

/* Returns NULL if one of the names matches no case. */
static GPtrArray *select_cases(GArray *cases, char **names)
{
    g_autoptr(GPtrArray) selected = g_ptr_array_new();
    do {
        guint before = selected->len;
        for (guint i = 0; i < cases->len; i++) {
            struct explore_case *test = &g_array_index(cases, struct explore_case, i);
            if (!*names || matches(test->name, *names))
                g_ptr_array_add(selected, test);
        }
        if (*names && selected->len == before) {
            g_autofree char *shown = g_strescape(*names, NULL);
            fprintf(stderr, "pool-explore: there is no case \"%s\"; see --list\n", shown);
            return NULL;
        }
    } while (*names && *++names);
    return g_steal_pointer(&selected);
}

static int explore(GPtrArray *selected, const char *program)
{
    uint64_t total = 0;
    unsigned failed = 0;
    for (guint i = 0; i < selected->len; i++) {
        struct exploration result = explorer_explore(selected->pdata[i], first_seed, schedules);
        g_autofree char *report = explorer_report(selected->pdata[i], &result, program);
        fputs(report, stdout);
        fflush(stdout);
        total += result.schedules;
        failed += !result.passed;
    }
    printf("schedules: %" PRIu64 ", cases: %u, failed: %u\n", total, selected->len, failed);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    if (!parse_options(&argc, &argv))
        return EXIT_USAGE;
    g_autoptr(GArray) cases = explorer_cases();
    g_autoptr(GPtrArray) selected = select_cases(cases, argv + 1);
    if (!selected)
        return EXIT_USAGE;
    if (!list_only) {
        g_autofree char *quoted = g_shell_quote(argv[0]);
        bool plain = g_regex_match_simple("^[\\w./-]+$", argv[0], 0, 0);
        return explore(selected, plain ? argv[0] : quoted);
    }
    for (guint i = 0; i < selected->len; i++)
        puts(((struct explore_case *)selected->pdata[i])->name);
    return EXIT_SUCCESS;
}
