/* Each peer that this build has runs the workloads that it promises, placed and counted. One that
 * it lacks says what to install. */
#include "harness/peers.h"
#include "harness/tests/program.h"
#include "results/derived.h"

static void check_missing(const struct peer *peer)
{
    g_autofree char *arguments = g_strdup_printf("--pool %s --workload flood", peer->name);
    program_expect("list pools", 0, peer->package);
    g_autoptr(json_object) results = program_results("", arguments, 0);
    json_object *failure = element_of(results, "failures", 0);
    g_assert_cmpstr(field_text(failure, "status"), ==, "unsupported");
    assert_contains(field_text(failure, "reason"), peer->package);
}

static void check_runs(const struct peer *peer)
{
    g_autofree char *arguments =
        g_strdup_printf("--pool %s --workload flood:work=1us --workload pingpong --workload fanout "
                        "--sweep workers=2 --pin compact --rounds 1 --time 2ms",
                        peer->name);
    g_autoptr(json_object) results = program_results("", arguments, 0);
    size_t unsupported = strcmp(peer->name, "libuv") == 0; /* Its tasks cannot submit. */
    g_assert_cmpuint(length_of(results, "failures"), ==, unsupported);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 3 - unsupported);
    for (size_t i = 0; i < 3 - unsupported; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        g_assert_cmpfloat(field_number(row, "tasks_completed"), >, 0);
        g_assert_cmpfloat(field_number(row, "tasks_completed"), ==,
                          field_number(row, "tasks_submitted"));
        g_assert_cmpfloat(field_number(row, "tasks_caller_ran"), ==, 0);
        g_assert_cmpfloat(field_number(row, "threads_peak"), >=, 1);
        g_assert_cmpfloat(field_number(row, "threads_peak"), <=, 2);
        g_assert_true(
            g_regex_match_simple("^\\d+$", derived_text(row, "/placement/workers/0"), 0, 0));
    }
}

static void test_peer(const void *data)
{
    const struct peer *peer = data;
    g_autofree char *path = g_build_filename(BUILD_DIR, "peers", peer->file, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        check_runs(peer);
    else
        check_missing(peer);
}

static void test_java_rejects(void)
{
    if (!g_file_test(BUILD_DIR "/peers/jvm-tpe.so", G_FILE_TEST_EXISTS)) {
        g_test_skip("this build has no JDK");
        return;
    }
    g_autoptr(json_object) results = program_results(
        "", "--pool jvm-tpe --pool jvm-forkjoin --workload saturate --rounds 1 --time 2ms", 0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "tasks_rejected"), ==, field_number(row, "iterations"));
    g_assert_cmpstr(field_text(element_of(results, "failures", 0), "status"), ==, "unsupported");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const struct peer *peer = peers; peer->name; peer++) {
        g_autofree char *path = g_strconcat("/peers/", peer->name, NULL);
        g_test_add_data_func(path, peer, test_peer);
    }
    g_test_add_func("/peers/java-rejects", test_java_rejects);
    return program_run_tests();
}
