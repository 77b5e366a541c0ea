/* Cases that follow the machine's size, and the answer to how far a pool scales. */
#include "harness/tests/program.h"

#define LARGE "env HWLOC_SYNTHETIC='pack:2 numa:1 core:16 pu:2'"

static void expect_planned(const char *arguments, const char *part)
{
    g_autofree char *command = g_strconcat("run --dry-run --pool jdk8 ", arguments, NULL);
    g_autofree char *plan = program_run(LARGE, command, 0);
    assert_contains(plan, part);
}

static void test_counts_follow_the_machine(void)
{
    static const char *const counts[][2] = {
        {"cores", "32"},       {"2*Cores", "64"},  {"cores/3", "10"},   {"cpus", "64"},
        {"3+log2(cpus)", "9"}, {"cores/100", "1"}, {"7+2*cpus/3", "49"}};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autofree char *arguments =
            g_strdup_printf("--workload flood --sweep 'workers=%s'", counts[i][0]);
        g_autofree char *name = g_strdup_printf("flood/workers=%s/jdk8 ", counts[i][1]);
        expect_planned(arguments, name);
    }
    expect_planned("--workload flood --sweep pin=placements --sweep workers=1", "pin spread");
    expect_planned("--workload flood --sweep pin=placements --sweep workers=1", "pin compact");
    program_expect("run --pool jdk8 --workload flood --sweep workers=cores/0", 2, "is no range");
}

static void test_load_and_producers_follow_the_workers(void)
{
    g_autoptr(json_object) results = program_results(
        "",
        "--pool jdk8 --workload open:load=40%,sleep=2ms,workers-per-producer=2 --sweep workers=1,5 "
        "--rounds 1 --time 20ms",
        0);
    static const double rates[] = {200, 1000}, producers[] = {1, 3};
    for (size_t i = 0; i < 2; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        bool is_large = strstr(field_text(row, "case"), "workers=5");
        json_object *params = json_object_object_get(row, "params");
        g_assert_cmpfloat_with_epsilon(field_number(params, "rate"), rates[is_large], 1e-6);
        g_assert_cmpfloat(field_number(params, "producers"), ==, producers[is_large]);
    }
    program_expect("run --pool jdk8 --workload open:load=50%", 2, "give the tasks some work");
    program_expect("run --pool jdk8 --workload open:load=50%,rate=9,work=1us", 2, "only one");
}

static void test_load_counts_only_reachable_threads(void)
{
    static const struct {
        const char *pool;
        double rate;
    } rows[] = {{"jdk8:core=2,max=8", 400}, {"jdk8:core=2,max=8,capacity=100", 1600}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *options = g_strdup_printf(
            "--pool %s --workload open:load=40%%,sleep=2ms --rounds 1 --time 20ms", rows[i].pool);
        g_autoptr(json_object) results = program_results("", options, 0);
        json_object *params =
            json_object_object_get(element_of(results, "benchmarks", 0), "params");
        g_assert_cmpfloat_with_epsilon(field_number(params, "rate"), rows[i].rate, 1e-6);
    }
}

/* The limits leave room for late wake-ups, which lengthen the serial step most. */
static void test_planted_knee(void)
{
    json_object_put(program_results("",
                                    "--pool jdk8 --workload flood:task=" BUILD_DIR
                                    "/harness/serial-step-task.so --sweep workers=1,2,16,32 "
                                    "--rounds 3 --time 200ms",
                                    0));
    g_autofree char *text = program_run("", "compare out.json --format json --margin 40%", 0);
    g_autoptr(json_object) comparison = json_tokener_parse(text);
    g_assert_cmpuint(length_of(comparison, "scaling"), ==, 1);
    json_object *scaling = element_of(comparison, "scaling", 0);
    g_assert_cmpstr(field_text(scaling, "key"), ==, "workers");
    g_assert_cmpfloat(field_number(scaling, "cases"), ==, 4);
    g_assert_cmpfloat(field_number(scaling, "best_at"), ==, 16);
    g_assert_cmpfloat(field_number(scaling, "speedup"), >, 3);
    g_assert_cmpfloat(field_number(scaling, "speedup"), <, 10);
    assert_contains(text, "jdk8 is best at 16 workers");
    assert_contains(text, "is not shown to gain after that"); /* Three rounds give no interval. */
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/counts", test_counts_follow_the_machine);
    g_test_add_func("/load", test_load_and_producers_follow_the_workers);
    g_test_add_func("/planted-knee", test_planted_knee);
    g_test_add_func("/reachable-load", test_load_counts_only_reachable_threads);
    return program_run_tests();
}
