/* Each known answer passes a right result and fails a wrong one. The results are made up, since a
 * test may not depend on this machine's speed. */
#include "harness/selftest/known_answers.h"
#include "harness/tests/program.h"
#include "results/file/reader.h"

/* Each case has pools a and b. b's time is `time`, against a's 100, in the first `odd` cases. The
 * later cases use 1.3 times the first's CPU time or, if `odd` is 1, twice as much. */
static bool passes(const char *name, int cases, int odd, double time, const char *extra)
{
    g_autoptr(GString) text = g_string_new(
        "{'context':{'poolbench':{'format':2,'options':{'margin':0.02}}},'benchmarks':[");
    for (int row = 0; row < cases * 2 * 10; row++) {
        int index = row / 20;
        char pool = row % 2 ? 'b' : 'a';
        g_string_append_printf(text,
                               "%s{'name':'%d/%c','case':'%d','pool':'%c','repetition_index':%d,"
                               "'real_time':%g,'cpu_time_per_task_ns':%d%s}",
                               row ? "," : "", index, pool, index, pool, row % 20 / 2,
                               row % 2 && index < odd ? time : 100, index ? 4 : 3 - (odd == 1),
                               extra);
    }
    g_string_append(text, "]}");
    g_assert_true(g_file_set_contents("made-up.json", g_strdelimit(text->str, "'", '"'), -1, NULL));
    struct result_set *set = result_set_load("made-up.json", NULL);
    struct analysis *analysis = analysis_new(set, NULL, NULL);
    const struct known_answer *answer = known_answers;
    while (strcmp(answer->name, name) != 0)
        answer++;
    g_autoptr(GString) saw = g_string_new(NULL);
    bool passed = answer->judge(analysis, saw);
    analysis_free(analysis);
    result_set_free(set);
    return passed;
}

static void test_judges(void)
{
    g_assert_true(passes("floor", 2, 2, 3, ""));
    g_assert_false(passes("floor", 2, 2, 30, ""));
    g_assert_false(passes("floor", 2, 1, 3, ""));
    g_assert_true(passes("identical", 8, 1, 110, ""));
    g_assert_false(passes("identical", 8, 2, 90, ""));
    g_assert_true(passes("handicap", 1, 1, 104.7, ""));
    g_assert_false(passes("handicap", 1, 1, 101, ""));
    g_assert_false(passes("handicap", 1, 1, 120, ""));
    g_assert_true(passes("stall", 1, 0, 0, ",'latency_p99_ns':91e6,'latency_p50_ns':9e3"));
    g_assert_false(passes("stall", 1, 0, 0, ",'latency_p99_ns':2e4,'latency_p50_ns':9e3"));
    g_assert_true(passes("queue", 1, 0, 0, ",'wait_mean_ns':103,'ideal_wait_mean_ns':100"));
    g_assert_false(passes("queue", 1, 0, 0, ",'wait_mean_ns':115,'ideal_wait_mean_ns':100"));
    g_assert_false(passes("queue", 1, 0, 0, ""));
}

static void test_runs_are_valid(void)
{
    for (const struct known_answer *answer = known_answers; answer->name; answer++) {
        g_autofree char *arguments = g_strconcat("run --dry-run ", answer->arguments, NULL);
        program_expect(arguments, 0, "trials");
    }
    program_expect("selftest flor", 2, "did you mean 'floor'");
}

static void test_a_failed_run_fails(void)
{
    g_autofree char *said = program_run("env HWLOC_SYNTHETIC='core:2 pu:1'", "selftest floor", 1);
    assert_contains(said, "FAIL  floor      the run failed");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/selftest/judges", test_judges);
    g_test_add_func("/selftest/runs-are-valid", test_runs_are_valid);
    g_test_add_func("/selftest/failed-run", test_a_failed_run_fails);
    return program_run_tests();
}
