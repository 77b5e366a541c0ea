/* Compares pool-scenario with the real Java classes: with recordings, and with the installed
 * JDK. */
#include "pools/tests/missing.h"
#include "pools/tests/scenario/script.h"

#include <string.h>
#include <sys/wait.h>

#define HERE SOURCE_DIR "/pools/tests/scenario"
#define PLAYER (BUILD_DIR "/pool-scenario")
#define CLASSES (BUILD_DIR "/pools/tests/scenario")
#define ARGV(...) ((const char *const[]){__VA_ARGS__, NULL})
#define POOL "scenario s\nnew 1 1 long linked abort\n"

struct outcome {
    char *out, *err;
    int status;
};

static void outcome_clear(struct outcome *outcome)
{
    g_free(outcome->out);
    g_free(outcome->err);
}
#define OUTCOME __attribute__((cleanup(outcome_clear))) struct outcome

static void become_input(void *file)
{
    dup2(fileno(file), STDIN_FILENO);
}

static struct outcome run(const char *const *argv, const char *input)
{
    FILE *file = tmpfile();
    g_assert_true(file && fputs(input, file) != EOF);
    rewind(file);
    struct outcome outcome = {0};
    g_autoptr(GError) error = NULL;
    g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, become_input, file, &outcome.out,
                 &outcome.err, &outcome.status, &error);
    fclose(file);
    g_assert_no_error(error);
    outcome.status = WIFEXITED(outcome.status) ? WEXITSTATUS(outcome.status) : -1;
    return outcome;
}

static char *output_of(const char *const *argv, const char *input)
{
    OUTCOME outcome = run(argv, input);
    if (outcome.status != 0)
        g_error("%s ended with status %d: %s", argv[0], outcome.status, outcome.err);
    return g_steal_pointer(&outcome.out);
}

/* Compares line by line, so that a failure shows one op and names its scenario. */
static void assert_plays(const char *pool, const char *script, const char *expected)
{
    g_autofree char *played = output_of(ARGV(PLAYER, pool), script);
    g_auto(GStrv) ours = g_strsplit(played, "\n", -1), theirs = g_strsplit(expected, "\n", -1);
    const char *scenario = "";
    for (int i = 0; ours[i] || theirs[i]; i++) {
        if (g_strcmp0(ours[i], theirs[i]) != 0)
            g_test_message("%s departs from the JVM in %s", pool, scenario);
        g_assert_cmpstr(ours[i], ==, theirs[i]);
        if (g_str_has_prefix(theirs[i], "scenario "))
            scenario = theirs[i];
    }
    g_assert_cmpstr(scenario, !=, "");
}

