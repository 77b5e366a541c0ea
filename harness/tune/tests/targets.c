/* The text of a target, and how single rows stand against it. */
#include "harness/tests/program.h"
#include "harness/tune/sequential_test.h"
#include "harness/tune/target_text.h"
#include "results/file/row_json.h"
#include "results/file/values.h"
#include "results/model/metrics.h"

static struct target parse(const char *text)
{
    struct target target;
    g_autoptr(GError) error = NULL;
    target_parse(text, &target, &error);
    g_assert_no_error(error);
    return target;
}

static void test_spellings_agree(void)
{
    static const char *const spellings[] = {
        "latency_p99_ns<=50ms",
        " Latency_P99_ns <= 0.05 S ; tasks_rejected == 0,",
        "latency_p99_ns≤50000us,tasks_rejected=0",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        struct target target = parse(spellings[i]);
        g_assert_cmpint(target.count, ==, 2);
        g_autofree char *first = clause_text(&target.clauses[0]);
        g_assert_cmpstr(first, ==, "latency_p99_ns <= 50.0 ms");
        g_assert_true(target_forbids_rejections(&target));
        g_assert_cmpint(target.clauses[1].implied, ==, i == 0);
    }
    struct target lenient = parse("tasks_rejected<0.5%");
    g_assert_cmpint(lenient.count, ==, 1);
    g_assert_cmpfloat_with_epsilon(lenient.clauses[0].limit, 0.005, 1e-12);
    g_assert_false(target_forbids_rejections(&lenient));
    struct target none = parse("tasks_rejected<1");
    g_assert_true(target_forbids_rejections(&none));
}

static void test_share_on_time(void)
{
    struct target alone = parse("tasks_on_time>99.9%");
    g_assert_false(target_forbids_rejections(&alone));
    g_assert_cmpfloat(target_least_tasks(&alone), ==, 10000);
    g_assert_cmpfloat_with_epsilon(target_distance(&alone, &(struct reading){.values = {0.997}}), 3,
                                   1e-6);
    g_autofree char *nearly_all = clause_format(&alone.clauses[0], 0.99996);
    g_assert_cmpstr(nearly_all, ==, "99.996%");
    struct target with_latency = parse("tasks_on_time>90%,latency_p99_ns<1s");
    g_assert_true(target_forbids_rejections(&with_latency));
}

static void test_mistakes_are_named(void)
{
    static const char *const mistakes[][2] = {
        {"", "needs a target"},
        {"latency_p99_ns", "keep the quotes"},
        {"latency_p99<5ms", "did you mean 'latency_p99_ns'"},
        {"latency_p99_ns<50", "no unit"},
        {"latency_p99_ns<1,5ms", "decimals with a point"},
        {"latency_p99_ns=5ms", "write < in place of ="},
        {"latency_p99_ns>5ms", "write < in place of >"},
        {"latency_p99_ns<-5ms", "out of range"},
        {"latency_p99_ns<>5ms", "one of <"},
        {"tasks_rejected<0", "nothing is below 0"},
        {"tasks_rejected<5ms", "or a share"},
        {"threads_peak<5%", "is no count"},
        {"tasks_on_time>99", "a share of the tasks"},
        {"tasks_on_time<99%", "a share of the tasks"},
        {"tasks_on_time>100%", "write >= in place of >"},
        {"threads<8", "threads_peak"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(mistakes); i++) {
        struct target target;
        g_autoptr(GError) error = NULL;
        g_assert_false(target_parse(mistakes[i][0], &target, &error));
        assert_contains(error->message, mistakes[i][1]);
    }
}

static void test_any_text_is_read_or_refused(void)
{
    static const char *const parts[] = {"latency_p99_ns",
                                        "tasks_rejected",
                                        "peak_rss_bytes",
                                        "<",
                                        "<",
                                        "=",
                                        ">",
                                        ",",
                                        "0",
                                        "5",
                                        "1e400",
                                        "ms",
                                        "%",
                                        " ",
                                        "\xff",
                                        "threads_peak<3,"};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    int read = 0;
    for (int i = 0; i < 20000; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int n = g_rand_int_range(random, 1, 7); n > 0; n--)
            g_string_append(text, parts[g_rand_int_range(random, 0, G_N_ELEMENTS(parts))]);
        struct target target;
        g_autoptr(GError) error = NULL;
        bool parsed = target_parse(text->str, &target, &error);
        g_assert_true(parsed == !error);
        read += parsed;
        for (int j = 0; parsed && j < target.count; j++) {
            g_assert_nonnull(metric_find(target.clauses[j].metric));
            g_assert_true(isfinite(target.clauses[j].limit) && target.clauses[j].limit >= 0);
        }
    }
    g_assert_cmpint(read, >, 100);
}

