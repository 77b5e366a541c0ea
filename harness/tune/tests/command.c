/* `poolbench tune` on real trials. Each answer follows from the arithmetic, not from any speed. */
#include "harness/tests/program.h"

#include <signal.h>
#include <sys/wait.h>

/* Sixteen sleepers at once do not fit behind a queue of one. */
#define CROWD "--workload flood:backlog=16,sleep=200us --time 5ms --force -o out.json "

static json_object *record_of(json_object *results)
{
    json_object *record = NULL;
    g_assert_cmpint(json_pointer_get(results, "/context/poolbench/tuning", &record), ==, 0);
    return record;
}

/* A burst overflows the small queue. */
static void test_cheapest(void)
{
    g_autofree char *out =
        program_run("",
                    "tune --pool jdk8:queue=array --sweep core=2,3 --sweep max=2 "
                    "--sweep capacity=1,64 --target 'real_time<10s' "
                    "--workload burst:size=16,sleep=1ms --time 5ms --force -o out.json",
                    0);
    assert_contains(out, "\n  --pool jdk8:queue=array,core=2,max=2,capacity=64\n");
    assert_contains(out, "tasks_rejected = 0 (implied)");
    assert_contains(out, "9 of 9 fresh trials");
    assert_contains(out, "Left out, since they cannot run: 2");

    g_autoptr(json_object) results = json_object_from_file("out.json");
    json_object *winner = json_object_object_get(record_of(results), "winner");
    g_assert_cmpfloat(field_number(winner, "first_fresh_round"), ==, 3);
    g_assert_cmpfloat(field_number(winner, "trials"), ==, 12);
    g_assert_cmpuint(length_of(results, "benchmarks"), >, 12);
    g_autofree char *gnuplot = g_find_program_in_path("gnuplot");
    g_assert_cmpint(g_file_test("out-figures/tuning.svg", G_FILE_TEST_EXISTS), ==, gnuplot != NULL);
    program_expect("compare out.json", 0, "capacity=64");
    program_expect("run --resume -o out.json", 2, "is from tune");
    program_expect("tune --pool jdk8 --workload flood --target 'real_time<1s' -o out.json", 2,
                   "--force");
}

static void test_nothing_meets(void)
{
    g_autofree char *out = program_run(
        "", "tune --pool jdk8:workers=1 --sweep capacity=1,64 --target 'real_time<1us' " CROWD, 1);
    assert_contains(out, "No configuration meets the target. The closest:");
    assert_contains(out, "past the limit");
}

/* Its trials draw no long task, and look healthy. */
static void test_rare_class_overloads(void)
{
    program_expect("tune --pool jdk8:workers=1 --seed 1 --time 50ms --force -o rare.json "
                   "--workload 'open:rate=1000,sleep=mix(short:99.999%:10us,long:0.001%:150s)' "
                   "--target 'latency_mean_ns<10s'",
                   1, "overloaded");
}

static void test_highest_load(void)
{
    /* 80000 a second would need eighty threads. */
    g_autofree char *out = program_run(
        "",
        "tune --pool jdk8:workers=16,prestart=yes --workload open:sleep=1ms,arrival=constant "
        "--sweep rate=100,80k --time 1ms --target 'latency_mean_ns<10s' --force -o out.json",
        0);
    assert_contains(out, "rate=100 with --pool jdk8:workers=16,prestart=yes\n");
    assert_contains(out, "offered 5.0 times its capacity");
    g_autofree char *table = program_run("", "compare out.json", 0);
    g_assert_null(strstr(table, "80k"));
}

/* At 1000 times the speed, the second task waits for 19 of the first's 20 ms. */
static void test_highest_speed(void)
{
    g_assert_true(g_file_set_contents("two.csv", "arrival_s,sleep_ms\n0,20\n1,20\n", -1, NULL));
    g_autofree char *out =
        program_run("",
                    "tune --pool jdk8:workers=1 --workload trace:file=two.csv --sweep speed=8,1000 "
                    "--target 'ideal_wait_mean_ns<9ms' --force -o out.json",
                    0);
    assert_contains(out, "speed=8 with --pool jdk8:workers=1\n");
}

