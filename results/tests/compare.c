/* The compare command, through the real program, on a file of made-up figures. */
#include "results/base/json_fields.h"
#include "results/base/text.h"
#include "results/base/units.h"

#include <glib.h>
#include <string.h>
#include <sys/wait.h>

/* Runs `compare`. Returns its standard output if the status is 0, and otherwise its standard error.
 */
static char *compare(const char *options, int expected_status)
{
    g_autofree char *program = g_shell_quote(BUILD_DIR "/poolbench");
    g_autofree char *file = g_shell_quote(SOURCE_DIR "/results/tests/made-up.json");
    g_autofree char *command = g_strjoin(" ", program, "compare", file, options, NULL);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    g_assert_true(g_spawn_command_line_sync(command, &out, &err, &status, NULL));
    g_assert_true(WIFEXITED(status));
    g_assert_cmpint(WEXITSTATUS(status), ==, expected_status);
    return g_strdup(expected_status ? err : out);
}

static void check_says(const char *options, int status, const char *pattern)
{
    g_autofree char *text = compare(options, status);
    if (!g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0))
        g_error("no '%s' in:\n%s", pattern, text);
    g_assert_null(strchr(text, '\x1b'));
}

static double ratio(const char *options, const char *case_name, const char *candidate)
{
    g_autofree char *text = compare(options, 0);
    json_object *root = json_tokener_parse(text);
    json_object *list = field_of_type(root, "comparisons", json_type_array);
    double found = -1;
    for (size_t i = 0; i < json_object_array_length(list); i++) {
        json_object *entry = json_object_array_get_idx(list, i);
        if (g_str_equal(field_text(entry, "case"), case_name) &&
            g_str_equal(field_text(entry, "candidate"), candidate))
            found = field_number(entry, "ratio");
    }
    json_object_put(root);
    return found;
}

static void test_ratios(void)
{
    /* The ratio of the medians would be 2/3. */
    g_assert_cmpfloat(ratio("--format json", "flood", "paired"), ==, 2);
    g_assert_cmpfloat(ratio("--format json", "flood", "drops"), ==, 0.1);
    g_assert_cmpfloat(ratio("--format JSON --baseline Paired", "flood", "base"), ==, 0.5);
    g_assert_true(isnan(ratio("--format json", "flood", "crashes")));
    g_assert_true(isnan(ratio("--format json", "saturate", "paired"))); /* JSON has no infinity. */
    g_assert_true(isnan(ratio("--format json", "open", "paired")));
}

static void test_table(void)
{
    check_says("", 0, "Made-up CPU, 4 CPUs on 2 cores\n.*2026-01-02.*\n.*interrupted");
    check_says(
        "", 0,
        "base +3 +3.00 us +2.00 us - 11.5 us +baseline\n +paired .* 2.00x +-\\s+inconclusive$");
    check_says("", 0, "drops .*\\s+rejected 25% of tasks");
    check_says("", 0, "crashes +1 +- +- +- +-\\s+FAILED \\(crash\\): signal 11");
    check_says("", 0, "0.50x .*\\s+reference");
    check_says("", 0, "saturate.*\n.*\n.*baseline\n.* infx");
    check_says("", 0,
               "open \\(latency_p99_ns.*\n.*\n.*\\s+unsupported: it has no queue\n.*7.00 ms");
    g_autofree char *text = compare("", 0);
    g_assert_false(g_regex_match_simple(".{101}", text, 0, 0));
}

static void test_labels_stay_text(void)
{
    check_says("--format csv", 0, "\\Q,\"'=a|b_\\x1b[2J,\"\"&\"\"\",0.5,\\E");
    check_says("--format md", 0, "\\Q| =a\\|b\\_\\\\x1b\\[2J,\"\\&\" | 1 |\\E");
    check_says("--format latex", 0,
               "\\Q=a\\textbar{}b\\_\\textbackslash{}x1b{[}2J,\\texttt{\\char34}\\&\\texttt{"
               "\\char34} & 1\\E");
    g_assert_cmpint(text_width("a\u6c60e\u0301"), ==, 4);
}

static void test_bad_options(void)
{
    check_says("--baseline pared", 2, "did you mean 'paired'");
    check_says("--metric realtime", 2, "did you mean 'real_time'");
    check_says("--metric wait_p99_ns", 2, "no trial measured");
    check_says("--format jsn", 2, "did you mean 'json'");
    check_says("second.json third.json", 2, "one result file or two");
    check_says("second.json --baseline base", 2, "leave out --baseline");
    check_says("--fail-on 5", 2, "--fail-on.*%");
    check_says("--fail-on 5% --metric repetition_index", 2, "cannot judge");
}

static void check_unit(char *text, const char *expected)
{
    g_assert_cmpstr(text, ==, expected);
    g_free(text);
}

static void test_units(void)
{
    check_unit(units_duration(3.214), "3.21 ns");
    check_unit(units_duration(0.5), "0.500 ns");
    check_unit(units_duration(999.7), "1.00 us");
    check_unit(units_duration(9996), "10.0 us");
    check_unit(units_duration(3.6e12), "3600 s");
    check_unit(units_ratio(1.05), "1.050");
    check_unit(units_ratio(1.05003), "1.05003");
    check_unit(units_count(2), "2");
    check_unit(units_count(3.1e6), "3.10 M");
    check_unit(units_bytes(3.5 * 1024 * 1024), "3.50 MiB");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/compare/ratios", test_ratios);
    g_test_add_func("/compare/table", test_table);
    g_test_add_func("/compare/labels-stay-text", test_labels_stay_text);
    g_test_add_func("/compare/bad-options", test_bad_options);
    g_test_add_func("/compare/units", test_units);
    return g_test_run();
}
