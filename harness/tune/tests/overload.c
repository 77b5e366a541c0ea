/* `poolbench tune` with deadlines, surges, stalls and headroom. Arrivals are evenly spaced, so that
 * each answer follows from the arithmetic. */
#include "harness/tests/program.h"

/* Returns a number from the search's record, such as "/winner/max". */
static double simulated(const char *arguments, const char *pointer)
{
    g_autofree char *line = g_strconcat("tune --dry-run --format json ", arguments, NULL);
    g_autofree char *out = program_run("", line, 0);
    g_autoptr(json_object) record = json_tokener_parse(out);
    json_object *value = NULL;
    g_assert_cmpint(json_pointer_get(record, pointer, &value), ==, 0);
    return json_object_get_double(value);
}

/* This traffic keeps 9.5 threads busy. */
#define STEADY "--workload open:rate=100,sleep=95ms,arrival=constant,deadline=200ms "

static void test_dropping(void)
{
    g_assert_cmpfloat(
        simulated("--pool jdk8 " STEADY "--target 'tasks_on_time>70%'", "/winner/max"), ==, 10);
    /* Seven threads serve 7 / 9.5 of the tasks. After a wait of a second, those would all be late.
     */
    const char *swept =
        "--pool jdk8 --sweep max-wait=1s,50ms " STEADY "--target 'tasks_on_time>70%'";
    g_assert_cmpfloat(simulated(swept, "/winner/max"), ==, 7);
    g_assert_cmpfloat_with_epsilon(simulated(swept, "/winner/simulated_tasks_on_time"), 7 / 9.5,
                                   0.002);
    program_expect("tune --dry-run --pool jdk8:workers=7 --sweep capacity=100,3 " STEADY
                   "--target 'tasks_on_time>70%'",
                   0, "--pool jdk8:workers=7,capacity=3\n");

    /* Dropping helps with a latency only if the target allows rejections. */
#define DROPPER "--pool jdk8:max-wait=50ms " STEADY "--target 'latency_p90_ns<200ms"
    g_assert_cmpfloat(simulated(DROPPER "'", "/winner/max"), ==, 10);
    g_assert_cmpfloat(simulated(DROPPER ",tasks_on_time>70%'", "/winner/max"), ==, 10);
    g_assert_cmpfloat(simulated(DROPPER ",tasks_rejected<30%'", "/winner/max"), ==, 7);
}

/* A surge keeps 28.5 threads busy, or 57 with twice the traffic. */
static void test_surge(void)
{
#define SURGING                                          \
    "--pool jdk8 --target 'wait_max_ns<1ms' --workload " \
    "open:rate=100,sleep=95ms,arrival=constant,surge=3"
    g_assert_cmpfloat(simulated(SURGING, "/winner/max"), ==, 29);
    g_assert_cmpfloat(simulated(SURGING " --headroom 100%", "/winner/max"), ==, 57);
}

/* Each trial has 20 tasks that arrive 5 ms apart and last 50 ms, so one thread drops most of them.
 */
static void test_measured(void)
{
    g_autofree char *out =
        program_run("",
                    "tune --pool jdk8:workers=1,max-wait=10ms --time 100ms --force -o out.json "
                    "--workload open:rate=200,sleep=50ms,arrival=constant,deadline=10s --target "
                    "'tasks_on_time>0%'",
                    0);
    assert_contains(out, "which count as not on time");
    g_assert_null(strstr(out, "nan%"));
    g_autoptr(json_object) results = json_object_from_file("out.json");
    for (size_t i = 0; i < length_of(results, "benchmarks"); i++) {
        json_object *row = element_of(results, "benchmarks", i);
        if (g_strcmp0(field_text(row, "run_type"), "iteration") != 0)
            continue;
        g_assert_cmpfloat(field_number(row, "tasks_due"), ==, 20);
        g_assert_cmpfloat(field_number(row, "tasks_on_time"), ==, field_number(row, "tasks_timed"));
    }
}

/* Writes six minutes of 95 ms sleeps, 50 ms apart. The tasks of the ten seconds from 130 s last
 * until 140 s instead, so 200 of them run at once. */
static void write_stall(void)
{
    g_autoptr(GString) csv = g_string_new("arrival_ms,sleep_ms\n");
    for (int ms = 0; ms < 360000; ms += 50)
        g_string_append_printf(csv, "%d,%d\n", ms, ms / 10000 == 13 ? 140000 - ms : 95);
    g_assert_true(g_file_set_contents("stall.csv", csv->str, -1, NULL));
}

#define STALL "--pool jdk8 --workload trace:file=stall.csv"
#define NO_WAIT " --target 'wait_max_ns<1ms'"