/* Eight threads at 80% load, with the fields in `changes` replaced. */
static struct reading read_row(const struct target *target, const char *changes)
{
    g_autofree char *text = g_strdup_printf(
        "{'params': {'rate': 1280, 'producers': 1, 'stall': 0}, 'tasks_submitted': 2000,"
        "'tasks_completed': 2000, 'tasks_rejected': 0, 'tasks_caller_ran': 0, 'threads_peak': 8,"
        "'service_mean_ns': 5e6, 'wait_p50_ns': 1e4, 'wait_p99_ns': 12e6, 'latency_p99_ns': 26e6,"
        "'latency_p999_ns': 40e6, 'tasks_timed': 2000, %s}",
        changes);
    g_autoptr(json_object) row = json_tokener_parse(g_strdelimit(text, "'", '"'));
    g_assert_nonnull(row);
    struct facts figures = {0};
    facts_from_json(&figures, row, NULL);
    struct row_settings settings = settings_from_json(row);
    struct setup setup = setup_of(&settings, NULL);
    struct reading reading = target_read(target, &figures, &setup, 64);
    row_settings_clear(&settings);
    facts_clear(&figures);
    return reading;
}

static void test_flattering_rows_do_not_meet(void)
{
    static const struct {
        const char *target, *changes;
        bool met;
    } rows[] = {
        {"latency_p99_ns<1s", "", true},
        {"latency_p99_ns<26ms", "", false},
        {"latency_p99_ns<=26ms", "", true},
        {"latency_p99_ns<1s", "'tasks_rejected': 1", false},
        {"latency_p99_ns<1s,tasks_rejected<1%", "'tasks_rejected': 19", true},
        {"latency_p99_ns<1s,tasks_rejected<1%", "'tasks_rejected': 20", false},
        /* Six threads cannot do the work of 6.4, unless the caller helps or the rest is shed. */
        {"latency_p99_ns<1s", "'threads_peak': 6", false},
        {"latency_p99_ns<1s", "'threads_peak': 6, 'tasks_caller_ran': 90", true},
        {"tasks_rejected<10%", "'threads_peak': 6, 'tasks_rejected': 120", true},
        {"tasks_rejected<50%", "'threads_peak': 4, 'tasks_rejected': 120", false},
        /* The tasks are short, but the pool cannot take them as fast as they come. */
        {"latency_p99_ns<1s", "'service_mean_ns': 100, 'wait_p50_ns': 1e8, 'wait_p99_ns': 2e8",
         false},
        {"latency_p99_ns<1s", "'service_mean_ns': 100, 'wait_p50_ns': 1e4, 'wait_p99_ns': 2e4",
         true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct target target = parse(rows[i].target);
        struct reading reading = read_row(&target, rows[i].changes);
        if (target_is_met(&target, &reading) != rows[i].met)
            g_error("%s is judged wrongly on %s", rows[i].target, rows[i].changes);
    }
}

static enum evidence screen_one(const char *text, const char *changes)
{
    struct target target = parse(text);
    struct reading reading = read_row(&target, changes);
    return sequential_test_screen(&target, (struct trials){&reading, 1});
}

static void test_thin_rows_are_not_judged(void)
{
    g_assert_cmpint(screen_one("latency_p99_ns<1s", "'tasks_timed': 1000"), ==,
                    EVIDENCE_WANTS_MORE);
    g_assert_cmpint(screen_one("latency_p99_ns<1s", "'tasks_timed': 999"), ==,
                    EVIDENCE_FEW_SAMPLES);
    g_assert_cmpint(screen_one("latency_p999_ns<1s", ""), ==, EVIDENCE_FEW_SAMPLES);
    g_assert_cmpint(screen_one("latency_p99_ns<1s", "'tasks_timed': 500"), ==,
                    EVIDENCE_FEW_SAMPLES);
    const char *rare =
        "'class_long_tasks': 100, 'class_long_latency_p99_ns': 5, 'class_long_latency_p90_ns': 4";
    g_assert_cmpint(screen_one("class_long_latency_p99_ns<1s", rare), ==, EVIDENCE_FEW_SAMPLES);
    g_assert_cmpint(screen_one("class_long_latency_p90_ns<1s", rare), ==, EVIDENCE_WANTS_MORE);
    g_assert_cmpint(screen_one("peak_rss_bytes<8m", ""), ==, EVIDENCE_NO_METRIC);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/targets/share-on-time", test_share_on_time);
    g_test_add_func("/targets/spellings-agree", test_spellings_agree);
    g_test_add_func("/targets/mistakes-are-named", test_mistakes_are_named);
    g_test_add_func("/targets/any-text-is-read-or-refused", test_any_text_is_read_or_refused);
    g_test_add_func("/targets/flattering-rows-do-not-meet", test_flattering_rows_do_not_meet);
    g_test_add_func("/targets/thin-rows-are-not-judged", test_thin_rows_are_not_judged);
    return g_test_run();
}
