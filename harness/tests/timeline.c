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
        g_assert_cmpfloat(last_of(column_of(results, pool, "arrived")), ==, 10);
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

static json_object *explanation_of(json_object *results, const char *pool)
{
    for (size_t i = 0; i < length_of(results, "explanations"); i++)
        if (g_str_equal(field_text(element_of(results, "explanations", i), "pool"), pool))
            return element_of(results, "explanations", i);
    g_error("%s has no explanation", pool);
}

static double field_of(json_object *event, size_t index)
{
    return field_as_number(json_object_array_get_idx(event, index));
}

/* How many events of one kind lie inside an event of another kind, on the same thread. */
static size_t count_inside(json_object *events, const char *inner, const char *outer)
{
    size_t count = 0;
    for (size_t i = 0; i < length_of(events, inner); i++) {
        json_object *in = element_of(events, inner, i);
        for (size_t j = 0; j < length_of(events, outer); j++) {
            json_object *out = element_of(events, outer, j);
            count += field_of(in, 0) == field_of(out, 0) && field_of(out, 1) <= field_of(in, 1) &&
                     field_of(in, 2) <= field_of(out, 2);
        }
    }
    return count;
}

static void test_where_threads_start(void)
{
    g_autoptr(json_object) results =
        program_results("",
                        "--pool jdk6 --pool jdk8 --workload lifecycle:phase=grow,producers=2 "
                        "--sweep workers=8 --rounds 1 --time 20ms --timeline --explain",
                        0);
    json_object *old = json_object_object_get(explanation_of(results, "jdk6"), "events");
    json_object *new = json_object_object_get(explanation_of(results, "jdk8"), "events");
    g_assert_cmpuint(count_inside(old, "thread_create", "lock_held"), >=, 8);
    g_assert_cmpuint(length_of(new, "thread_create"), >=, 8);
    g_assert_cmpuint(count_inside(new, "thread_create", "lock_held"), ==, 0);
    g_assert_cmpuint(count_inside(new, "task", "thread"), ==, length_of(new, "task"));
    g_assert_cmpuint(length_of(new, "task"), <=, 1000);
    json_object *counts = json_object_object_get(explanation_of(results, "jdk6"), "per_operation");
    g_assert_cmpfloat(field_number(counts, "main_lock_held_ns"), >, 0);

    program_expect("export out.json --metric main_lock_held_ns", 0, "round,main_lock_held_ns\n");
    program_expect("compare out.json --metric main_lock_acquisitions", 0, "jdk8");
    program_expect("export out.json --format perfetto", 0, "\"name\":\"holds mainLock\"");
}

/* Several producers and a policy that pushes tasks out give the most ways to count one too many. */
static void test_queue_stays_within_capacity(void)
{
    g_autoptr(json_object) results = program_results(
        "",
        "--workload open:rate=50000,work=100us,producers=2 --rounds 1 --time 40ms --timeline "
        "--pool jdk8:core=1,max=3,capacity=20,label=aborts "
        "--pool jdk6:capacity=20,reject=discard-oldest,label=discards "
        "--pool jdk8:capacity=20,reject=block,label=blocks",
        0);
    for (const char *const *pool = (const char *[]){"aborts", "discards", "blocks", NULL}; *pool;
         pool++)
        g_assert_cmpfloat(most_of(column_of(results, *pool, "queued")), ==, 20);
}

static void test_perfetto(void)
{
    g_assert_true(g_file_set_contents("three.csv", "arrival_us\n0\n100\n200\n", -1, NULL));
    json_object_put(program_results(
        "", "--workload trace:file=three.csv,sleep=50ms --rounds 1 --pool single", 0));
    program_expect("export out.json --format perfetto", 2, "run again with --timeline");
    json_object_put(
        program_results("",
                        "--workload trace:file=three.csv,sleep=50ms --rounds 1 --timeline "
                        "--pool single --pool 'spawn:label=a\\b'",
                        0));
    g_autofree char *text = program_run("", "export out.json --format perfetto", 0);
    g_autoptr(json_object) trace = json_tokener_parse(text);
    g_autoptr(GHashTable) threads = g_hash_table_new(NULL, NULL);
    int tasks = 0;
    double longest_wait_ns = 0;
    for (size_t i = 0; i < length_of(trace, "traceEvents"); i++) {
        json_object *event = element_of(trace, "traceEvents", i);
        if (!g_str_equal(field_text(event, "cat"), "task"))
            continue;
        tasks++;
        g_assert_cmpstr(field_text(event, "ph"), ==, "X");
        g_assert_cmpfloat(field_number(event, "dur"), >=, 50e3);
        g_hash_table_add(threads, GINT_TO_POINTER((int)field_number(event, "tid")));
        longest_wait_ns =
            fmax(longest_wait_ns, field_number(json_object_object_get(event, "args"), "wait_ns"));
    }
    g_assert_cmpint(tasks, ==, 6);
    g_assert_cmpuint(g_hash_table_size(threads), ==, 1 + 3);
    g_assert_cmpfloat(longest_wait_ns, >=, 99e6);
    assert_contains(text, "\"queued tasks\"");
}

static void test_story(void)
{
    g_autofree char *gnuplot = g_find_program_in_path("gnuplot");
    if (!gnuplot) {
        test_skip_for_want_of("gnuplot, for the report");
        return;
    }
    json_object_put(program_results("", "designs --rounds 1 --time 10ms", 0));
    program_expect("report out.json -o story", 0, "index.html");
    g_autofree char *page = NULL;
    g_assert_true(g_file_get_contents("story/index.html", &page, NULL, NULL));
    const char *const chapters[] = {"growth",  "rejecting", "retiring", "shutdown",
                                    "futures", "steady",    "one-burst"};
    for (size_t i = 0; i < G_N_ELEMENTS(chapters); i++) {
        g_autofree char *opening = g_strdup_printf("<section id=story-%s>", chapters[i]);
        const char *section = strstr(page, opening);
        g_assert_nonnull(section);
        g_assert_nonnull(
            g_strstr_len(section, strstr(section, "</section>") - section, "id=figure-lanes"));
    }
    assert_contains(page, "below its core of");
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
    g_test_add_func("/timeline/where-threads-start", test_where_threads_start);
    g_test_add_func("/timeline/queue-stays-within-capacity", test_queue_stays_within_capacity);
    g_test_add_func("/timeline/perfetto", test_perfetto);
    g_test_add_func("/timeline/story", test_story);
    g_test_add_func("/timeline/only-on-request", test_only_on_request);
    return program_run_tests();
}
