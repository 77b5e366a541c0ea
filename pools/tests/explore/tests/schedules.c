/* Runs some schedules of every case, tests the replay command, and checks that fault injection
 * reaches every call site. */
#include "pools/tests/explore/explorer.h"

#include <string.h>

enum { SCHEDULES = 600, FAULT_SCHEDULES = 6 * SIM_FAULT_SEEDS };

static GArray *cases;

static struct explore_case *case_at(guint index)
{
    return &g_array_index(cases, struct explore_case, index);
}

static void explore_cases(bool faults, uint64_t schedules)
{
    for (guint i = 0; i < cases->len; i++) {
        if (case_at(i)->script->faults != faults)
            continue;
        struct exploration result = explorer_explore(case_at(i), 0, schedules);
        g_autofree char *report = explorer_report(case_at(i), &result, EXPLORER);
        if (!result.passed) {
            g_printerr("%s", report);
            g_test_fail();
        }
    }
}

static void test_cases(void)
{
    explore_cases(false, SCHEDULES);
}

/* The weak-memory mutants must pass under sequential consistency, or they would prove nothing about
 * the memory model. */
static void test_sequential_hides_weak_orders(void)
{
    for (guint i = 0; i < cases->len; i++) {
        const char *finding = case_at(i)->subject.finding;
        if (!finding || !g_str_has_prefix(finding, WEAK_ONLY))
            continue;
        for (uint64_t run = 0; run < SCHEDULES; run++) {
            struct sim_outcome outcome = explorer_run(case_at(i), run * SIM_SEQUENTIAL_EVERY);
            g_assert_false(outcome.weak_memory);
            g_assert_cmpstr(outcome.failure, ==, "");
        }
    }
}

/* Returns how many call sites the file has. */
static int check_sites_in(const char *path)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    int sites = 0;
    for (int i = 0; lines[i]; i++) {
        /* The counting build's macros wrap the calls, and are not calls themselves. */
        if (!strstr(lines[i], "platform_") || g_str_has_prefix(lines[i], "#define platform_") ||
            !g_regex_match_simple("platform_(alloc\\w*|thread_create)\\(", lines[i], 0, 0))
            continue;
        sites++;
        /* A compiler cache or a prefix map rewrites the start of __FILE__. */
        if (!sim_site_has_failed(path + strlen(SOURCE_DIR "/"), i + 1))
            g_test_fail_printf("no script made the call at %s:%d fail", path, i + 1);
    }
    return sites;
}

static int check_sites_under(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(entries);
    int sites = 0;
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_equal(name, "tests") || g_str_equal(name, "platform.h"))
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            sites += check_sites_under(path);
        else if (g_str_has_suffix(name, ".c") || g_str_has_suffix(name, ".h"))
            sites += check_sites_in(path);
    }
    return sites;
}

static void test_faults(void)
{
    explore_cases(true, FAULT_SCHEDULES);
    int sites = check_sites_under(SOURCE_DIR "/pools");
    g_test_message("%d call sites", sites);
    g_assert_cmpint(sites, >, 0);
}

static void test_seed_decides_run(void)
{
    for (guint i = 0; i < cases->len; i++) {
        struct sim_outcome first = explorer_run(case_at(i), 7);
        explorer_run(case_at((i + 1) % cases->len), 8);
        struct sim_outcome again = explorer_run(case_at(i), 7);
        g_assert_cmpuint(first.trace, ==, again.trace);
        g_assert_cmpuint(first.steps, ==, again.steps);
    }
    g_assert_cmpuint(explorer_run(case_at(0), 7).trace, !=, explorer_run(case_at(0), 8).trace);
}

/* Runs each printed command in a new process, which must print the same failure, step and trace. */
static void test_replay(void)
{
    g_autofree char *program = g_shell_quote(EXPLORER);
    int replays = 0;
    for (guint i = 0; i < cases->len; i++) {
        if (!case_at(i)->subject.finding)
            continue;
        struct exploration result = explorer_explore(case_at(i), 0, 1);
        g_autofree char *report = explorer_report(case_at(i), &result, program);
        char *command = strstr(report, "replay: ");
        g_assert_nonnull(command);
        g_autofree char *output = NULL;
        g_assert_true(
            g_spawn_command_line_sync(command + strlen("replay: "), &output, NULL, NULL, NULL));
        *command = '\0';
        g_assert_nonnull(strstr(output, strchr(report, '\n')));
        g_assert_nonnull(strstr(output, "schedules: 1,"));
        replays++;
    }
    g_assert_cmpint(replays, >, 0);
}

static void test_unexpected_failure(void)
{
    struct explore_case test = *case_at(cases->len - 1);
    test.subject.finding = NULL;
    g_assert_false(explorer_explore(&test, 0, 100000).passed);
    test.subject.finding = "another failure";
    g_assert_false(explorer_explore(&test, 0, 100000).passed);
}

static void test_bad_arguments(void)
{
    char *arguments[] = {"execute", "--schedules=0", "--seed=-1", "--seed=x", "--bogus"};
    for (size_t i = 0; i < G_N_ELEMENTS(arguments); i++) {
        g_autofree char *complaint = NULL;
        g_autoptr(GError) error = NULL;
        int status;
        g_assert_true(g_spawn_sync(NULL, (char *[]){EXPLORER, arguments[i], NULL}, NULL, 0, NULL,
                                   NULL, NULL, &complaint, &status, NULL));
        g_spawn_check_wait_status(status, &error);
        g_assert_error(error, G_SPAWN_EXIT_ERROR, 2);
        g_assert_nonnull(strstr(complaint, "; see --"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    cases = explorer_cases();
    g_test_add_func("/explore/cases", test_cases);
    g_test_add_func("/explore/sequential-hides-weak-orders", test_sequential_hides_weak_orders);
    g_test_add_func("/explore/faults", test_faults);
    g_test_add_func("/explore/seed-decides-run", test_seed_decides_run);
    g_test_add_func("/explore/replay", test_replay);
    g_test_add_func("/explore/unexpected-failure", test_unexpected_failure);
    g_test_add_func("/explore/bad-arguments", test_bad_arguments);
    int status = g_test_run();
    g_array_unref(cases);
    return status;
}
