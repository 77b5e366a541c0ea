#include "harness/tests/program.h"

#include <sched.h>
#include <unistd.h>

#define BRIEFLY " --rounds 1 --time 2ms"

/* Under an awkward name, which must stay a name. */
static void link_plugins(void)
{
    static const char *const links[][2] = {
        {BUILD_DIR "/examples/mutex-pool.so", "my: $pool.so"},
        {BUILD_DIR "/harness/described.so", "described.so"},
        {BUILD_DIR "/harness/incomplete.so", "incomplete.so"},
        {BUILD_DIR "/harness/version-1.so", "version-1.so"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
        g_assert_true(g_file_test(links[i][1], G_FILE_TEST_EXISTS) ||
                      symlink(links[i][0], links[i][1]) == 0);
}

static json_object *find(json_object *results, const char *list, const char *name)
{
    for (size_t i = 0; i < length_of(results, list); i++)
        if (strcmp(field_text(element_of(results, list, i), "name"), name) == 0)
            return element_of(results, list, i);
    g_error("%s is not among the %s", name, list);
}

static void expect_failure(json_object *results, const char *name, const char *status,
                           const char *reason)
{
    json_object *failure = find(results, "failures", name);
    g_assert_cmpstr(field_text(failure, "status"), ==, status);
    assert_contains(field_text(failure, "reason"), reason);
}

static void test_example_is_placed_and_counted(void)
{
    link_plugins();
    int cpu = sched_getcpu();
    g_autofree char *arguments = g_strdup_printf(
        "--pool 'my: $pool.so:workers=3,label=mine' --workload flood --workload fanout:depth=3 "
        "--workload pingpong --workload open --workload burst --workload lifecycle "
        "--workload lifecycle:phase=shutdown --workload lifecycle:phase=grow --workload saturate "
        "--pin %d" BRIEFLY,
        cpu);
    g_autoptr(json_object) results = program_results("", arguments, 0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 7);
    for (size_t i = 0; i < 7; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        json_object *placement = json_object_object_get(row, "placement");
        g_assert_cmpfloat(field_number(row, "threads_created"), ==, 3);
        g_assert_cmpuint(length_of(placement, "workers"), ==, 3);
        g_autofree char *mask = g_strdup_printf("%d", cpu);
        g_assert_cmpstr(json_object_get_string(element_of(placement, "workers", 2)), ==, mask);
    }
    expect_failure(results, "saturate/mine", "unsupported", "no bounded queue");
    expect_failure(results, "lifecycle/phase=grow/mine", "unsupported", "does not add threads");
}

static void test_description(void)
{
    link_plugins();
    program_expect("list described.so", 0, "What goes wrong (default none)");
    program_expect("run --pool described.so:falt=none", 2, "did you mean 'fault'");
    program_expect("run --pool described.so:fault=some", 2, "fault=some: no such fault");
    program_expect("run --pool described.so:core=1", 2, "has no key 'core'");

    g_autoptr(json_object) results = program_results(
        "",
        "--pool described.so --workload flood --workload fanout --sweep workers=1,3 "
        "--sweep fault=none,some --explain" BRIEFLY,
        0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 1);
    json_object *row = find(results, "benchmarks", "flood/fault=none/workers=1/described.so");
    g_assert_cmpstr(field_text(row, "design"), ==, "described");
    g_assert_cmpstr(field_text(json_object_object_get(row, "pool_params"), "fault"), ==, "none");
    g_assert_cmpfloat(field_number(row, "threads_created"), >, field_number(row, "iterations"));
    json_object *counted =
        json_object_object_get(element_of(results, "explanations", 0), "per_operation");
    g_assert_cmpfloat(field_number(counted, "calls_twice"), ==, 2);
    g_assert_null(json_object_object_get(counted, "parks"));
    expect_failure(results, "flood/fault=some/workers=1/described.so", "unsupported", "no such");
    expect_failure(results, "flood/fault=none/workers=3/described.so", "unsupported", "at most 2");
    expect_failure(results, "fanout/fault=none/workers=1/described.so", "unsupported", "only the");
}

static void test_description_versions(void)
{
    link_plugins();
    program_expect("list described.so", 0, "Described 3.1");
    g_autofree char *first = program_run("", "list version-1.so", 0);
    assert_contains(first, "Its own grain");
    g_assert_null(strstr(first, "beyond its end"));
    g_autofree char *later = program_run("env DESCRIPTION_VERSION=9", "list described.so", 2);
    assert_contains(later, "gave version 9");
}

static void test_own_keys_may_have_our_names(void)
{
    link_plugins();
    g_autoptr(json_object) results = program_results(
        "",
        "--pool version-1.so:grain=large,task=large,memory=large,queue=large,work=large "
        "--workload flood:work=1us --sweep workers=1" BRIEFLY,
        0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpstr(field_text(row, "design"), ==, "first");
    static const char *const keys[] = {"grain", "task", "memory", "queue", "work"};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        g_assert_cmpstr(field_text(json_object_object_get(row, "pool_params"), keys[i]), ==,
                        "large");
    g_assert_cmpfloat(field_number(json_object_object_get(row, "params"), "work"), ==, 1000);
    program_expect("run --pool version-1.so:queue=array", 2, "give small or large");

    g_autofree char *reserved = program_run("env FIRST_KEY=workers", "list version-1.so", 2);
    assert_contains(reserved, "its key 'workers'");
}

static void test_faults_take_nothing_else_down(void)
{
    link_plugins();
    g_autoptr(json_object) results = program_results(
        "",
        "--pool jdk8 --pool missing.so --pool incomplete.so --pool described.so:fault=create "
        "--pool described.so:fault=crash --pool described.so:fault=exit --workload flood "
        "--sweep workers=1" BRIEFLY,
        1);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 1);
    expect_failure(results, "flood/workers=1/missing.so", "crash", "No such file");
    expect_failure(results, "flood/workers=1/incomplete.so", "crash", "poolbench_destroy");
    expect_failure(results, "flood/workers=1/described.so:fault=create", "crash", "returned NULL");
    expect_failure(results, "flood/workers=1/described.so:fault=crash", "crash", "SIGUSR1");
    expect_failure(results, "flood/workers=1/described.so:fault=exit", "crash", "no result");

    program_expect("run --pool missing.so", 2, "missing.so");
    g_autofree char *message = program_run("env DIE_ON_LOAD=1", "list described.so", 2);
    assert_contains(message, "SIGUSR1");
}

static void test_noise_stays_off_standard_output(void)
{
    link_plugins();
    g_autofree char *table = program_run(
        "", "run --pool described.so:workers=1 --workload flood --force -o out.json" BRIEFLY, 0);
    g_assert_null(strstr(table, "noise on"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/example", test_example_is_placed_and_counted);
    g_test_add_func("/description", test_description);
    g_test_add_func("/description-versions", test_description_versions);
    g_test_add_func("/own-keys", test_own_keys_may_have_our_names);
    g_test_add_func("/faults", test_faults_take_nothing_else_down);
    g_test_add_func("/noise", test_noise_stays_off_standard_output);
    return program_run_tests();
}
