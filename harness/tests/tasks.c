/* The user's own task, working sets and the memory of queued tasks, through the real program. */
#include "harness/tests/program.h"

#include <unistd.h>

#define BRIEFLY " --rounds 1 --time 2ms"
#define SCRIPTED "task=" BUILD_DIR "/harness/scripted-task.so"
#define ZLIB BUILD_DIR "/examples/zlib-task.so"

static void test_example(void)
{
    g_autoptr(json_object) results =
        program_results("", "--pool inline --workload pingpong:task=" ZLIB BRIEFLY, 0);
    /* No machine compresses 64 KiB of text in 10 us. */
    g_assert_cmpfloat(field_number(element_of(results, "benchmarks", 0), "service_p50_ns"), >, 1e4);
    g_autofree char *bytes = NULL;
    size_t size;
    g_assert_true(g_file_get_contents(ZLIB, &bytes, &size, NULL));
    g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes, size);
    assert_contains(json_object_to_json_string(results), hash);
}

static void test_refusals(void)
{
    static const char *const refusals[][2] = {
        {"task=absent.so", "No such file"},
        {"task=" BUILD_DIR "/examples/mutex-pool.so", "no symbol poolbench_task_create"},
        {"task-arg=1", "add task="},
        {SCRIPTED ",task-arg=refuse", "poolbench_task_create(\"refuse\") returned NULL"},
        {SCRIPTED ",task-arg=abort", "died of SIGABRT in poolbench_task_run, with index 0"},
        {SCRIPTED ",task-arg=exit", "the task scripted-task.so called exit"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        g_autofree char *command = g_strconcat("run --workload flood:", refusals[i][0], NULL);
        program_expect(command, 2, refusals[i][1]);
    }
}

static void test_later_failure(const void *habit)
{
    unlink("tried");
    g_autofree char *arguments = g_strdup_printf(
        "--pool jdk8 --workload flood:" SCRIPTED ",task-arg=%s-later" BRIEFLY, (const char *)habit);
    g_autoptr(json_object) results = program_results("", arguments, 1);
    json_object *failure = element_of(results, "failures", 0);
    g_assert_cmpstr(field_text(failure, "status"), ==, "task");
    assert_contains(field_text(failure, "reason"), "the task scripted-task.so");
}

/* Each process wrote a line, and the last two are the trials of the round. */
static void test_indexes(const void *workload)
{
    unlink("indexes");
    g_autofree char *arguments =
        g_strdup_printf("--pool jdk8:workers=2 --pool steal:workers=2 --workload %s," SCRIPTED
                        ",task-arg=log" BRIEFLY,
                        (const char *)workload);
    json_object_put(program_results("", arguments, 0));
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents("indexes", &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (guint last = 1; last <= 2; last++) {
        g_autofree char *line = g_strconcat(" ", lines[g_strv_length(lines) - last], NULL);
        for (int index = 0; index < 7; index++) {
            g_autofree char *word = g_strdup_printf(" %d ", index);
            g_assert_nonnull(strstr(line, word));
            g_assert_true(strstr(line, word) == g_strrstr(line, word));
        }
    }
}

/* Left to themselves, these pools would get counts that are orders of magnitude apart. */
static void test_same_inputs(void)
{
    g_autoptr(json_object) results = program_results(
        "", "--pool inline --pool spawn --workload flood:" SCRIPTED " --rounds 2 --horizon 20ms",
        0);
    for (int i = 0; i < 4; i += 2)
        g_assert_cmpfloat(
            field_number(element_of(results, "benchmarks", i), "tasks_completed"), ==,
            field_number(element_of(results, "benchmarks", i + 1), "tasks_completed"));
}

/* A trial of the horizon's length would end before the first slow input. */
static void test_slow_inputs_are_met(void)
{
    g_autoptr(json_object) results =
        program_results("",
                        "--pool inline --workload flood:task=" BUILD_DIR
                        "/harness/rare-slow-task.so --horizon 5ms --rounds 1",
                        0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "tasks_completed"), >=, 500);
    g_assert_cmpfloat(field_number(row, "real_time"), >, 20e6 / 500 / 2);
}

static void test_cache_sweep(void)
{
    g_autofree char *plan = program_run(
        "env HWLOC_SYNTHETIC='l3:1(size=8388608) l2:1(size=1048576) l1d:1(size=32768) pu:1'",
        "run --dry-run --pool jdk8 --workload pingpong --sweep memory=caches", 0);
    const char *const cases[] = {"memory=16k/", "memory=512k/", "memory=4m/", "memory=16m/",
                                 "in 4 cases"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_contains(plan, cases[i]);
}

/* An entry of the array is three pointers. A sanitizer's own memory would count as well. */
static void test_queued_bytes(void)
{
    g_autoptr(json_object) results = program_results(
        "", "--pool jdk8:queue=array,capacity=100000 --workload queued:tasks=100000" BRIEFLY, 0);
    double bytes = field_number(element_of(results, "benchmarks", 0), "queued_task_bytes");
    g_assert_cmpfloat(bytes, >, 22);
#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
    g_assert_cmpfloat(bytes, <, 26);
#endif
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/example", test_example);
    g_test_add_func("/refusals", test_refusals);
    g_test_add_data_func("/later/abort", "abort", test_later_failure);
    g_test_add_data_func("/later/thread", "thread", test_later_failure);
    g_test_add_data_func("/later/wrong", "wrong", test_later_failure);
    g_test_add_data_func("/later/hang", "hang", test_later_failure);
    g_test_add_data_func("/indexes/flood", "flood:producers=2", test_indexes);
    g_test_add_data_func("/indexes/fanout", "fanout:depth=2", test_indexes);
    g_test_add_data_func("/indexes/closed", "closed:clients=8", test_indexes);
    g_test_add_data_func("/indexes/loop", "loop:items=7,grain=2", test_indexes);
    g_test_add_func("/indexes/same", test_same_inputs);
    g_test_add_func("/indexes/slow", test_slow_inputs_are_met);
    g_test_add_func("/cache-sweep", test_cache_sweep);
    g_test_add_func("/queued-bytes", test_queued_bytes);
    return program_run_tests();
}