static char *fixture(const char *name, const char *suffix)
{
    g_autofree char *path = g_strdup_printf(HERE "/%s.%s", name, suffix);
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void test_recorded(const void *name)
{
    g_autofree char *script = fixture(name, "scn");
    g_autofree char *jdk6 = fixture(name, "jdk6.out"), *jdk8 = fixture(name, "jdk8.out");
    assert_plays("jdk6", script, jdk6);
    assert_plays("jdk8", script, jdk8);
}

static void check_live(const char *script, const char *const *pools)
{
    g_autofree char *expected = output_of(ARGV("java", "-cp", CLASSES, "Oracle"), script);
    for (; *pools; pools++)
        assert_plays(*pools, script, expected);
}

static void check_fresh(const char *profile, const char *const *pools)
{
    g_autofree char *seed = g_strdup_printf("%d", g_test_rand_int_range(0, G_MAXINT32));
    g_test_message("scenarios of: Generate %s %s 30", profile, seed);
    g_autofree char *script =
        output_of(ARGV("java", "-cp", CLASSES, "Generate", profile, seed, "30"), "");
    check_live(script, pools);
}

static void test_fresh(void)
{
    g_autofree char *javac = g_find_program_in_path("javac");
    g_autofree char *java = g_find_program_in_path("java");
    if (!javac || !java) {
        test_skip_for_want_of("a JDK");
        return;
    }
    g_free(output_of(
        ARGV("javac", "-d", CLASSES, (HERE "/jvm/Oracle.java"), (HERE "/jvm/Generate.java")), ""));
    check_fresh("full", ARGV("jdk8"));
    check_fresh("common", ARGV("jdk6", "jdk8"));
    g_autofree char *edges = fixture("jvm/edges", "scn");
    check_live(edges, ARGV("jdk6", "jdk8"));
}

/* The last line is at fault, and those before it are played as if it were not there. */
static void assert_refused(const char *good, const char *bad, const char *reason)
{
    int line = 1;
    for (const char *c = good; *c; c++)
        line += *c == '\n';
    g_autofree char *script = g_strconcat(good, bad, "\npurge\n", NULL);
    g_autofree char *message = g_strdup_printf("line %d: %s", line, reason);
    g_autofree char *before = output_of(ARGV(PLAYER, "jdk8"), good);
    OUTCOME outcome = run(ARGV(PLAYER, "jdk8"), script);
    g_assert_cmpint(outcome.status, ==, 2);
    g_assert_cmpstr(outcome.out, ==, before);
    if (!g_str_has_prefix(outcome.err, message))
        g_assert_cmpstr(outcome.err, ==, message);
}

static void test_malformed(void)
{
    static const char *const cases[][3] = {
        {"# comment\r\n\r\n", "purge", "expected: scenario NAME"},
        {POOL, "scenario two words", "expected: scenario NAME"},
        {"", "scenario \033[2J", "the control character U+001B"},
        {"", "scenario caf\xe9", "not valid UTF-8"},
        {POOL "scenario t\n", "exec 0", "new must come first"},
        {POOL, "new 1 1 long linked abort", "new must come first"},
        {"scenario s\n", "new 2 1 long linked abort", "the pool refused"},
        {"scenario s\n", "new 9000 8000 long linked abort", "the pool refused"},
        {"scenario s\n", "new -1 1 long linked abort", "the pool refused"},
        {"scenario s\n", "new 0 0 long linked abort", "the pool refused"},
        {"scenario s\n", "new 1 1 long array:0 abort", "the pool refused"},
        {"scenario s\n", "new 1 1 long linked:-1 abort", "the pool refused"},
        {"scenario s\n", "new 1 1 long linked: abort", "not a number"},
        {"scenario s\n", "new 1 1 long array abort", "unknown queue"},
        {"scenario s\n", "new 1 1 60s sync abort", "keep-alive must be"},
        {"scenario s\n", "new 1 1 long sync block", "unknown policy"},
        {"scenario s\n", "new 1 1 long sync oldest", "sync with oldest"},
        {POOL, "Exec 0", "unknown op"},
        {POOL, "purge 0", "wrong number of arguments"},
        {POOL "exec 0\n", "submit 0", "next task id is 1"},
        {POOL "exec 0\n", "release 1", "no such task"},
        {POOL "exec 0\n", "remove -1", "no such task"},
        {POOL "submit 0\n", "cancel 0 2", "expected 0 or 1"},
        {POOL, "set max 1000000000", "not a number"},
        {POOL, "set size 1", "unknown setting"},
        {POOL "set max 2\nexec 0\nsubmit 1\ncancel 1 0\n", "set core 2", "raising core"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], cases[i][1], cases[i][2]);
    g_autofree char *long_line = g_strnfill(SCRIPT_MAX_LINE + 1, '#');
    assert_refused(POOL, long_line, "longer than");
}

static void test_usage(void)
{
    OUTCOME none = run(ARGV(PLAYER), POOL), other = run(ARGV(PLAYER, "single"), POOL);
    g_assert_cmpint(none.status, ==, 2);
    g_assert_cmpint(other.status, ==, 2);
    g_assert_nonnull(strstr(other.err, "jdk6 or jdk8"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/player/recorded/full", "recorded/full", test_recorded);
    g_test_add_data_func("/player/recorded/differences", "recorded/differences", test_recorded);
    g_test_add_func("/player/fresh", test_fresh);
    g_test_add_func("/player/malformed", test_malformed);
    g_test_add_func("/player/usage", test_usage);
    return g_test_run();
}
