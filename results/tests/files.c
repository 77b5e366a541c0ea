/* The writer and the reader, each through the other. */
#include "pools/tests/missing.h"
#include "results/base/json_fields.h"
#include "results/file/context_json.h"
#include "results/file/reader.h"
#include "results/file/writer.h"
#include "results/model/result_set.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define CONTEXT "{\"poolbench\":{\"format\":1,\"plan\":[{\"case\":\"c\",\"pools\":[\"a\",\"b\"]}]}}"
#define ROW \
    "{\"name\":\"c/a\",\"case\":\"c\",\"pool\":\"a\",\"real_time\":1,\"repetition_index\":0}"

static void enter_scratch(void)
{
    g_autofree char *scratch = g_dir_make_tmp("poolbench-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(scratch), ==, 0);
}

static void remove_scratch(void)
{
    g_autofree char *scratch = g_get_current_dir();
    g_autoptr(GDir) directory = g_dir_open(scratch, 0, NULL);
    for (const char *name; (name = g_dir_read_name(directory));)
        g_unlink(name);
    g_assert_cmpint(g_chdir(".."), ==, 0);
    g_assert_cmpint(g_rmdir(scratch), ==, 0);
}

static void run_in_scratch(const void *data)
{
    void (*const *test)(void) = data;
    enter_scratch();
    (*test)();
    remove_scratch();
}

static char *read_all(const char *path)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void write_all(const char *path, const char *text, size_t length)
{
    g_unlink(path); /* Some releases of GLib do not truncate in this mode, which skips the sync. */
    g_assert_true(g_file_set_contents_full(path, text, (gssize)length, 0, 0600, NULL));
}

static struct run_context *new_context(void)
{
    g_autoptr(json_object) object = json_tokener_parse(CONTEXT);
    return context_from_json(object, NULL);
}

static bool add_trial(struct result_writer *writer, const char *name, int round, int time)
{
    struct row row = {.round = round};
    facts_put_number(&row.figures, "odd", NAN);
    facts_put_number(&row.figures, "huge", INFINITY);
    facts_put_count(&row.figures, METRIC_REAL_TIME, time);
    facts_put_count(&row.figures, METRIC_CPU_TIME, 1);
    struct histogram *histogram = histogram_new();
    histogram_record(histogram, time);
    g_autofree char *encoded = histogram_encode(histogram);
    histogram_free(histogram);
    facts_put_text(&row.histograms, "wait", encoded);
    bool added = result_writer_add_row(
        writer, name, &(struct row_settings){.design = "d", .pin = "none"}, &row, NULL);
    row_clear(&row);
    return added;
}

static struct result_writer *start_run(const char *path)
{
    struct result_writer *writer = result_writer_open(path, true, new_context(), NULL);
    for (int round = 0; round < 4; round++) {
        g_assert_true(add_trial(writer, "c/b", round, 7));
        g_assert_true(add_trial(writer, "c/a", round, 10 << round));
    }
    struct failure failure = {STATUS_HANG, "\xff", false};
    g_assert_true(result_writer_add_failure(writer, "c/b", &failure, NULL));
    return writer;
}

static void finish_run(const char *path, bool complete)
{
    struct result_writer *writer = start_run(path);
    g_assert_true(result_writer_finish(writer, complete, NULL));
    result_writer_free(writer);
}

static void check_run(const char *path, bool complete)
{
    g_autoptr(GError) error = NULL;
    struct result_set *set = result_set_load(path, &error);
    g_assert_no_error(error);
    g_assert_true(result_set_complete(set) == complete);
    const struct result_case *only = set->cases->pdata[0];
    const struct result_pool *a = only->results->pdata[0], *b = only->results->pdata[1];
    g_assert_cmpstr(a->name, ==, "c/a");
    g_assert_cmpint(b->failure.status, ==, STATUS_HANG);
    /* numpy.percentile([10, 20, 40, 80], [25, 50, 75]) */
    struct quartiles time = result_pool_quartiles(a, "real_time");
    g_assert_cmpfloat(time.low_quartile, ==, 17.5);
    g_assert_cmpfloat(time.median, ==, 30);
    g_assert_cmpfloat(time.high_quartile, ==, 50);
    g_assert_cmpuint(result_pool_quartiles(a, "odd").count, ==, 0);
    struct histogram *wait = result_pool_histogram(a, "wait");
    g_assert_cmpint(histogram_count(wait), ==, 4);
    g_assert_cmpint(histogram_percentile(wait, 100), ==, 80);
    g_assert_null(result_pool_histogram(a, "service"));
    histogram_free(wait);
    result_set_free(set);
}

static void test_round_trip(void)
{
    finish_run("r.json", false);
    check_run("r.json", false);
    check_run("r.json.journal", false);
    finish_run("r.json", true);
    check_run("r.json", true);
    g_assert_false(g_file_test("r.json.journal", G_FILE_TEST_EXISTS));
    g_autofree char *text = read_all("r.json");
    g_assert_null(strstr(text, "NaN"));
    g_assert_null(strstr(text, "Infinity"));
    g_assert_nonnull(strstr(text, "\"per_family_instance_index\":1,\"repetitions\":4}"));

    g_autoptr(GString) windows = g_string_append(g_string_new("\xef\xbb\xbf"), text);
    g_string_replace(windows, "\n", "\r\n\r\n", 0);
    write_all("windows.json", windows->str, windows->len);
    check_run("windows.json", true);
}

static void test_journal_cut_anywhere(void)
{
    result_writer_free(start_run("r.json"));
    check_run("r.json", false);
    g_autofree char *text = read_all("r.json.journal");
    size_t rows = 0;
    for (size_t length = strcspn(text, "\n") + 1; text[length]; length++) {
        rows += text[length] == '\n' && rows < 8;
        write_all("cut.journal", text, length);
        struct result_set *set = result_set_load("cut.journal", NULL);
        const struct result_case *only = set->cases->len ? set->cases->pdata[0] : NULL;
        size_t found = 0;
        for (guint i = 0; only && i < only->results->len; i++)
            found += ((struct result_pool *)only->results->pdata[i])->rounds;
        g_assert_cmpuint(found, ==, rows);
        result_set_free(set);
    }
}

static void check_error(GError *error, const char *expected)
{
    g_assert_nonnull(error);
    if (!strstr(error->message, expected))
        g_error("expected '%s' in '%s'", expected, error->message);
    g_error_free(error);
}

static void check_unreadable(const char *path, const char *expected)
{
    GError *error = NULL;
    g_assert_null(result_set_load(path, &error));
    check_error(error, expected);
}

static void test_bad_files(void)
{
    static const char *const files[][2] = {
        {" \n", "is empty"},
        {"name,time\n", "line 1: expected a JSON object"},
        {"\xff\xfe{", "not UTF-8"},
        {"{}", "no \"benchmarks\""},
        {"{\"context\":[]}", "context is not an object"},
        {"{\"context\":{\"poolbench\":{\"format\":99}}}", "newer poolbench"},
        {"{\"context\":" CONTEXT "}", "no \"benchmarks\""},
        {"{\"benchmarks\":{}}", "expected a JSON array"},
        {"{\"benchmarks\":[\nnull]}", "line 2: a row is not an object"},
        {"{\"benchmarks\":[\n" ROW ",\n" ROW "]}", "line 3: round 0 of 'c/a' appears twice"},
        {"{\"benchmarks\":[\n" ROW ",\n{\"na", "line 3: the file ends too soon"},
        {"{\"benchmarks\":[{\"name\":\"c/a\",\"case\":\"C\",\"pool\":\"a\"}]}", "does not match"},
        {"{} {}", "more text"},
    };
    check_unreadable("bad.json", "No such file");
    check_unreadable(".", "directory");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        write_all("bad.json", files[i][0], strlen(files[i][0]));
        check_unreadable("bad.json", files[i][1]);
    }
    g_assert_cmpint(truncate("bad.json", ((off_t)RESULT_FILE_LIMIT_MB << 20) + 1), ==, 0);
    check_unreadable("bad.json", "past the limit");
}