/* Three minutes of 20 ms sleeps: one every 100 ms, but every 4.5 ms in the second minute. */
static void write_peak(void)
{
    g_autoptr(GString) csv = g_string_new("arrival_ms,sleep_ms\n");
    for (int tenths = 0; tenths < 1800000; tenths += tenths / 600000 == 1 ? 45 : 1000)
        g_string_append_printf(csv, "%d.%d,20\n", tenths / 10, tenths % 10);
    g_assert_true(g_file_set_contents("peak.csv", csv->str, -1, NULL));
}

/* The command ends with 0 exactly when it has a winner. */
static json_object *simulated_answer(const char *arguments, bool has_winner)
{
    g_autofree char *line = g_strconcat("tune --dry-run --format json ", arguments, NULL);
    g_autofree char *out = program_run("", line, has_winner ? 0 : 1);
    json_object *findings = json_tokener_parse(out);
    g_assert_nonnull(findings);
    g_assert_true((json_object_object_get(findings, "winner") != NULL) == has_winner);
    return findings;
}

static void test_simulation_finds_nothing(void)
{
#define SLEEPERS "tune --dry-run --workload 'open:rate=900,sleep=exp(20ms)' "
    g_autofree char *own =
        program_run("", SLEEPERS "--pool JDK8 --target 'latency_p99_ns<50ms'", 1);
    assert_contains(own, "the tasks themselves take too long");
    g_assert_null(strstr(own, "closest"));
    program_expect(SLEEPERS "--pool jdk8 --sweep workers=19,20,21,22 --target 'wait_p99_ns<1ms'", 1,
                   "The closest:\n\n  --pool jdk8:workers=22\n");
    g_autofree char *found =
        program_run("", SLEEPERS "--pool JDK8 --target 'latency_p99_ns<150ms'", 0);
    assert_contains(found, "in simulation");
    assert_contains(found, "maxThreads=");
    g_assert_null(strstr(found, "maxQueueSize"));
}

#define PEAK "--workload trace:file=peak.csv --target 'latency_mean_ns<50ms' "

static void test_size_of_trace(void)
{
    write_peak();
    const char *const searches[] = {"--pool jdk8 " PEAK, "--pool jdk6 --sweep workers=3..12 " PEAK};
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        g_autoptr(json_object) findings = simulated_answer(searches[i], true);
        json_object *winner = json_object_object_get(findings, "winner");
        g_assert_cmpfloat(field_number(winner, "core"), ==, 5);
        g_assert_cmpfloat(field_number(winner, "max"), ==, 5);
        g_assert_cmpfloat(field_number(winner, "capacity"), ==, 12); /* 5 * 50 ms / 20 ms */
        g_assert_cmpfloat(field_number(winner, "trials"), ==, 0);
        /* Five threads can take 5 * 4.5 / 20 = 1.125 times as much. */
        g_assert_cmpfloat_with_epsilon(field_number(winner, "headroom_traffic"), 1.12, 1e-9);
        g_assert_cmpfloat_with_epsilon(field_number(winner, "headroom_sleep"), 1.12, 1e-9);
    }
    json_object_put(simulated_answer("--pool jdk8:workers=4 " PEAK, false));
}

static void test_paste(void)
{
    static const struct {
        const char *pool, *part;
    } cases[] = {
        {"jdk8", "(5, 5, 60000L, TimeUnit.MILLISECONDS,\n      new LinkedBlockingQueue<>(12)"},
        {"jdk8:core=6,max=64", "pool.max-size=6\n"},
        {"jdk8:core=1,max=8,queue=handoff", "pool.queue-capacity=0\n"},
        {"jdk8:core=1,max=8,grow=threads-first", "pool.core-size=8\n"},
        {"jdk8:core=1,max=8,grow=threads-first", "threads.min-spare=1\n"},
        {"jdk8:core=1,max=8,capacity=2", "Tune for it with grow=threads-first"},
    };
    write_peak();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *line = g_strconcat("tune --dry-run " PEAK "--pool ", cases[i].pool, NULL);
        program_expect(line, 0, cases[i].part);
    }
}

static double winners(const char *arguments, const char *key)
{
    g_autoptr(json_object) findings = simulated_answer(arguments, true);
    return field_number(json_object_object_get(findings, "winner"), key);
}

