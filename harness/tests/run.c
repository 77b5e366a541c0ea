#include "harness/tests/program.h"

#include <glib/gstdio.h>
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>

#define BRIEFLY " --rounds 1 --time 2ms"

static const char *json_text(json_object *object, const char *key)
{
    return json_object_to_json_string_ext(json_object_object_get(object, key),
                                          JSON_C_TO_STRING_PLAIN);
}

static void test_rows(void)
{
    g_autoptr(json_object) results = program_results(
        "env BENCHMARK_FILTER=nothing BENCHMARK_REPETITIONS=3",
        "--pool jdk8 --pool jdk8 --pool single --workload pingpong:work=1US --sweep workers=2 "
        "--rounds 3 --time 2ms --seed 18446744073709551615",
        0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 9);
    json_object *context = json_object_object_get(results, "context");
    g_assert_cmpfloat(field_number(context, "num_cpus"), >=, 1);
    g_assert_cmpstr(field_text(json_object_object_get(context, "poolbench"), "seed"), ==,
                    "18446744073709551615");
    for (size_t i = 0; i < 9; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        bool single = strcmp(field_text(row, "pool"), "single") == 0;
        g_assert_cmpstr(field_text(row, "case"), ==, "pingpong/work=1us/workers=2");
        g_assert_cmpstr(json_text(row, "reference"), ==, single ? "true" : "false");
        g_assert_cmpfloat(field_number(row, "threads_created"), ==, single ? 1 : 2);
        g_assert_cmpfloat(field_number(row, "tasks_completed"), ==,
                          field_number(row, "iterations"));
        g_assert_cmpfloat(field_number(json_object_object_get(row, "params"), "work"), ==, 1000);
        g_assert_cmpfloat(field_number(row, "real_time"), >=, field_number(row, "latency_mean_ns"));
        g_assert_cmpfloat(field_number(row, "latency_mean_ns"), >, 0);
    }
    assert_contains(json_text(results, "histograms"), "workers=2\\/jdk8#2");
    g_assert_false(g_file_test("out.json.journal", G_FILE_TEST_EXISTS));
}

static void test_every_workload(void)
{
    g_autoptr(json_object) results = program_results(
        "",
        "--pool jdk6 --pool spawn --workload flood:stack-cache=no --workload fanout:depth=4 "
        "--workload open --workload burst --workload lifecycle:phase=grow --workload saturate "
        "--sweep producers=2" BRIEFLY,
        0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 11);
    g_assert_cmpuint(length_of(results, "failures"), ==, 1);
    json_object *failure = element_of(results, "failures", 0);
    g_assert_cmpstr(field_text(failure, "name"), ==, "saturate/producers=2/spawn");
    g_assert_cmpstr(field_text(failure, "status"), ==, "unsupported");
}

static void test_fresh_pool_counts(void)
{
    g_autoptr(json_object) results =
        program_results("", "--pool spawn --workload burst:size=3,gap=100us" BRIEFLY, 0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "threads_created"), ==, field_number(row, "iterations"));
}

static void test_long_tasks_fill_the_pool(void)
{
    g_autoptr(json_object) results = program_results(
        "", "--pool jdk8:workers=8 --workload flood:sleep=20ms --workload lifecycle" BRIEFLY, 0);
    g_assert_cmpfloat(field_number(element_of(results, "benchmarks", 0), "iterations"), ==, 8);
    g_assert_cmpfloat(field_number(element_of(results, "benchmarks", 1), "threads_created"), ==, 1);
}

