/* Tests the export command by running the real program. .ci/extended also checks the output with
 * the other tools' own readers. */
#include "harness/tests/program.h"
#include "results/model/histogram.h"

static void copy_in(const char *source, const char *name)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(source, &text, NULL, NULL));
    g_assert_true(g_file_set_contents(name, text, -1, NULL));
}

static json_object *export_json(const char *arguments)
{
    copy_in(SOURCE_DIR "/results/tests/made-up.json", "made-up.json");
    g_autofree char *text = program_run("", arguments, 0);
    json_object *root = json_tokener_parse(text);
    g_assert_nonnull(root);
    return root;
}

static void test_csv(void)
{
    copy_in(SOURCE_DIR "/results/tests/made-up.json", "made-up.json");
    g_autofree char *text = program_run("", "export made-up.json --metric real_time", 0);
    g_assert_true(g_str_has_prefix(text, "name,case,workload,pool,design,status,reason,round,"
                                         "real_time\nflood/base,flood,flood,base,,ok,,0,1000\n"));
    assert_contains(text, ",paired,,ok,,0,2000\nflood/paired,flood,flood,paired,,ok,,1,40000\n");
    assert_contains(text, ",crashes,,crash,signal 11,0,1\n");
    assert_contains(text, ",base,,unsupported,it has no queue,,\n");
    assert_contains(text, ",\"'=a|b_\\x1b[2J,\"\"&\"\"\",");
}

static void test_keys_of_a_later_release(void)
{
    g_assert_true(g_file_set_contents(
        "later.json",
        "{\"context\": {\"poolbench\": {\"format\": 1}}, \"benchmarks\": [{\"name\": \"w/p\", "
        "\"case\": \"w\", \"pool\": \"p\", \"repetition_index\": 0, \"real_time\": 2.5, "
        "\"headline\": \"new_per_second\", \"new_per_second\": 7, \"params\": {\"on\": true}}]}",
        -1, NULL));
    program_expect("export later.json", 0,
                   ",params.on,round,real_time,repetition_index,new_per_second\n"
                   "w/p,w,w,p,,ok,,true,0,2.5,0,7\n");
    program_expect("export later.json --format bencher", 0, "\"new-per-second\"");
    /* The github format leaves out a rate by default, because the service would report a higher
     * rate as a regression. */
    program_expect("export later.json --format github", 2, "give --metric new_per_second");
    program_expect("export later.json --format github --metric new_per_second", 0, "\"value\": 7");
}

static void test_bencher(void)
{
    g_autoptr(json_object) root = export_json("export made-up.json --format bencher");
    json_object *base =
        json_object_object_get(json_object_object_get(root, "flood/base"), "latency");
    g_assert_cmpfloat(field_number(base, "value"), ==, 3000);
    g_assert_cmpfloat(field_number(base, "lower_value"), ==, 2000);
    g_assert_cmpfloat(field_number(base, "upper_value"), ==, 11500);
    g_assert_null(json_object_object_get(root, "flood/crashes"));
    g_assert_null(json_object_object_get(root, "open/base"));
}

static void check_only_entry(const char *arguments, const char *unit, double value)
{
    g_autoptr(json_object) root = export_json(arguments);
    g_assert_cmpuint(json_object_array_length(root), ==, 1);
    g_assert_cmpstr(field_text(json_object_array_get_idx(root, 0), "unit"), ==, unit);
    g_assert_cmpfloat(field_number(json_object_array_get_idx(root, 0), "value"), ==, value);
}

static void test_github(void)
{
    check_only_entry("export made-up.json --format github --name open/paired", "ns", 7e6);
    check_only_entry("export made-up.json --format github --name flood/drops --metric "
                     "tasks_rejected",
                     "count/tasks_submitted", 0.25);
}

/* The expected numbers are those that Java's HdrHistogram prints for this histogram. */
static void test_histograms(void)
{
    copy_in(SOURCE_DIR "/results/tests/format-1.json", "real.json");
    program_expect("export real.json --format hgrm --name open/jdk8 --metric wait", 0,
                   " 1180671.000 0.989062500000         99          91.43\n"
                   " 1202175.000 0.990625000000        100         106.67\n"
                   " 1202175.000 1.000000000000        100\n"
                   "#[Mean    =   179987.270, StdDeviation   =   320730.797]\n"
                   "#[Max     =  1202175.000, Total count    =          100]\n");
    program_expect("export real.json --format hlog", 0,
                   "\nTag=open/jdk8/wait,0.000,0.000,1.202175,HISTFAAA");
}

static int64_t top_of(int64_t value)
{
    int dropped_bits = MAX(0, (int)g_bit_storage(value) - 11);
    return value | ((INT64_C(1) << dropped_bits) - 1);
}

static void test_buckets_hold_every_sample(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 20; trial++) {
        int64_t samples[60];
        int count = trial ? g_rand_int_range(random, 2, G_N_ELEMENTS(samples)) : 1;
        struct histogram *histogram = histogram_new();
        for (int i = 0; i < count; i++) {
            bool repeats = i && g_rand_boolean(random);
            samples[i] = repeats ? samples[i - 1] : (int64_t)pow(1e7, g_rand_double(random));
            histogram_record(histogram, samples[i]);
        }
        int64_t below = 0;
        for (struct histogram_bucket bucket = {0}; histogram_next_bucket(histogram, &bucket);) {
            int inside = 0;
            for (int j = 0; j < count; j++)
                inside += top_of(samples[j]) == bucket.top_ns;
            g_assert_cmpint(inside, >, 0);
            g_assert_cmpint(bucket.total, ==, below + inside);
            below = bucket.total;
        }
        g_assert_cmpint(below, ==, count);
        histogram_free(histogram);
    }
}

static void test_bad_input(void)
{
    copy_in(SOURCE_DIR "/results/tests/made-up.json", "made-up.json");
    program_expect("export", 2, "one result file");
    program_expect("export absent.json", 2, "absent.json");
    program_expect("export made-up.json --format hgram", 2, "did you mean 'hgrm'");
    program_expect("export made-up.json --name flood/bass", 2, "did you mean 'flood/base'");
    program_expect("export made-up.json --metric realtime", 2, "did you mean 'real_time'");
    program_expect("export made-up.json --format hgrm", 2, "no histogram");
    program_expect("export made-up.json --format github --name flood/crashes", 2, "signal 11");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/export/csv", test_csv);
    g_test_add_func("/export/keys-of-a-later-release", test_keys_of_a_later_release);
    g_test_add_func("/export/bencher", test_bencher);
    g_test_add_func("/export/github", test_github);
    g_test_add_func("/export/histograms", test_histograms);
    g_test_add_func("/export/buckets-hold-every-sample", test_buckets_hold_every_sample);
    g_test_add_func("/export/bad-input", test_bad_input);
    return program_run_tests();
}