/* Forty tasks at once, every second, on ten threads: thirty wait. */
static void test_pasted_bound(void)
{
#define BATCHES " --workload trace:file=batches.csv --target 'threads_peak<=10'"
    g_autoptr(GString) csv = g_string_new("arrival_s,sleep_ms\n");
    for (int i = 0; i < 400; i++)
        g_string_append_printf(csv, "%d,125\n", i / 40);
    g_assert_true(g_file_set_contents("batches.csv", csv->str, -1, NULL));
    g_assert_cmpfloat(winners("--pool jdk8:workers=10" BATCHES, "capacity"), ==, 48);
    g_assert_cmpfloat(winners("--pool jdk8:workers=10,capacity=48" BATCHES, "capacity"), ==, 48);
    json_object_put(simulated_answer("--pool jdk8:workers=10,capacity=29" BATCHES, false));
    /* Without the bound, the target would hold at any load. */
    g_assert_cmpfloat(winners("--pool jdk8:workers=10" BATCHES, "headroom_traffic"), ==,
                      winners("--pool jdk8:workers=10,capacity=48" BATCHES, "headroom_traffic"));
}

/* At twice the load, its four core threads are full and tasks wait behind a full queue. At far
 * higher loads it would grow soon enough to meet the target again. */
static void test_headroom_ends_at_first_miss(void)
{
    double headroom = winners("--pool jdk8:core=4,max=400,capacity=40 --workload "
                              "open:rate=20,sleep=100ms,arrival=constant "
                              "--target 'latency_max_ns<900ms'",
                              "headroom_traffic");
    g_assert_cmpfloat_with_epsilon(headroom, 2, 0.03);
}

/* The hour's request in the first minute holds one thread throughout. */
static void test_long_request(void)
{
    write_peak();
    g_autofree char *peak = NULL;
    g_assert_true(g_file_get_contents("peak.csv", &peak, NULL, NULL));
    g_autofree char *csv = g_strconcat(peak, "5,3600000\n", NULL);
    g_assert_true(g_file_set_contents("long.csv", csv, -1, NULL));
#define LONG "--pool jdk8 --target 'latency_p90_ns<50ms' --workload trace:file=long.csv"
    g_assert_cmpfloat(winners(LONG, "max"), ==, 6);
    g_assert_cmpfloat(winners(LONG ",busiest=30s", "max"), ==, 5);
}

/* At a load of 0.81, it takes 3 * (0.81 * 40 + 1 / (1 - 0.9)^2) arrivals. */
static void test_settles_without_simulation(void)
{
    g_autofree char *out =
        program_run("",
                    "tune --pool steal:workers=40 --workload open:rate=8100,sleep=4ms --time 10ms "
                    "--target 'wait_mean_ns<10ns,tasks_timed=81' --force -o out.json",
                    1);
    assert_contains(out, "Measured after 397 untimed arrivals");
    assert_contains(out, "tasks_timed: 81 in every trial");
}

static void test_judged_while_growing(void)
{
    program_expect("tune --pool jdk8:core=8,max=64,capacity=200 --force -o out.json "
                   "--workload 'open:rate=900,sleep=lognormal(40ms,0.8)' "
                   "--target 'latency_p99_ns<250ms'",
                   1, "grows only once its queue is full");
}

static void test_stated_cpus(void)
{
#define COMPUTING "--pool jdk8 --workload open:rate=550,work=10ms --target 'latency_mean_ns<1s' "
    json_object_put(simulated_answer(COMPUTING "--cpus 5", false));
    g_autoptr(json_object) enough = simulated_answer(COMPUTING "--cpus 6", true);
    g_assert_cmpfloat(field_number(json_object_object_get(enough, "winner"), "max"), ==, 6);
    program_expect("tune --cpus 0 " COMPUTING, 2, "--cpus 0");
    program_expect("tune --cpus 8 --pool spawn " COMPUTING, 2, "Java's executor");
}

/* The tasks that bring the pool to its state are run, but not timed. */
static void test_replay_of_draw(void)
{
    g_autofree char *out =
        program_run("",
                    "tune --pool jdk8:workers=64 --workload open:rate=2000,sleep=1ms --time 10ms "
                    "--target 'latency_mean_ns<10s,tasks_timed=20' --force -o out.json",
                    0);
    assert_contains(out, "Measured with a settled queue");
    assert_contains(out, "tasks_timed: 20 in every trial");
}

static void test_failed_trial(void)
{
    g_autofree char *out =
        program_run("",
                    "tune --pool '" BUILD_DIR "/harness/faulty.so:workers=1,fault=fail-create' "
                    "--pool jdk8:workers=2 --target 'real_time<10s' " CROWD,
                    1);
    assert_contains(out, "\n  --pool jdk8:workers=2\n");
    assert_contains(out, "failed");
    assert_contains(out, "1 cheaper could not be judged");
}