static void test_classes_and_the_ideal_queue(void)
{
    g_autoptr(json_object) results =
        program_results("",
                        "--pool jdk8:workers=3 --pool inline --rounds 1 --time 20ms "
                        "--workload 'open:producers=2,sleep=mix(short:90%:0,long:10%:1ms)'",
                        0);
    json_object *row = element_of(results, "benchmarks", 0),
                *other = element_of(results, "benchmarks", 1);
    double long_tasks = field_number(row, "class_long_tasks");
    g_assert_cmpfloat(long_tasks, ==, field_number(other, "class_long_tasks"));
    g_assert_cmpfloat(long_tasks + field_number(row, "class_short_tasks"), ==, 200);
    g_assert_cmpfloat(field_number(row, "class_long_latency_p50_ns"), >=, 1e6);
    g_assert_cmpfloat(field_number(row, "ideal_workers") + field_number(other, "ideal_workers"), ==,
                      5);
    /* Every task went through it, with its own service time. A wait of 0 counts as 1 ns. */
    g_assert_cmpfloat_with_epsilon(field_number(row, "ideal_latency_mean_ns") -
                                       field_number(row, "ideal_wait_mean_ns"),
                                   field_number(row, "service_mean_ns"), 2);
    assert_contains(json_text(results, "histograms"), "ideal_latency");
    program_expect("compare out.json", 0, "Against an ideal queue");
    program_expect("compare out.json", 0, "Latency by class");
    program_expect("compare out.json --metric class_long_latency_p99_ns", 0, "too few samples");
}

/* Without the gap, the clients could use up a brief trial while the one worker is
 * preempted, and the discarding pool would finish no task. */
static void test_subtasks(void)
{
    g_autoptr(json_object) results =
        program_results("",
                        "--pool jdk8:workers=1 --pool jdk8:workers=3 --pool "
                        "jdk8:workers=1,queue=handoff,reject=caller-runs "
                        "--pool jdk8:workers=1,queue=handoff,reject=discard --workload "
                        "closed:clients=2,subtasks=3,gap=1ms --rounds 1 --time 200ms",
                        1);
    json_object *failure = element_of(results, "failures", 0);
    g_assert_cmpstr(field_text(failure, "pool"), ==, "jdk8:workers=1");
    g_assert_cmpstr(field_text(failure, "status"), ==, "hang");
    assert_contains(field_text(failure, "reason"), "deadlock: 1 task waited");
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 3);
    for (size_t i = 0; i < 3; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        double each = strstr(field_text(row, "pool"), "discard") ? 1 : 4;
        g_assert_cmpfloat(field_number(row, "tasks_completed"), ==,
                          each * field_number(row, "tasks_timed"));
        g_assert_true(isnan(field_number(row, "ideal_workers")));
    }
}

static void test_trace(void)
{
    static const char arguments[] = "--pool jdk8:workers=1 --rounds 1 "
                                    "--workload 'trace:file=My Trace.csv,speed=1000,stretch=0.001'";
    g_assert_true(
        g_file_set_contents("My Trace.csv", "arrival_s,sleep_s\n0,4\n1,4\n2,4\n", -1, NULL));
    g_autoptr(json_object) results = program_results("", arguments, 0);
    json_object *row = element_of(results, "benchmarks", 0);
    assert_contains(field_text(row, "case"), "trace/file=My Trace.csv/speed=1000");
    g_assert_cmpfloat(field_number(row, "tasks_completed"), ==, 3);
    g_assert_cmpfloat(field_number(row, "ideal_wait_max_ns"), >=, 5.99e6);
    g_assert_cmpfloat(field_number(row, "service_p50_ns"), <, 4e9);

    program_expect("run --resume -o out.json", 0, "Latency on replayed traffic");
    g_assert_true(
        g_file_set_contents("My Trace.csv", "arrival_s,sleep_s\n0,4\n1,4\n2,5\n", -1, NULL));
    program_expect("run --resume -o out.json", 2, "a different trace file");
    program_expect("run --workload trace", 2, "trace needs a file");
    program_expect("run --workload trace:file=absent.csv", 2, "absent.csv");
    program_expect("run --workload 'trace:file=My Trace.csv,speed=0.000001'", 2, "raise speed");
    program_expect("run --workload 'trace:file=My Trace.csv,stretch=1000'", 2, "lower stretch");
}

