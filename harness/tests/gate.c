/* What may pass --fail-on and what may be called a win, through the real program. */
#include "harness/tests/program.h"

#include "results/model/result_set.h"

#include <glib/gstdio.h>

#define AWKWARD(habit) " --pool '" BUILD_DIR "/harness/awkward-" habit ".so:label=odd'"
#define TASKS(completed, rejected, in_caller)                                              \
    ",'tasks_submitted':1000,'tasks_completed':" #completed ",'tasks_rejected':" #rejected \
    ",'tasks_caller_ran':" #in_caller
#define ALL_RAN TASKS(1000, 0, 0)
#define FAILURE(name, pool, status) \
    "{'case':'" name "','pool':'" pool "','status':'" status "','reason':'so it went'}"

struct result {
    const char *name, *pool;
    double time;
    const char *extra;
};

/* JSON is given with single quotes. A zero stands for the usual value. */
struct file {
    struct result results[5];
    const char *context, *failures;
    int format, rounds;
};

static void write_json(const char *path, GString *text)
{
    g_assert_true(g_file_set_contents(path, g_strdelimit(text->str, "'", '"'), -1, NULL));
}

static void write_file(const char *path, struct file file)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{'context':{'poolbench':{'format':%d%s}},'benchmarks':[",
                    file.format ? file.format : RESULT_FORMAT, file.context ? file.context : "");
    const char *separator = "";
    for (const struct result *each = file.results; each->name; each++)
        for (int round = 0; round < (file.rounds ? file.rounds : 12); round++) {
            double time = each->time * (1 + 0.001 * round);
            g_string_append_printf(text,
                                   "%s{'name':'%s/%s','case':'%s','pool':'%s','iterations':1000,"
                                   "'repetition_index':%d,'real_time':%g,'cpu_time_per_task_ns':%g,"
                                   "'latency_p999_ns':%g%s}",
                                   separator, each->name, each->pool, each->name, each->pool, round,
                                   time, time, time, each->extra ? each->extra : ALL_RAN);
            separator = ",";
        }
    g_string_append_printf(text, "],'failures':[%s]}", file.failures ? file.failures : "");
    write_json(path, text);
}

#define WRITE(path, ...) write_file(path, (struct file){__VA_ARGS__})

static json_object *compare(const char *arguments, int status)
{
    g_autofree char *line = g_strconcat("compare --format json ", arguments, NULL);
    g_autofree char *out = program_run("", line, status);
    json_object *root = json_tokener_parse(out);
    g_assert_nonnull(root);
    return root;
}

/* A NULL reason means that it passes. */
static void expect_gate(const char *arguments, const char *reason)
{
    g_autofree char *line = g_strconcat(arguments, " --fail-on 5%", NULL);
    g_autoptr(json_object) root = compare(line, reason != NULL);
    json_object *gate = json_object_object_get(root, "gate");
    json_object *passed = field_of_type(gate, "passed", json_type_boolean);
    g_assert_nonnull(passed);
    g_assert_cmpint(json_object_get_boolean(passed), ==, !reason);
    if (reason)
        assert_contains(json_object_to_json_string_ext(gate, JSON_C_TO_STRING_NOSLASHESCAPE),
                        reason);
    else
        g_assert_cmpuint(length_of(gate, "reasons"), ==, 0);
}

static void expect_verdict(const char *arguments, const char *verdict, const char *reason)
{
    g_autoptr(json_object) root = compare(arguments, 0);
    json_object *record = element_of(root, "comparisons", 0);
    g_assert_cmpstr(field_text(record, "verdict"), ==, verdict);
    if (!reason) {
        g_assert_null(field_text(record, "reason"));
        return;
    }
    assert_contains(field_text(record, "reason"), reason);
    g_assert_true(isnan(field_number(record, "more_rounds")));
    assert_contains(json_object_get_string(element_of(root, "findings", 0)), "cannot be compared");
}

static const struct result base = {"c", "a", 100, NULL}, same = {"c", "b", 100, NULL};

static void test_every_format_says(void)
{
    static const char *const formats[][3] = {{"text", "The gate passed", "The gate FAILED"},
                                             {"md", "The gate passed", "The gate FAILED"},
                                             {"latex", "The gate passed", "The gate FAILED"},
                                             {"csv", ",passed\n", ",failed\n"}};
    for (int fails = 0; fails < 2; fails++) {
        WRITE("a.json", .results = {base, {"c", "b", fails ? 110 : 100, NULL}});
        expect_gate("a.json", fails ? "regression past 5%: c: b is 1.100" : NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
            g_autofree char *line =
                g_strconcat("compare a.json --fail-on 5% --format ", formats[i][0], NULL);
            program_expect(line, fails, formats[i][1 + fails]);
        }
    }
    g_autoptr(json_object) ungated = compare("a.json", 0);
    g_assert_null(json_object_object_get(ungated, "gate"));
}

