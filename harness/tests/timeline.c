/* --timeline against pools whose state is known. */
#include "harness/tests/program.h"
#include "pools/tests/missing.h"

static json_object *column_of(json_object *results, const char *pool, const char *name)
{
    for (size_t i = 0; i < length_of(results, "explanations"); i++) {
        json_object *each = element_of(results, "explanations", i);
        if (g_str_equal(field_text(each, "pool"), pool))
            return field_of_type(json_object_object_get(each, "timeline"), name, json_type_array);
    }
    g_error("%s has no timeline", pool);
}

static double last_of(json_object *column)
{
    return field_as_number(json_object_array_get_idx(column, json_object_array_length(column) - 1));
}

static double most_of(json_object *column)
{
    double most = 0;
    for (size_t i = 0; i < json_object_array_length(column); i++)
        most = fmax(most, field_as_number(json_object_array_get_idx(column, i)));
    return most;
}

/* Ten tasks of 250 ms arrive within 1 ms. */
static void test_known_states(void)
{
    g_assert_true(g_file_set_contents(
        "ten.csv", "arrival_us\n0\n100\n200\n300\n400\n500\n600\n700\n800\n900\n", -1, NULL));
    g_autoptr(json_object) results =
        program_results("",
                        "--workload trace:file=ten.csv,sleep=250ms --rounds 1 --timeline "
                        "--pool steal:workers=5,label=queues "
                        "--pool jdk6:workers=2,capacity=2,label=aborts "
                        "--pool jdk8:workers=2,capacity=2,reject=discard-oldest,label=discards",
                        0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, 3);

    const struct {
        const char *pool;
        int threads, queued, rejected;
    } known[] = {{"queues", 5, 5, 0}, {"aborts", 2, 2, 6}, {"discards", 2, 2, 6}};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        const char *pool = known[i].pool;
        json_object *times = column_of(results, pool, "time_ns");
        g_assert_cmpuint(json_object_array_length(times), <=, 401);
        g_assert_cmpfloat(last_of(times), >=, 500e6);
        g_assert_cmpfloat(most_of(column_of(results, pool, "threads")), ==, known[i].threads);
        g_assert_cmpfloat(most_of(column_of(results, pool, "active")), ==, known[i].threads);
        g_assert_cmpfloat(most_of(column_of(results, pool, "queued")), >=, known[i].queued);
        g_assert_cmpfloat(last_of(column_of(results, pool, "queued")), ==, 0);
        g_assert_cmpfloat(last_of(column_of(results, pool, "rejected")), ==, known[i].rejected);
        g_assert_cmpfloat(most_of(column_of(results, pool, "latency_max_ns")), >=, 499e6);
    }

    g_autofree char *gnuplot = g_find_program_in_path("gnuplot");
    if (!gnuplot) {
        test_skip_for_want_of("gnuplot, for the figure");
        return;
    }
    program_expect("plot out.json -o figures --figure timeline", 0, "timeline.svg");
    g_autofree char *csv = NULL;
    g_assert_true(g_file_get_contents("figures/timeline.csv", &csv, NULL, NULL));
    assert_contains(csv, "Rejected so far,count,6,");
}

static void test_only_on_request(void)
{
    const char *plan = "--pool inline --workload flood --rounds 2 --time 1ms";
    g_autoptr(json_object) results = program_results("", plan, 0);
    g_assert_null(json_object_object_get(results, "explanations"));
    g_autofree char *dry_run = g_strconcat("run --dry-run --timeline ", plan, NULL);
    program_expect(dry_run, 0, "3 trials");
    g_autofree char *both = g_strconcat("--explain --timeline ", plan, NULL);
    g_autoptr(json_object) explained = program_results("", both, 0);
    g_assert_nonnull(
        json_object_object_get(element_of(explained, "explanations", 0), "per_operation"));
    g_assert_nonnull(column_of(explained, "inline", "time_ns"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/timeline/known-states", test_known_states);
    g_test_add_func("/timeline/only-on-request", test_only_on_request);
    return program_run_tests();
}