/* Three tasks of 20 ms, a second apart, queue only if they come sooner and stay as long. */
static void test_trace_speed(void)
{
    g_assert_true(
        g_file_set_contents("slow.csv", "arrival_s,sleep_ms\n0,20\n1,20\n2,20\n", -1, NULL));
    g_autoptr(json_object) results = program_results(
        "", "--pool jdk8:workers=1 --workload trace:file=slow.csv,speed=1000 --rounds 1", 0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "service_mean_ns"), >=, 19.9e6);
    g_assert_cmpfloat(field_number(row, "ideal_wait_max_ns"), >=, 37.9e6);
}

static void test_masks(void)
{
    int cpu = sched_getcpu();
    g_autofree char *masks = g_strdup_printf("[\"%d\"]", cpu);
    g_autofree char *taskset = g_strdup_printf("taskset -c %d", cpu);
    g_autofree char *pinned =
        g_strdup_printf("--pool jdk8:workers=1,stack=256k --workload flood --pin %d" BRIEFLY, cpu);
    g_autoptr(json_object) by_list = program_results("", pinned, 0);
    g_autoptr(json_object) by_taskset =
        program_results(taskset, "--pool jdk8 --workload flood --pin none" BRIEFLY, 0);
    json_object *runs[] = {by_list, by_taskset};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        json_object *placement =
            json_object_object_get(element_of(runs[i], "benchmarks", 0), "placement");
        g_assert_cmpstr(json_text(placement, "producers"), ==, masks);
        g_assert_cmpstr(json_text(placement, "workers"), ==, masks);
    }
}

static void test_stranded_tasks(void)
{
    g_autoptr(json_object) results =
        program_results("",
                        "--pool single:restart=no,keepalive=1ms --pool single:keepalive=1ms "
                        "--workload burst:gap=300ms --rounds 2 --time 1ms",
                        1);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 2);
    g_assert_cmpuint(length_of(results, "failures"), ==, 1);
    json_object *failure = element_of(results, "failures", 0);
    g_assert_cmpstr(field_text(failure, "status"), ==, "wrong");
    assert_contains(field_text(failure, "pool"), "restart=no");
    assert_contains(field_text(failure, "reason"), "stranded");
}

/* Starts a run whose first case is brief and whose second lasts ten minutes, and returns once a
 * trial of the second is running. */
static GPid start_long_run(pid_t *trial)
{
    g_assert_true(g_file_set_contents("long.ini",
                                      "[suite]\npools = jdk8\nrounds = 1\n"
                                      "[brief]\nworkload = open\ntime = 1ms\n"
                                      "[long]\nworkload = burst:gap=1s\ntime = 10m\n"
                                      "[after]\nworkload = burst\ntime = 1ms\n",
                                      -1, NULL));
    g_remove("long.json");
    g_remove("long.json.journal");
    GPid pid = program_start((char *[]){(PROGRAM), "run", "long.ini", "-o", "long.json", NULL});
    for (*trial = 0; *trial == 0; g_usleep(5000)) {
        g_autofree char *journal = NULL;
        if (g_file_get_contents("long.json.journal", &journal, NULL, NULL) &&
            strstr(journal, "repetition_index"))
            *trial = program_child_of(pid);
    }
    return pid;
}

static json_object *finish_long_run(GPid pid, int status)
{
    int waited;
    g_assert_cmpint(waitpid(pid, &waited, 0), ==, pid);
    g_assert_true(WIFEXITED(waited));
    g_assert_cmpint(WEXITSTATUS(waited), ==, status);
    return json_object_from_file("long.json");
}

static void test_interrupt(void)
{
    pid_t trial;
    GPid pid = start_long_run(&trial);
    kill(pid, SIGINT);
    g_autoptr(json_object) results = finish_long_run(pid, 130);
    g_assert_cmpint(kill(trial, 0), ==, -1);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 1);
    g_assert_cmpuint(length_of(results, "failures"), ==, 0);
    program_expect("compare long.json", 0, "interrupted");
}

