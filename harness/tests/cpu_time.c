/* What cpu_time and cpu_time_per_task_ns count. The bounds are on CPU time, which a busy machine
 * does not stretch, and the faults that they catch are many times larger. */
#include "harness/tests/program.h"

static json_object *only_row(const char *workload)
{
    g_autofree char *arguments =
        g_strconcat("--pool jdk8 --sweep workers=1 --rounds 1 --time 100ms "
                    "--workload ",
                    workload, NULL);
    g_autoptr(json_object) results = program_results("", arguments, 0);
    return json_object_get(element_of(results, "benchmarks", 0));
}

/* A pinned producer spins for about 5 ms a task in each of these. */
static void test_waiting_is_left_out(void)
{
    static const char *const workloads[] = {"open:rate=200,arrival=constant", "pingpong:sleep=5ms",
                                            "burst:size=1,sleep=5ms", "closed:clients=1,sleep=5ms"};
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++) {
        g_autoptr(json_object) row = only_row(workloads[i]);
        g_assert_cmpfloat(field_number(row, "cpu_time_per_task_ns"), >, 0);
        g_assert_cmpfloat(field_number(row, "cpu_time_per_task_ns"), <, 1e6);
        g_assert_cmpfloat(field_number(row, "cpu_time_per_task_ns"), <,
                          field_number(row, "cpu_time"));
    }
}

static void test_work_is_counted(void)
{
    /* In the first the submitter does the work; in the others the worker is still running when the
     * clock stops. */
    static const char *const runs[] = {"--pool inline --workload open:rate=500,work=500us",
                                       "--pool steal --workload lifecycle:work=500us",
                                       "--pool spawn --workload lifecycle:work=500us"};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *arguments =
            g_strconcat(runs[i], " --sweep workers=1 --rounds 1 --time 50ms", NULL);
        g_autoptr(json_object) results = program_results("", arguments, 0);
        g_assert_cmpfloat(
            field_number(element_of(results, "benchmarks", 0), "cpu_time_per_task_ns"), >, 350e3);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpu-time/waiting-is-left-out", test_waiting_is_left_out);
    g_test_add_func("/cpu-time/work-is-counted", test_work_is_counted);
    return program_run_tests();
}
