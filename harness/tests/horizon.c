/* Long and short trials, and time that is added to a finished run. */
#include "harness/tests/program.h"

#include "results/file/reader.h"

#define PLUGIN(name) " --pool " BUILD_DIR "/harness/" name ".so"
#define MS 1e6

static json_object *planned(json_object *results, size_t index)
{
    json_object *context = json_object_object_get(results, "context");
    return element_of(json_object_object_get(context, "poolbench"), "plan", index);
}

static void test_first_round_reaches_the_horizon(void)
{
    g_autoptr(json_object) results = program_results(
        "",
        "--pool jdk6 --pool inline --workload flood --workload burst:gap=100us --workload "
        "pingpong --workload open:rate=50000 --horizon 60ms --rounds 2",
        0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 2 * 4 * 2);
    g_assert_cmpfloat(field_number(planned(results, 0), "horizon_ns"), ==, 60 * MS);
    for (size_t i = 0; i < length_of(results, "benchmarks"); i++) {
        json_object *row = element_of(results, "benchmarks", i);
        bool has_tail = g_str_equal(field_text(row, "workload"), "open");
        if (has_tail || field_number(row, "repetition_index") == 0)
            g_assert_cmpfloat(field_number(row, "short_trial"), ==, 0);
        if (has_tail)
            g_assert_cmpfloat(field_number(row, "tasks_timed"), ==, 3000);
        else if (field_number(row, "short_trial") == 0)
            g_assert_cmpfloat(field_number(row, "timed_ns"), >=, 60 * MS);
    }
    program_expect("compare out.json --format answer", 0, "covers 60.0 ms");
}

/* A short trial has about 20 tasks, so it never meets the cost. */
static void test_overruled_short_trials_are_not_saved(void)
{
    g_autoptr(json_object) results = program_results(
        "",
        PLUGIN("changing-AGES") " --workload burst:size=4,gap=1ms --sweep workers=1 "
                                "--horizon 50ms --rounds 3",
        0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 3);
    for (size_t i = 0; i < 3; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        g_assert_cmpfloat(field_number(row, "short_trial"), ==, 0);
        g_assert_cmpfloat(field_number(row, "repetitions"), ==, 3);
        g_assert_cmpfloat(field_number(row, "real_time"), >, 1 * MS);
    }
}

static void test_percentile_is_of_all_tasks(void)
{
    json_object_put(
        program_results("", "--pool jdk8 --workload open:rate=50000 --horizon 20ms --rounds 5", 0));
    g_autofree char *text = program_run("", "compare out.json --format json", 0);
    g_autoptr(json_object) compared = json_tokener_parse(text);
    double p99 = field_number(element_of(compared, "baselines", 0), "median");

    struct result_set *set = result_set_load("out.json", NULL);
    const struct result_case *open = set->cases->pdata[0];
    struct histogram *tasks = result_pool_histogram(open->results->pdata[0], "latency");
    int64_t below = 0, within = 0;
    for (struct histogram_bucket bucket = {0}; histogram_next_bucket(tasks, &bucket);) {
        below = (double)bucket.top_ns < p99 ? bucket.total : below;
        within = (double)bucket.top_ns <= p99 ? bucket.total : within;
    }
    g_assert_cmpint(histogram_count(tasks), ==, 5000);
    g_assert_true(below < 4950 && within >= 4950);
    histogram_free(tasks);
    result_set_free(set);
}

static void test_options(void)
{
    static const char *const cases[][2] = {
        {"flood", "1 x 1.11 s and 11 x 28.0 ms"},
        {"flood --horizon 200ms", "1 x 226 ms and 11 x 17.0 ms"},
        {"flood --time 100ms", "12 x 116 ms"},
        {"flood --time 100ms --horizon 5s", "12 x 116 ms"},
        {"flood --budget 3s", "1 x 281 ms"},
        {"open", "12 x 1.11 s"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments = g_strconcat("run --dry-run --workload ", cases[i][0], NULL);
        program_expect(arguments, 0, cases[i][1]);
    }
    g_assert_true(g_file_set_contents(
        "a.ini", "[suite]\ntime = 9ms\n[a]\nworkload = open\nhorizon = 2s", -1, NULL));
    program_expect("run a.ini --dry-run", 0, "x 2.21 s");
    program_expect("run a.ini --dry-run --horizon 3s", 0, "x 3.31 s");
    program_expect("run --horizon 2", 2, "has no unit");
}

static void test_busy_workers_use_every_cpu(void)
{
    g_autoptr(json_object) results = program_results(
        "",
        "--pool jdk8:prestart=yes --workload forkjoin:n=15 --workload flood:work=1us --time 5ms "
        "--sweep workers=cpus --rounds 1",
        0);
    for (size_t i = 0; i < 2; i++) {
        json_object *placement =
            json_object_object_get(element_of(results, "benchmarks", i), "placement");
        g_assert_cmpstr(field_text(placement, "policy"), ==, "cores");
        g_autoptr(GHashTable) cpus = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t j = 0; j < length_of(placement, "workers"); j++)
            g_assert_true(g_hash_table_add(
                cpus, (char *)json_object_get_string(element_of(placement, "workers", j))));
    }
}