static void test_crash(void)
{
    pid_t trial;
    GPid pid = start_long_run(&trial);
    kill(trial, SIGUSR1);
    g_autoptr(json_object) results = finish_long_run(pid, 1);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 2);
    g_assert_cmpstr(field_text(element_of(results, "failures", 0), "status"), ==, "crash");
    assert_contains(field_text(element_of(results, "failures", 0), "reason"), "SIGUSR1");
}

static void test_bad_input(void)
{
    static const char *const cases[][2] = {
        {"--pool jkd8", "did you mean 'jdk8'"},
        {"--workload flod", "did you mean 'flood'"},
        {"--pool jdk8:keepalve=1s", "did you mean 'keepalive'"},
        {"--workload flood:gap=1ms", "flood has no key 'gap'"},
        {"--pool single:workers=2", "single has no key 'workers'"},
        {"--workload flood:work=5", "has no unit"},
        {"--time 50", "has no unit"},
        {"--pool jdk8:core=4,max=2", "core is above max"},
        {"--pool jdk8 --workload flood --sweep core=4 --sweep max=1,2", "core is above max"},
        {"--pool jdk8:workers=5000", "the limits are 1 and 4096"},
        {"--pool jdk8:handicap=5% --workload flood", "such as work=2us"},
        {"--workload flood --sweep gap=1ms", "no workload here has the key 'gap'"},
        {"--workload burst --sweep size=1..99999 --sweep workers=1..4096 --sweep core=1..4096 "
         "--sweep producers=1..1024",
         "limit of 10000 cases"},
        {"--rounds 100000", "limit of 200000 trials"},
        {"--pin 1023", "is not allowed"},
        {"--seed x", "whole number"},
        {"qick", "did you mean 'quick'"},
        {"missing.ini", "No such file"},
        {"/dev/zero", "limit of 1 MB"},
        {"-o missing/out.json", "missing/out.json"},
        {"-o taken.json", "--force"},
    };
    g_assert_true(g_file_set_contents("taken.json", "mine", -1, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat("run ", cases[i][0], NULL);
        program_expect(arguments, 2, cases[i][1]);
    }
    g_autofree char *kept = NULL;
    g_assert_true(g_file_get_contents("taken.json", &kept, NULL, NULL));
    g_assert_cmpstr(kept, ==, "mine");
}

static void test_dry_run_and_list(void)
{
    program_expect("run --dry-run --workload flood --rounds 4 -o dry.json", 0,
                   "12 trials in 1 case; estimated time");
    g_assert_false(g_file_test("dry.json", G_FILE_TEST_EXISTS));
    program_expect("list", 0, "queue=linked|array|handoff");
    program_expect("list suites", 0, "standard");
    program_expect("list pols", 2, "did you mean 'pools'");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/classes-and-ideal-queue", test_classes_and_the_ideal_queue);
    g_test_add_func("/subtasks", test_subtasks);
    g_test_add_func("/trace", test_trace);
    g_test_add_func("/trace-speed", test_trace_speed);
    g_test_add_func("/rows", test_rows);
    g_test_add_func("/every-workload", test_every_workload);
    g_test_add_func("/fresh-pool-counts", test_fresh_pool_counts);
    g_test_add_func("/long-tasks", test_long_tasks_fill_the_pool);
    g_test_add_func("/masks", test_masks);
    g_test_add_func("/stranded-tasks", test_stranded_tasks);
    g_test_add_func("/interrupt", test_interrupt);
    g_test_add_func("/crash", test_crash);
    g_test_add_func("/bad-input", test_bad_input);
    g_test_add_func("/dry-run-and-list", test_dry_run_and_list);
    return program_run_tests();
}
