/* What plot and report do to the files that are in their folder already. */
#include "plots/tests/made_up.h"

#include <unistd.h>

#define NO_GNUPLOT "PATH=/nonexistent"

static bool exists(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void assert_file(const char *path, const char *expected)
{
    g_autofree char *text = read_file(path);
    g_assert_cmpstr(text, ==, expected);
}

/* sweep.json has data for `efficiency` and `rounds`, and lone.json has none for `efficiency`. */
static void save_runs(void)
{
    add_work_sweep("a", "jdk8", 0);
    save_and_load("sweep.json", "");
    for (int round = 1; round <= 3; round++)
        add_row("flood", "b", "jdk8", round, "'workers':1");
    save_and_load("lone.json", "");
}

static void test_users_files_stay(void)
{
    save_runs();
    g_assert_true(g_file_set_contents("rounds.csv", "mine", -1, NULL));
    g_assert_cmpint(symlink("rounds.csv", "index.html"), ==, 0);
    assert_command(NO_GNUPLOT, "plot sweep.json -o .", 2, "rounds.csv. Give -o another folder");
    assert_command(NO_GNUPLOT, "report sweep.json -o .", 2, "index.html. Give -o another folder");
    g_assert_false(exists("efficiency.gp"));
    assert_command(NO_GNUPLOT, "report sweep.json -o . --force", 0, "index.html");
    assert_command(NO_GNUPLOT, "report lone.json -o .", 0, "index.html");
    assert_file("rounds.csv", "mine");

    assert_command(NO_GNUPLOT, "plot sweep.json -o . --force", 2, "./rounds.gp");
    g_assert_true(g_file_set_contents("efficiency.gp", "edited", -1, NULL));
    assert_command(NO_GNUPLOT, "plot sweep.json -o .", 2, "edited since: efficiency.gp.");
    assert_command(NO_GNUPLOT, "plot lone.json -o .", 2, "./rounds.gp");
    assert_file("efficiency.gp", "edited");
    g_assert_false(exists("efficiency.csv"));
    g_assert_true(exists("index.html"));
}

static void test_stale_figures_go(void)
{
    if (lacks_gnuplot())
        return;
    save_runs();
    assert_command("", "plot sweep.json -o . --figure efficiency,rounds --bare", 0, "rounds.svg");
    assert_command("", "plot sweep.json -o . --figure rounds --format pdf", 0, "rounds.pdf");
    g_assert_true(exists("efficiency.svg") && exists("rounds.svg"));
    g_assert_false(exists("rounds.txt"));
    assert_command("", "plot lone.json -o .", 0, "rounds.svg");
    g_assert_false(exists("efficiency.svg") || exists("efficiency.gp") || exists("rounds.pdf"));
    assert_command(NO_GNUPLOT, "plot sweep.json -o .", 2, "rounds.gp");
    g_assert_false(exists("rounds.svg"));
}

/* The limit lets the script and the data through, but not the image. */
static void test_full_disk(void)
{
    if (lacks_gnuplot())
        return;
    save_runs();
    assert_command("prlimit --fsize=12000", "plot lone.json -o . --figure rounds --format png", 2,
                   "File too large");
    g_assert_true(exists("rounds.gp"));
    g_assert_false(exists("rounds.png"));
    assert_command("", "plot lone.json -o . --title Again", 0, "rounds.svg");
}

int main(int argc, char **argv)
{
    static const struct test tests[] = {
        {"/folder/users-files-stay", test_users_files_stay},
        {"/folder/stale-figures-go", test_stale_figures_go},
        {"/folder/full-disk", test_full_disk},
    };
    return run_tests(argc, argv, tests, G_N_ELEMENTS(tests));
}