static void test_cut_or_damaged_file(void)
{
    finish_run("r.json", true);
    g_autofree char *text = read_all("r.json");
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int size = (int)strlen(text);
    for (int i = 0; i < 300; i++) {
        write_all("cut.json", text, g_rand_int_range(random, 1, size - 1));
        check_unreadable("cut.json", "truncated");
        g_autofree char *damaged = g_strdup(text);
        damaged[g_rand_int_range(random, 0, size)] = "\"{}[],:-0e"[i % 11];
        write_all("damaged.json", damaged, size);
        g_autoptr(GError) error = NULL;
        struct result_set *set = result_set_load("damaged.json", &error);
        g_assert_true(!set != !error);
        result_set_free(set);
    }
}

static void check_unwritable(const char *path, bool force, const char *expected)
{
    GError *error = NULL;
    g_assert_null(result_writer_open(path, force, new_context(), &error));
    check_error(error, expected);
}

static void test_refusals_harm_nothing(void)
{
    finish_run("r.json", true);
    g_assert_cmpint(symlink("r.json", "link.json"), ==, 0);
    check_unwritable("r.json", false, "--force");
    check_unwritable("link.json", true, "is a link");
    check_unwritable(".", true, "is a directory");
    check_unwritable("missing/r.json", true, "cannot write");
    result_writer_free(result_writer_open("r.json", true, new_context(), NULL));
    check_run("r.json", true);
    g_assert_false(g_file_test("r.json.journal", G_FILE_TEST_EXISTS));

    struct result_writer *running = start_run("s.json");
    check_unwritable("s.json", true, "another run");
    g_assert_false(add_trial(running, "c/a", 0, 1));
    result_writer_free(running);
    check_unwritable("s.json", false, "unfinished");
    check_run("s.json", false);
}

static void test_google_benchmark_reads_it(void)
{
    const char *script = "/usr/share/benchmark/compare.py";
    int status = 1;
    g_spawn_command_line_sync("/usr/bin/python3 -c 'import scipy'", NULL, NULL, &status, NULL);
    if (status != 0 || !g_file_test(script, G_FILE_TEST_EXISTS)) {
        test_skip_for_want_of("Google Benchmark's compare.py and scipy");
        return;
    }
    finish_run("old.json", true);
    finish_run("new.json", true);
    g_autofree char *command =
        g_strdup_printf("/usr/bin/python3 %s --no-color benchmarks old.json new.json", script);
    g_autofree char *output = NULL;
    g_assert_true(g_spawn_command_line_sync(command, &output, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    g_assert_nonnull(strstr(output, "c/a_pvalue"));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *path;
        void (*run)(void);
    } tests[] = {
        {"/files/google-benchmark-reads-it", test_google_benchmark_reads_it},
        {"/files/round-trip", test_round_trip},
        {"/files/journal-cut-anywhere", test_journal_cut_anywhere},
        {"/files/bad-files", test_bad_files},
        {"/files/cut-or-damaged-file", test_cut_or_damaged_file},
        {"/files/refusals-harm-nothing", test_refusals_harm_nothing},
    };
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        g_test_add_data_func(tests[i].path, &tests[i].run, run_in_scratch);
    return g_test_run();
}