static void test_one_file(void)
{
    WRITE("a.json", .results = {base, same}, .failures = FAILURE("d", "b", "hang"));
    expect_gate("a.json", "d: the baseline b FAILED (hang)");
    WRITE("a.json", .results = {base, same}, .failures = FAILURE("c", "x", "hang"));
    expect_gate("a.json", "x was not judged: FAILED (hang): so it went");
    WRITE("a.json", .results = {base, same}, .failures = FAILURE("c", "x", "unsupported"));
    expect_gate("a.json", "x was not judged: unsupported");
    expect_gate("a.json --baseline x", "the baseline has no result");
    WRITE("a.json", .results = {base, {"c", "b", 1000, NULL}}, .rounds = 7);
    expect_gate("a.json", "10.000 times a, from too few rounds for an interval (7)");
    WRITE("a.json", .results = {base});
    expect_gate("a.json", "nothing was judged");
    WRITE("a.json", .results = {base, same, {"d", "b", 1, NULL}});
    expect_gate("a.json", NULL);
    expect_gate("a.json --baseline a", "the baseline did not run this case");
}

static void test_unfinished_runs(void)
{
    WRITE("a.json", .results = {base, same}, .context = ",'complete':false");
    expect_gate("a.json", "interrupted");
    WRITE("a.json", .results = {base, same}, .context = ",'plan':[{'case':'never','pools':['a']}]");
    expect_gate("a.json", "such as never");
    WRITE("a.json", .results = {base, same},
          .context = ",'plan':[{'case':'c','pools':['a','b','x']}]");
    expect_gate("a.json", "1 of the 3 pools of c have no trials");
    WRITE("a.json", .results = {base, same});
    g_assert_true(g_file_set_contents("a.json.journal", "", 0, NULL));
    expect_gate("a.json", "A later, unfinished run");
    g_remove("a.json.journal");
}

static void test_a_metric_that_rows_lack(void)
{
    const char *has = ",'wait_mean_ns':5";
    WRITE("a.json", .results = {base, same, {"d", "a", 1, has}, {"d", "b", 1, has}});
    expect_gate("a.json --metric wait_mean_ns", NULL);
    WRITE("a.json", .results = {{"c", "a", 1, has}, same, {"d", "a", 1, has}, {"d", "b", 1, has}});
    expect_gate("a.json --metric wait_mean_ns", "c: b was not judged: not measured");
}

static void test_two_files(void)
{
    const char *unsupported = FAILURE("c", "b", "unsupported");
    WRITE("a.json", .results = {base});
    WRITE("b.json", .results = {base, same});
    expect_gate("a.json b.json", NULL);
    expect_gate("b.json a.json", "c/b is only in the old file");
    WRITE("c.json", .results = {same});
    expect_gate("a.json c.json", "c/a is only in the old file");
    WRITE("c.json", .results = {base}, .failures = FAILURE("c", "b", "crash"));
    expect_gate("a.json c.json", "c/b FAILED (crash)");
    expect_gate("c.json b.json", "the baseline old FAILED (crash)");
    WRITE("c.json", .results = {base}, .failures = unsupported);
    expect_gate("b.json c.json", "new was not judged: unsupported");
    expect_gate("c.json c.json", NULL);
}

static void test_foreign_files(void)
{
    g_autoptr(GString) text = g_string_new("{'benchmarks':[");
    for (int i = 0; i < 24; i++)
        g_string_append_printf(text, "{'name':'%c','real_time':%d},", "xy"[i % 2], 1000 + i);
    g_string_append(text, "{'name':'x_BigO','run_type':'aggregate','aggregate_name':'BigO'}]}");
    write_json("a.json", text);
    expect_gate("a.json a.json", NULL);
    expect_gate("a.json --baseline x", NULL);
    expect_gate("a.json", "the file names no baseline");
}