static void test_interrupt(void)
{
    /* After its first trial, eleven more are to come. */
    char program[] = PROGRAM;
    GPid pid = program_start((char *[]){program, "tune", "--pool", "jdk8:workers=1", "--workload",
                                        "flood:work=1us", "--time", "200ms", "--target",
                                        "threads_peak=1", "-o", "stop.json", NULL});
    for (bool saved = false; !saved; g_usleep(2000)) {
        g_autofree char *journal = NULL;
        saved = g_file_get_contents("stop.json.journal", &journal, NULL, NULL) &&
                strstr(journal, "{\"row\"");
    }
    kill(pid, SIGINT);
    int status = 0;
    g_assert_cmpint(waitpid(pid, &status, 0), ==, pid);
    g_assert_cmpint(WEXITSTATUS(status), ==, 130);
    g_autoptr(json_object) results = json_object_from_file("stop.json");
    g_assert_cmpuint(length_of(results, "benchmarks"), >=, 1);
    g_assert_null(json_object_object_get(record_of(results), "winner"));
}

static void test_planning(void)
{
    static const struct {
        const char *arguments;
        int status;
        const char *part;
    } cases[] = {
        {"--workload open:rate=100 --time 1s", 2, "give --time 10s or more"},
        {"--workload open:rate=1", 2, "give --time 1000s or more"},
        {"--workload open:rate=100", 0, "22.0 s"},
        {"--workload flood", 2, "does not time single tasks"},
        {"--workload open --workload flood", 2, "exactly one workload"},
        {"--workload open --sweep work=1us,2us", 2, "the easiest value would win"},
        {"--workload open --sweep rate=1k,2k --sweep workers=1,2", 2, "of one configuration"},
        {"--workload open --sweep core=4,8 --sweep max=2", 2, "core"},
        {"--workload open --pool jdk6:core=1,capacity=8", 0, "jdk6:core=1,capacity=8,max="},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *line = g_strconcat(
            "tune --dry-run --pool jdk8 --target 'latency_p99_ns<5ms' ", cases[i].arguments, NULL);
        program_expect(line, cases[i].status, cases[i].part);
    }
}

/* Behind an unbounded queue, max costs nothing unless the pool grows first. */
static void test_order_of_cost(void)
{
    g_autofree char *out =
        program_run("",
                    "tune --dry-run --workload open --target 'wait_mean_ns<1ms' --pool spawn "
                    "--pool jdk8:core=1,max=8,grow=threads-first --pool jdk8:workers=4 --pool "
                    "jdk8:core=2,max=64 --pool single",
                    0);
    g_assert_true(g_regex_match_simple(
        "^single .*\n.*max=64 .*\n.*workers=4 .*\n.*threads-first .*\nspawn ", out, 0, 0));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tune/cheapest", test_cheapest);
    g_test_add_func("/tune/nothing-meets", test_nothing_meets);
    g_test_add_func("/tune/highest-load", test_highest_load);
    g_test_add_func("/tune/highest-speed", test_highest_speed);
    g_test_add_func("/tune/failed-trial", test_failed_trial);
    g_test_add_func("/tune/interrupt", test_interrupt);
    g_test_add_func("/tune/planning", test_planning);
    g_test_add_func("/tune/order-of-cost", test_order_of_cost);
    g_test_add_func("/tune/rare-class-overloads", test_rare_class_overloads);
    g_test_add_func("/tune/size-of-trace", test_size_of_trace);
    g_test_add_func("/tune/paste", test_paste);
    g_test_add_func("/tune/judged-while-growing", test_judged_while_growing);
    g_test_add_func("/tune/stated-cpus", test_stated_cpus);
    g_test_add_func("/tune/replay-of-draw", test_replay_of_draw);
    g_test_add_func("/tune/pasted-bound", test_pasted_bound);
    g_test_add_func("/tune/headroom-ends-at-first-miss", test_headroom_ends_at_first_miss);
    g_test_add_func("/tune/long-request", test_long_request);
    g_test_add_func("/tune/settles-without-simulation", test_settles_without_simulation);
    g_test_add_func("/simulation-finds-nothing", test_simulation_finds_nothing);
    return program_run_tests();
}
