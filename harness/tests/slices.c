/* Trials that take turns. */
#include "harness/tests/program.h"

#include <signal.h>
#include <sys/wait.h>

#define PLUGIN(name) " --pool " BUILD_DIR "/harness/" name ".so"

static void test_rows(void)
{
    g_autoptr(json_object) results = program_results(
        "", "--pool jdk6 --pool spawn --workload flood --workload open:rate=50000 --rounds 2", 0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 8);
    for (size_t i = 0; i < 8; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        g_assert_cmpfloat(field_number(row, "slices"), ==, 5);
        g_assert_cmpfloat(field_number(row, "tasks_completed"), ==,
                          field_number(row, "iterations"));
        if (g_str_has_prefix(field_text(row, "case"), "open")) {
            g_assert_cmpfloat(field_number(row, "tasks_timed"), >=, 1000);
            g_assert_cmpfloat(field_number(row, "tasks_timed"), ==,
                              field_number(row, "iterations"));
            g_assert_cmpfloat(field_number(row, "latency_p99_ns"), <=,
                              field_number(row, "latency_max_ns"));
        }
    }
}

static void test_waiting_pool_is_still(void)
{
    g_autoptr(json_object) results = program_results(
        "", PLUGIN("turns-SPINS") PLUGIN("turns-SPINS") " --workload flood --pin none --rounds 3",
        0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 6);
    g_assert_cmpfloat(field_number(element_of(results, "benchmarks", 0), "slices"), >=, 1);
}

static void test_tail_of_a_pool_shows(void)
{
    g_autoptr(json_object) results = program_results(
        "", PLUGIN("turns-STALLS") " --workload open:rate=20000 --sweep workers=1 --rounds 2", 0);
    for (size_t i = 0; i < 2; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        g_assert_cmpfloat(field_number(row, "slices"), ==, 5);
        g_assert_cmpfloat(field_number(row, "latency_p99_ns"), >, 0.7e6);
    }
}

/* It pauses in only one of the five slices. */
static void test_a_rare_pause_shows(void)
{
    g_autoptr(json_object) results = program_results(
        "", PLUGIN("turns-PAUSES") " --workload open:rate=20000 --sweep workers=1 --rounds 1", 0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "slices"), ==, 5);
    g_assert_cmpfloat(field_number(row, "latency_p99_ns"), >, 1e6);
}

static void test_others_outlive_a_crash(void)
{
    g_autoptr(json_object) results = program_results(
        "", "--pool jdk8" PLUGIN("turns-CRASHES_LATER") " --workload open:rate=50000 --rounds 2",
        1);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 2);
    g_assert_cmpstr(field_text(element_of(results, "failures", 0), "status"), ==, "crash");
}

static void test_says_what_is_whole(void)
{
    static const char *const cases[][2] = {
        {"flood", "in slices"},
        {"flood --time 5ms", "whole: its time is given"},
        {"burst", "whole: the workload cannot be sliced"},
        {"flood --pool jdk8:core=1,max=4,keepalive=5ms,queue=handoff", "whole: keep-alive"},
        {"open:rate=9500,work=100us --sweep workers=1", "whole: a short slice would not"},
        {"open:stall=5ms", "whole: a short slice would not"},
        {"flood:memory=16k", "whole: a slice would hold fewer working sets"},
        {"flood --pool jdk8:workers=600", "whole: too many"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat("run --dry-run --workload ", cases[i][0], NULL);
        program_expect(arguments, 0, cases[i][1]);
    }
}

static void test_flood_keeps_within_capacity(void)
{
    g_autoptr(json_object) results = program_results(
        "", "--pool jdk8:capacity=256 --workload flood:work=2us --rounds 1 --time 20ms", 0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "tasks_completed"), >, 0);
    g_assert_cmpfloat(field_number(row, "tasks_rejected"), ==, 0);
}

static bool process_is(pid_t pid, const char *states)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid), *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && strchr(states, strrchr(text, ')')[2]);
}

static void test_killed_run_leaves_nothing_and_resumes(void)
{
    GPid pid = program_start((char *[]){(PROGRAM), "run", "--workload=flood", "--pool=jdk6",
                                        "--pool=jdk8", "--rounds=20", "-o", "killed.json", NULL});
    pid_t trial;
    while ((trial = program_child_of(pid)) == 0 || !process_is(trial, "T"))
        g_assert_true(process_is(pid, "RSD"));
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
    for (int waited_ms = 0; process_is(trial, "RSDT"); waited_ms++) {
        g_assert_cmpint(waited_ms, <, 30000);
        g_usleep(1000);
    }
    g_free(program_run("", "run --resume -o killed.json", 0));
    g_autoptr(json_object) results = json_object_from_file("killed.json");
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 40);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/rows", test_rows);
    g_test_add_func("/waiting-pool-is-still", test_waiting_pool_is_still);
    g_test_add_func("/tail-shows", test_tail_of_a_pool_shows);
    g_test_add_func("/rare-pause-shows", test_a_rare_pause_shows);
    g_test_add_func("/crash", test_others_outlive_a_crash);
    g_test_add_func("/whole", test_says_what_is_whole);
    g_test_add_func("/capacity", test_flood_keeps_within_capacity);
    g_test_add_func("/killed", test_killed_run_leaves_nothing_and_resumes);
    return program_run_tests();
}