static void test_unequal_work(void)
{
    static const struct {
        struct result candidate;
        const char *verdict, *reason;
        bool passes;
    } cases[] = {
        {{"c", "b", 50, TASKS(500, 500, 0)}, "inconclusive", "0.50x, but b rejected 50%", false},
        {{"c", "b", 100, TASKS(500, 500, 0)}, "inconclusive", "ran 50% as many as a", false},
        {{"c", "b", 200, TASKS(500, 500, 0)}, "worse", NULL, false},
        {{"c", "b", 50, TASKS(999, 1, 0)}, "better", NULL, true},
        /* The one task that it rejected would have submitted many more. */
        {{"c", "b", 50, TASKS(500, 1, 0)}, "inconclusive", "ran 50% as many", false},
        {{"c", "b", 50, TASKS(1000, 0, 500)}, "inconclusive", "submitter ran 50%", false},
        {{"c", "b", 50, TASKS(1000, 0, 1000) ",'design':'inline'"}, "better", NULL, true},
        {{"c", "b", 50, TASKS(1000, 0, 500) ",'pool_params':{'reject':'caller-runs'}"},
         "better",
         NULL,
         true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        WRITE("a.json", .results = {base, cases[i].candidate});
        expect_verdict("a.json", cases[i].verdict, cases[i].reason);
        expect_gate("a.json", cases[i].passes ? NULL : "c: b is ");
        if (cases[i].reason)
            expect_verdict("a.json --baseline b", "inconclusive", "x, but ");
    }
    WRITE("a.json", .results = {base, {"c", "b", 50, TASKS(999, 1, 0)}});
    expect_verdict("a.json --metric latency_p999_ns", "inconclusive", "rejected 0.1%");
    WRITE("a.json", .results = {{"saturate", "a", 100, TASKS(1000, 0, 1000)},
                                {"saturate", "b", 50, TASKS(0, 1000, 0)}});
    expect_verdict("a.json", "inconclusive", "b rejects by abort, and a by caller-runs");

    WRITE("a.json", .results = {base, {"c", "b", 100, TASKS(500, 500, 0)}});
    expect_verdict("a.json --metric tasks_rejected", "worse", NULL);
    expect_gate("a.json --baseline b", NULL); /* It does more, and takes no longer. */
    g_autofree char *tracked = program_run("", "export a.json --format bencher", 0);
    assert_contains(tracked, "c/a");
    g_assert_null(strstr(tracked, "c/b"));
    WRITE("b.json", .results = {base, same});
    expect_gate("b.json a.json", "new rejected 50%");
}

static void test_changed_meanings(void)
{
    const char *sped_up = ",'params':{'file':'t','speed':10}",
               *plain = ",'params':{'file':'t','speed':1}";
    WRITE("a.json", .results = {base}, .format = 1);
    WRITE("b.json", .results = {{"c", "a", 10, NULL}}, .format = 2);
    expect_verdict("a.json b.json", "better", NULL);
    expect_verdict("a.json b.json --metric cpu_time_per_task_ns", "inconclusive", "own waiting");
    expect_gate("a.json b.json --metric cpu_time_per_task_ns", "differ in format");
    expect_gate("a.json a.json --metric cpu_time_per_task_ns", NULL);
    program_expect("compare a.json --metric cpu_time_per_task_ns", 0, "in format 1");

    WRITE("a.json", .results = {{"trace", "a", 100, sped_up}}, .format = 1);
    WRITE("b.json", .results = {{"trace", "a", 900, sped_up}}, .format = 2);
    expect_verdict("a.json b.json", "inconclusive", "speed also divides");
    WRITE("a.json", .results = {{"trace", "a", 100, plain}}, .format = 1,
          .context = ",'traces':{'t':'1'}");
    WRITE("b.json", .results = {{"trace", "a", 10, plain}}, .context = ",'traces':{'t':'1'}");
    expect_verdict("a.json b.json", "better", NULL);
    WRITE("b.json", .results = {{"trace", "a", 10, plain}}, .context = ",'traces':{'t':'2'}");
    expect_verdict("a.json b.json", "inconclusive", "different tasks from t");
}

static void test_changes_are_listed(void)
{
    WRITE("a.json", .results = {base},
          .context = ",'traces':{'t':'1'},'plugins':{'p':'3'},'libraries':{'tbb':'5'}");
    WRITE("b.json", .results = {base},
          .context = ",'traces':{'t':'2'},'plugins':{'p':'4'},'libraries':{'tbb':'6'}");
    program_expect("compare a.json b.json", 0, "traces.t: 1 -> 2");
    program_expect("compare a.json b.json", 0, "plugins.p: 3 -> 4");
    program_expect("compare a.json b.json", 0, "libraries.tbb: 5 -> 6");
}

static void test_real_pools(void)
{
    static const struct {
        const char *arguments, *reason;
        int status;
    } runs[] = {
        {AWKWARD("CRASHES") " --workload flood", "FAILED (crash)", 1},
        {AWKWARD("REJECTS_HALF_LATER") " --workload open:rate=50000", "odd rejected", 0},
        {AWKWARD("RUNS_HALF_IN_CALLER") " --workload flood:work=10us", "the submitter ran", 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *line =
            g_strconcat("--rounds 2 --time 20ms --pool jdk8", runs[i].arguments, NULL);
        json_object_put(program_results("", line, runs[i].status));
        expect_gate("out.json", runs[i].reason);
    }
}

#define CONTROLS(lock_ns)                                                                  \
    ALL_RAN ",'slices':5,'control_compute_ns':10,'control_thread_ns':10,'control_lock_ns'" \
            ":" #lock_ns

static void test_drift(void)
{
    WRITE("old.json", .results = {{"c", "a", 100, CONTROLS(100)}});
    WRITE("new.json", .results = {{"c", "a", 120, CONTROLS(100)}});
    expect_verdict("old.json new.json", "worse", NULL);
    expect_verdict("old.json old.json", "equivalent", NULL);
    expect_gate("old.json new.json", "regression");

    /* The machine slowed as much as the pool did, which does not hide a doubling. */
    WRITE("new.json", .results = {{"c", "a", 120, CONTROLS(125)}});
    expect_verdict("old.json new.json", "inconclusive", NULL);
    WRITE("new.json", .results = {{"c", "a", 200, CONTROLS(125)}});
    expect_verdict("old.json new.json", "worse", NULL);

    WRITE("new.json", .results = {{"c", "a", 160, NULL}});
    expect_verdict("old.json new.json", "inconclusive", "drift");
    expect_gate("old.json new.json", "drift");
    WRITE("new.json", .results = {{"c", "a", 200, NULL}});
    expect_verdict("old.json new.json", "worse", NULL);
}

/* One case of 12 rounds. The candidate's tail, median and CPU are the baseline's times these
 * factors, of which a negative one swings from round to round. */
static void write_paced(const char *headline, double tail, double median, double cpu)
{
    g_autoptr(GString) text = g_string_new("{'context':{'poolbench':{'format':3}},'benchmarks':[");
    for (int i = 0; i < 24; i++) {
        double factors[] = {tail, median, cpu};
        for (size_t j = 0; j < G_N_ELEMENTS(factors); j++)
            factors[j] = i % 2 == 0 ? 1 : factors[j] > 0 ? factors[j] : pow(-factors[j], i % 4 - 2);
        const char *pool = i % 2 ? "new" : "old";
        g_string_append_printf(text,
                               "%s{'name':'open/%s','case':'open','pool':'%s','headline':'%s',"
                               "'repetition_index':%d,'real_time':%g,'latency_p99_ns':%g,"
                               "'latency_p50_ns':%g,'cpu_time_per_task_ns':%g" ALL_RAN "}",
                               i ? "," : "", pool, pool, headline, i / 2, factors[0], factors[0],
                               factors[1], factors[2]);
    }
    write_json("paced.json", g_string_append(text, "]}"));
}

static void test_wide_intervals(void)
{
    write_paced("latency_p99_ns", -3, 1, 1);
    expect_gate("paced.json", NULL);
    expect_gate("paced.json --metric latency_p99_ns", "does not rule out a loss of 15%");
    write_paced("real_time", -1.2, 1, 1);
    expect_gate("paced.json", "does not rule out a loss of 15%");
    write_paced("real_time", -1.1, 1, 1);
    expect_gate("paced.json", NULL);
    write_paced("latency_p99_ns", 2, 1, 1);
    expect_gate("paced.json", "regression");
    write_paced("latency_p99_ns", -3, 1.2, 1);
    expect_gate("paced.json", "latency_p50_ns");
    write_paced("latency_p99_ns", -3, -1.2, 1);
    expect_gate("paced.json", "latency_p50_ns");
    write_paced("latency_p99_ns", 1, 1, 1.2);
    expect_gate("paced.json", "cpu_time_per_task_ns");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/gate/every-format-says", test_every_format_says);
    g_test_add_func("/gate/one-file", test_one_file);
    g_test_add_func("/gate/unfinished-runs", test_unfinished_runs);
    g_test_add_func("/gate/a-metric-that-rows-lack", test_a_metric_that_rows_lack);
    g_test_add_func("/gate/two-files", test_two_files);
    g_test_add_func("/gate/drift", test_drift);
    g_test_add_func("/gate/foreign-files", test_foreign_files);
    g_test_add_func("/gate/unequal-work", test_unequal_work);
    g_test_add_func("/gate/changes-are-listed", test_changes_are_listed);
    g_test_add_func("/gate/real-pools", test_real_pools);
    g_test_add_func("/gate/changed-meanings", test_changed_meanings);
    g_test_add_func("/wide-intervals", test_wide_intervals);
    return program_run_tests();
}