static void test_stall(void)
{
    write_stall();
    g_autofree char *out = program_run("", "tune --dry-run " STALL NO_WAIT, 0);
    assert_contains(out,
                    "The period 2min..3min of the trace decides the answer: workers=199 misses");
    assert_contains(out, "needs 200 threads with 2min..3min, and only 2 without");
    assert_contains(out, "A replay keeps each");
    assert_contains(out, "skip=2min..3min.");
    assert_contains(out, "wait_max_ns: 0\n");
    g_assert_cmpfloat(simulated(STALL NO_WAIT, "/threads_after_skip"), ==, 2);

    g_autofree char *rest = program_run("", "tune --dry-run " STALL ",skip=2min..3min" NO_WAIT, 0);
    assert_contains(rest, "--pool jdk8:workers=2\n");
    g_assert_null(strstr(rest, "skip="));
    /* The times are those of the file, whatever part of it is replayed. */
    program_expect("tune --dry-run " STALL ",skip=0..1min" NO_WAIT, 0,
                   "skip=0min..1min+2min..3min.");
    program_expect("tune --dry-run " STALL " --target 'latency_p99_ns<1s'", 1,
                   "No number of threads meets the target in 2min..3min");
    program_expect("tune --dry-run " STALL ",deadline=1s --target 'tasks_on_time>99%'", 1,
                   "the tasks themselves take too long");
}

/* The stall makes 15% of its minute late, but would vanish among the tasks of several minutes. */
static void test_speed_does_not_dilute_a_stall(void)
{
    write_stall();
    g_assert_cmpfloat(
        simulated(STALL ",deadline=1s --target 'tasks_on_time>80%'", "/winner/headroom_traffic"), <,
        4);
}

static void test_headroom(void)
{
#define RAISED "--pool jdk8 " STEADY "--target 'wait_max_ns<1ms' --headroom 30%"
    g_assert_cmpfloat(simulated(RAISED, "/winner/max"), ==, 13); /* It needs 9.5 * 1.3. */
    g_assert_cmpfloat(simulated(RAISED, "/required_headroom"), ==, 1.3);
    g_assert_cmpfloat_with_epsilon(simulated(RAISED, "/winner/headroom_traffic"), 1.36, 1e-9);
    program_expect("tune --dry-run --sweep workers=11,12 " RAISED, 1,
                   "with more traffic: overloaded");
}

static void test_dry_run_on_a_log(void)
{
    write_stall();
    g_autofree char *out = program_run("sh -c '\"$0\" \"$@\" 2>&1'",
                                       "tune --dry-run --cpus 2 -o dry.json " STALL NO_WAIT, 0);
    assert_contains(out, "a log holds no CPU work");
    g_assert_true(g_file_test("dry-figures/traffic.csv", G_FILE_TEST_EXISTS));
    g_assert_false(g_file_test("dry.json", G_FILE_TEST_EXISTS));
}

static void test_mistakes(void)
{
    static const char *const mistakes[][2] = {
        {"--workload open --target 'tasks_on_time>99%'", "such as deadline=200ms"},
        {"--workload flood --target 'tasks_on_time>99%'", "use open, closed or trace"},
        {STEADY "--target 'recovery_ns<1s'", "such as surge=3"},
        {STEADY "--target 'tasks_on_time>99%' --time 1s", "give --time 10s or more"},
        {STEADY NO_WAIT " --headroom 30", "as a percentage"},
        {STEADY NO_WAIT " --headroom 30% --pool steal", "--headroom is for the simulation"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        g_autofree char *line = g_strconcat("tune --dry-run --pool jdk8 ", mistakes[i][0], NULL);
        program_expect(line, 2, mistakes[i][1]);
    }
}

static void test_java_compiles(void)
{
    g_autofree char *out =
        program_run("",
                    "tune --dry-run --pool jdk8:queue=lifo,max-wait=50ms,codel=5ms " STEADY
                    "--target 'tasks_on_time>70%'",
                    0);
    assert_contains(out, "The JDK has no equivalent of codel");
    g_assert_null(strstr(out, "spring.task"));
    g_autofree char *javac = g_find_program_in_path("javac");
    if (!javac) {
        g_test_skip("javac is not installed");
        return;
    }
    const char *start = strstr(out, "  // Java"), *end = strstr(out, "\nSpring Boot");
    g_autofree char *source = g_strdup_printf(
        "import java.util.concurrent.*;\nclass Paste {{\n%.*s}}\n", (int)(end - start), start);
    g_assert_true(g_file_set_contents("Paste.java", source, -1, NULL));
    int status = -1;
    g_assert_true(g_spawn_command_line_sync("javac Paste.java", NULL, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tune/dropping", test_dropping);
    g_test_add_func("/tune/surge", test_surge);
    g_test_add_func("/tune/measured", test_measured);
    g_test_add_func("/tune/stall", test_stall);
    g_test_add_func("/tune/speed-does-not-dilute-a-stall", test_speed_does_not_dilute_a_stall);
    g_test_add_func("/tune/headroom", test_headroom);
    g_test_add_func("/tune/dry-run-on-a-log", test_dry_run_on_a_log);
    g_test_add_func("/tune/mistakes", test_mistakes);
    g_test_add_func("/tune/java-compiles", test_java_compiles);
    return program_run_tests();
}
