/* poolbench trace, and the keys that it shares with the workload. */
#include "harness/tests/program.h"

/* The second from 2 s holds the most sleep, though not the most tasks. */
static void write_traffic(void)
{
    g_assert_true(g_file_set_contents(
        "t.csv", "arrival_ms,sleep_ms\n0,10\n100,10\n200,10\n2000,300\n2200,30\n4000,120\n", -1,
        NULL));
}

static void test_figures(void)
{
    static const char *const names[] = {"tasks", "span_ns", "mean_ns", "peak_rate",
                                        "peak_concurrency"};
    const struct {
        const char *keys;
        double figures[G_N_ELEMENTS(names)];
    } cases[] = {
        {"", {6, 4e9, 80e6, 3, 2}},
        {"speed=100", {6, 40e6, 80e6, 6, 3}},
        {"stretch=0.5", {6, 4e9, 40e6, 3, 1}},
        {"from=100ms to=2s", {2, 100e6, 10e6, 2, 1}},
        {"busiest=1s", {2, 200e6, 165e6, 2, 2}},
        {"skip=1s..3s", {4, 2e9, 37.5e6, 3, 1}},
        {"skip=2.1s..3s+0..150ms+2.5s..3.5s", {3, 2.4e9, 430e6 / 3, 2, 1}},
        {"skip=100ms..2s,from=2.1s", {2, 1.8e9, 75e6, 1, 1}},
        {"from=2.1s,busiest=1s", {1, 0, 120e6, 1, 1}},
    };
    write_traffic();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *line = g_strconcat("trace t.csv --format json ", cases[i].keys, NULL);
        g_autofree char *text = program_run("", line, 0);
        g_autoptr(json_object) answer = json_tokener_parse(text);
        g_assert_cmpstr(field_text(answer, "format"), ==, "csv");
        for (size_t figure = 0; figure < G_N_ELEMENTS(names); figure++)
            g_assert_cmpfloat(field_number(answer, names[figure]), ==, cases[i].figures[figure]);
    }
    program_expect("trace t.csv", 0, "from=2.000s,to=3.000s");
    program_expect("trace t.csv skip=50ms..1.5s", 0, "from=0.000s,to=2.450s");
    program_expect("trace t.csv skip=0..1s", 0, "from=2.000s,to=3.000s");
    program_expect("trace t.csv 'pattern=^(?<start_ms>\\d{1,4}),(?<sleep_us>[^\"]+)'", 0,
                   "mean 80.0 us");
}

static void test_bad_input(void)
{
    write_traffic();
    program_expect("trace", 2, "no file");
    program_expect("trace t.csv t.csv", 2, "pipe them");
    program_expect("trace t.csv sped=2", 2, "did you mean 'speed'");
    program_expect("trace t.csv from=2s to=1s", 2, "not later");
    program_expect("trace t.csv from=5s", 2, "its last is at 4.00 s");
    program_expect("trace t.csv skip=5min", 2, "needs a start and an end");
    program_expect("trace t.csv skip=1..2s", 2, "no unit");
    program_expect("trace t.csv skip=2s..1s", 2, "must end after it starts");
    program_expect("trace t.csv skip=5s..6s", 2, "the last task arrives at 4.00 s");
    program_expect("trace t.csv skip=0..1h", 2, "leaves out every task");
    program_expect("trace t.csv skip=1s..3s from=2s to=3s", 2, "outside 'skip'");
}

static void test_window_from_a_pipe(void)
{
    write_traffic();
    g_autoptr(json_object) results = program_results(
        "sh -c 'cat t.csv | \"$0\" \"$@\"'",
        "--pool jdk8:workers=2 --rounds 1 --workload trace:file=-,busiest=1s,speed=100,stretch=0.1",
        0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "tasks_completed"), ==, 2);
    g_assert_cmpfloat(field_number(row, "service_mean_ns"), >=, 16.4e6);
}

static void test_skip_in_a_run(void)
{
    write_traffic();
    g_autoptr(json_object) results =
        program_results("",
                        "--pool jdk8:workers=2 --rounds 1 --workload "
                        "trace:file=t.csv,skip=1s..3s,speed=100,stretch=0.1",
                        0);
    g_assert_cmpfloat(field_number(element_of(results, "benchmarks", 0), "tasks_completed"), ==, 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/trace/figures", test_figures);
    g_test_add_func("/trace/bad-input", test_bad_input);
    g_test_add_func("/trace/window-from-a-pipe", test_window_from_a_pipe);
    g_test_add_func("/trace/skip-in-a-run", test_skip_in_a_run);
    return program_run_tests();
}