static void test_a_sweep_changes_only_its_key(void)
{
    g_autoptr(json_object) results = program_results(
        "", "--pool jdk8 --workload open --sweep producers=1,2*cpus --time 5ms --rounds 1", 0);
    json_object *first = element_of(results, "benchmarks", 0),
                *last = element_of(results, "benchmarks", 1);
    g_assert_cmpfloat(field_number(first, "workers"), ==, field_number(last, "workers"));
    g_assert_cmpstr(field_text(planned(results, 0), "pin"), ==,
                    field_text(planned(results, 1), "pin"));
    g_autofree char *plan =
        program_run("env HWLOC_SYNTHETIC='core:8 pu:2'", "run --dry-run --workload pingpong", 0);
    assert_contains(plan, "pin cores");
}

static void test_added_budget(void)
{
    g_autoptr(json_object) before =
        program_results("",
                        "--pool inline --pool spawn --workload pingpong --workload saturate --time "
                        "2ms --rounds 3 --explain",
                        0);
    program_expect("compare out.json --format json", 0, "\"inconclusive\"");
    g_free(program_run("", "run --resume --budget 10min -o out.json", 0));
    program_expect("compare out.json --format json", 0, "\"worse\"");
    g_autoptr(json_object) after = json_object_from_file("out.json");
    g_assert_cmpuint(length_of(after, "benchmarks"), >, length_of(before, "benchmarks"));
    for (size_t i = 0; i < length_of(before, "benchmarks"); i++)
        g_assert_cmpfloat(field_number(element_of(after, "benchmarks", i), "real_time"), ==,
                          field_number(element_of(before, "benchmarks", i), "real_time"));
    g_assert_cmpuint(length_of(after, "failures"), ==, 2);
    g_assert_cmpuint(length_of(after, "explanations"), ==, 2);
    g_assert_cmpfloat(field_number(planned(after, 0), "max_rounds"), >, 3);
    g_assert_false(g_file_test("out.json.journal", G_FILE_TEST_EXISTS));

    /* Each task is in the merged histogram once. */
    double tasks = 0;
    for (size_t i = 0; i < length_of(after, "benchmarks"); i++)
        if (g_str_equal(field_text(element_of(after, "benchmarks", i), "pool"), "spawn"))
            tasks += field_number(element_of(after, "benchmarks", i), "tasks_timed");
    g_autofree char *total = g_strdup_printf(" %.0f]", tasks);
    program_expect("export out.json --format hgrm --name pingpong/spawn --metric latency", 0,
                   total);
    g_free(program_run("", "run --resume --budget 1s -o out.json", 0));
    g_free(program_run("", "run --resume -o out.json", 0));
}

static void test_others_outlive_a_crash(void)
{
    g_autoptr(json_object) results = program_results(
        "",
        "--pool jdk8" PLUGIN(
            "changing-CRASHES_LATER") " --workload open:rate=50000 --time 20ms --rounds 2",
        1);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 3);
    g_assert_cmpstr(field_text(element_of(results, "failures", 0), "status"), ==, "crash");
}

static void test_flood_keeps_within_capacity(void)
{
    g_autoptr(json_object) results = program_results(
        "", "--pool jdk8:capacity=256 --workload flood:work=2us --rounds 1 --time 20ms", 0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "tasks_completed"), >, 0);
    g_assert_cmpfloat(field_number(row, "tasks_rejected"), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/first-round", test_first_round_reaches_the_horizon);
    g_test_add_func("/overruled", test_overruled_short_trials_are_not_saved);
    g_test_add_func("/percentile", test_percentile_is_of_all_tasks);
    g_test_add_func("/options", test_options);
    g_test_add_func("/pinning", test_busy_workers_use_every_cpu);
    g_test_add_func("/sweep", test_a_sweep_changes_only_its_key);
    g_test_add_func("/added-budget", test_added_budget);
    g_test_add_func("/crash", test_others_outlive_a_crash);
    g_test_add_func("/capacity", test_flood_keeps_within_capacity);
    return program_run_tests();
}
