/* A run's file is its own, holds only its trials, and can be read again. */
#include "harness/tests/program.h"
#include "results/file/journal.h"

#include <unistd.h>

#define SMALL_RUN "run --pool single --workload flood --rounds 2 --time 1ms"

/* A second name keeps the journal after the run has removed it. */
static void test_closed_streams(void)
{
    static const struct {
        const char *redirection;
        int status;
    } ways[] = {{"2>&-", 0}, {"<&-", 0}, {">&-", 2}, {"<&- >&- 2>&-", 2}, {"2>&1 | true", 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        g_autofree char *wrapper = g_strdup_printf("sh -c 'rm -f out.json; : >kept.journal; ln "
                                                   "kept.journal out.json.journal; \"$@\" %s' sh",
                                                   ways[i].redirection);
        g_free(program_run(wrapper, SMALL_RUN " --force -o out.json", ways[i].status));
        g_autoptr(json_object) results = json_object_from_file("out.json");
        g_assert_cmpuint(length_of(results, "benchmarks"), ==, 2);
        program_expect("compare kept.journal", 0, "single");
    }
}

/* Other runs, finished or not, have every name of the next minutes. */
static void test_default_name(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    for (int second = 0; second < 300; second++) {
        g_autoptr(GDateTime) then = g_date_time_add_seconds(now, second);
        g_autofree char *file = g_date_time_format(then, "poolbench-%Y%m%d-%H%M%S.json");
        g_autofree char *journal =
            g_date_time_format(then, "poolbench-%Y%m%d-%H%M%S-2.json.journal");
        g_assert_true(g_file_set_contents(file, "", 0, NULL));
        g_assert_true(g_file_set_contents(journal, "", 0, NULL));
    }
    g_autofree char *said = program_run("sh -c '\"$@\" 2>&1' sh", SMALL_RUN " --force", 0);
    assert_contains(said, "-3.json;");
}

static void test_oversized_plan(void)
{
    program_expect("run --dry-run --pool jdk8 --workload open:rate=20k --time 1s --rounds 100000",
                   2, "the limit is 448 MB");
    program_expect("run --dry-run --pool jdk8 --workload flood --rounds 100000", 0,
                   "100000 trials");
}

static void test_journal_stays_readable(void)
{
    enum { MB = 1 << 20 };
    struct journal *journal = journal_open("big.json", JOURNAL_CREATE, NULL);
    g_autofree char *line = g_strnfill(16 * MB - 1, 'x');
    g_autoptr(GError) error = NULL;
    g_assert_true(journal_has_room(journal));
    /* Emptied each time, so that the file is a hole and takes no room on the disk. */
    int lines = 0;
    for (; lines < 40 && journal_append(journal, line, &error); lines++)
        g_assert_cmpint(truncate("big.json.journal", 0), ==, 0);
    g_assert_cmpint(lines, ==, JOURNAL_LIMIT_MB / 16);
    assert_contains(error->message, "has reached the limit");
    g_assert_false(journal_has_room(journal));
    journal_close(journal);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/closed-streams", test_closed_streams);
    g_test_add_func("/default-name", test_default_name);
    g_test_add_func("/oversized-plan", test_oversized_plan);
    g_test_add_func("/journal-stays-readable", test_journal_stays_readable);
    return program_run_tests();
}
