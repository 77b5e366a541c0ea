/* Verdicts, gates, causes, two runs and other programs' files, through the real program. */
#include "results/base/json_fields.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>

#define EXPLAINED(pool, locks)                                                                \
    "{'name':'saturate/" pool "','operation':'rejection','hardware_unavailable':'none here'," \
    "'per_operation':{'main_lock_acquisitions':" locks ",'parks':0}}"

static void write_json(const char *path, const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    g_assert_true(g_file_set_contents(path, json, -1, NULL));
}

struct made_up {
    const char *case_name, *pool;
    double time;
    const char *extra;
};

/* Writes twelve rounds of each result. The times vary by under 1%, in a different pattern for each
 * pool. */
static void write_run(const char *path, const char *context, const struct made_up *result,
                      const char *tail)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{'context':{'poolbench':{'format':1%s}},'benchmarks':[", context);
    for (int i = 0; result[i].pool; i++)
        for (int round = 0; round < 12; round++)
            g_string_append_printf(
                text,
                "%s{'name':'%s/%s','case':'%s','pool':'%s','repetition_index':%d,"
                "'real_time':%g,'iterations':1000%s}",
                i + round ? "," : "", result[i].case_name, result[i].pool, result[i].case_name,
                result[i].pool, round, result[i].time * (1 + 0.001 * ((round * 5 + i * 3) % 7)),
                result[i].extra ? result[i].extra : "");
    g_string_append_printf(text, "]%s}", tail);
    write_json(path, text->str);
}

/* Matches standard output and then standard error, with each run of white space as one space. */
static void check(const char *arguments, int expected_status, const char *pattern)
{
    g_autofree char *program = g_shell_quote(BUILD_DIR "/poolbench");
    g_autofree char *command = g_strjoin(" ", program, "compare", arguments, NULL);
    g_autofree char *out = NULL;
    g_autofree char *err = NULL;
    int status = 0;
    g_assert_true(g_spawn_command_line_sync(command, &out, &err, &status, NULL));
    if (strstr(arguments, "--format json")) {
        json_object *root = json_tokener_parse(out);
        g_assert_nonnull(field_of_type(root, "comparisons", json_type_array));
        json_object_put(root);
    }
    g_autofree char *both = g_strconcat(out, err, NULL);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", both, 0, 0);
    g_autofree char *text = g_strjoinv(" ", words);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected_status ||
        !g_regex_match_simple(pattern, text, 0, 0))
        g_error("'%s': wanted %d and '%s', got %#x and:\n%s", arguments, expected_status, pattern,
                status, both);
}

static void test_verdicts_and_gate(void)
{
    write_run("a.json", "",
              (struct made_up[]){{"flood", "base", 100, NULL},
                                 {"flood", "same", 100, NULL},
                                 {"flood", "slow", 105, NULL},
                                 {"flood", "fast", 25, NULL},
                                 {0}},
              "");
    check("a.json", 0,
          "same 12 [^x]*x 0.99\\d - 1.00\\d tie, within 0.\\d% slow [^x]*x [^a-z]* worse, perhaps "
          "by under 5% fast");
    check("a.json --format json", 0,
          "same and base tie, within 5%, on empty tasks\\..*slow is worse than base in 1 of 1 "
          "case\\. "
          "On empty tasks, slow takes 1.05 times .*fast is better .* base takes 4.0 times");
    check("a.json --format json", 0,
          "\"slow\", \"ratio\": 1.0[45]\\d*, \"low\": 1.04\\d*, "
          "\"high\": 1.05\\d*, \"verdict\": \"worse\"");
    check("a.json --margin 6%", 0, "slow [^x]*x [^a-z]* tie, within 6% fast");
    check("a.json --margin 0.1%", 0, "same [^x]*x [^a-z]* at most 0.\\d% slower [^(]");
    check("a.json --fail-on 4%", 1,
          "^The gate FAILED. Reason: regression past 4%: flood: slow is 1.04");
    /* The pool `slow` may be over 5.2% worse, but the interval does not show that, so the gate
     * passes. */
    check("a.json --fail-on 5.2%", 0, "^(?!.*(regression|warning))");
}

/* With six candidates sharing the risk, twelve rounds give an interval if the run was always going
 * to stop there. They give none if the run could have gone on to 5000 rounds. */
static void test_risk_is_shared(void)
{
    static const struct made_up pair[] = {{"c", "a", 100, NULL}, {"c", "b", 200, NULL}, {0}};
    write_run("a.json", ",'plan':[{'case':'c','pools':['a','b',0,0,0,0,0],'rounds':12}]", pair, "");
    check("a.json", 0, " worse ");
    write_run("a.json",
              ",'plan':[{'case':'c','pools':['a','b',0,0,0,0,0],'rounds':12,"
              "'max_rounds':5000}]",
              pair, "");
    check("a.json --format json", 0,
          "\"low\": null, \"high\": null, \"verdict\": \"inconclusive\"");
}

static void test_causes_and_marks(void)
{
    write_run(
        "a.json", ",'warnings':[{'kind':'load','message':'It was busy.'}]",
        (struct made_up[]){
            {"saturate", "jdk6", 90, NULL},
            {"saturate", "jdk8", 15, NULL},
            {"flood", "jdk6", 100, ",'threads_created':1,'peak_rss_bytes':8e6"},
            {"flood", "spawn", 30000, ",'threads_created':1100,'peak_rss_bytes':9e6"},
            {"open", "jdk6", 9, ",'headline':'wait_p99_ns','wait_p99_ns':9,'tasks_timed':999"},
            {"open", "jdk8", 9, ",'wait_p99_ns':9,'tasks_timed':1000"},
            {0}},
        ",'explanations':[" EXPLAINED("jdk6", "1") "," EXPLAINED("jdk8", "0") "]");
    check("a.json", 0,
          "better why: jdk6 takes mainLock once per rejection, and jdk8 never Events per .* flood");
    check("a.json", 0, "worse why: spawn starts a thread once per task, and jdk6 almost never");
    check("a.json", 0,
          "baseline too few samples for p99 \\(999 a round\\).* tie, within 0% real_time");
    check("a.json", 0, "Warning: It was busy.*no hardware counters: none here");
}

static void test_nothing_flatters(void)
{
    write_run("a.json",
              ",'plan':[{'case':'c','pools':['few','many']},{'case':'never','pools':['few']}]",
              (struct made_up[]){{"c", "few", 10, ",'tasks_submitted':100,'tasks_rejected':10"},
                                 {"c", "many", 20, ",'tasks_submitted':400,'tasks_rejected':40"},
                                 {0}},
              "");
    check("a.json --metric tasks_rejected", 0, "tasks_rejected / tasks_submitted.* tie, within");
    check("a.json", 0,
          "1 of the 2 planned cases have no trials, such as never.*"
          "Rejected tasks, which the figures leave out: few and many \\(10% of them\\)");
}

static void test_a_journal_keeps_warnings(void)
{
    write_json("a.journal",
               "{'poolbench':{'format':1}}\n"
               "{'conditions':{'warnings':[{'kind':'load','message':'It was busy.'}]}}\n");
    check("a.journal", 0, "Warning: It was busy");
    g_remove("a.journal");
}

static void test_two_runs(void)
{
    write_run("a.json", ",'machine':{'kernel':'6.1'},'calibration':{'work_steps_per_us':100}",
              (struct made_up[]){{"c", "kept", 100, ",'workers':1"}, {"c", "gone", 1, NULL}, {0}},
              "");
    write_run("b.json", ",'machine':{'kernel':'6.9'},'calibration':{'work_steps_per_us':110}",
              (struct made_up[]){{"c", "come", 1, NULL}, {"c", "kept", 120, ",'workers':7"}, {0}},
              "");
    check("a.json b.json", 0,
          "machine.kernel: 6.1 -> 6.9 .*\\(\\+10.0%\\) .*drift.* The "
          "calibrations differ.* c/kept 12, 12 100 ns 120 ns 1.20x");
    check("a.json b.json", 0,
          "workers changed from 1 to 7 Only in the new file: c/come Only in the "
          "old file: c/gone");
    check("a.json b.json --format json --fail-on 5%", 1,
          "\"name\": \"c/gone\", \"file\": \"old\".*\"case\": \"c/kept\".*only in the old file");
    check("a.json b.json --format csv", 0, " c/gone,[^ ]*,old,[^ ]*,unmatched,");
    check("b.json a.json", 0, "0.83x, but the machine's drift can reach 1.7x");
    check("a.json a.json", 0, "no difference of machine");
}

static void test_foreign_files(void)
{
    write_json("a.json",
               "{'benchmarks':["
               "{'name':'unit','real_time':2,'time_unit':'ms','odd':NaN,'items_per_second':5},"
               "{'name':'both_mean','run_type':'aggregate','aggregate_name':'mean','real_time':99},"
               "{'name':'both','run_type':'iteration','real_time':1},"
               "{'name':'both','run_type':'iteration','real_time':3},"
               "{'name':'only_stddev','real_time':1},{'name':'only_mean','real_time':50},"
               "{'name':'only_median','real_time':40},{'name':'spread_stddev','real_time':1},"
               "{'name':'fit_BigO','run_type':'aggregate','aggregate_name':'BigO'},"
               "{'name':'bad','error_occurred':true,'error_message':'no input','real_time':0},"
               "{'name':'lazy','skipped':true,'skip_message':'not today','real_time':0}"
               "],'context':{'num_cpus':4}}");
    write_json("b.json",
               "{'context':{'num_cpus':8},'benchmarks':[{'name':'bad','real_time':1},"
               "{'name':'unit','real_time':500,'time_unit':'us','items_per_second':20}]}");
    check("a.json", 0,
          "unit 1 2.00 ms .* both 2 2.00 ns .* only 1 40.0 ns .*only its median "
          "spread_stddev 0 .*fit_BigO .*complexity fit bad .*no input lazy .*not today");
    check("a.json --baseline only", 0, "both 2 [^x]*0.0433x - inconclusive");
    check("a.json b.json", 0,
          "num_cpus: 4 -> 8.*old: FAILED \\(error\\).* unit 1, 1 2.00 ms 500 us "
          "0.25x - inconclusive.*Only in the old file: spread_stddev");
    check("a.json b.json --metric items_per_second", 0, "higher is better.* 4.00x");
    check("b.json a.json --format json --fail-on 5%", 1,
          "\"ratio\": 4, \"low\": null, \"high\": null, \"verdict\": \"inconclusive\".*too few "
          "rounds");
    write_json(
        "b.json",
        "{'benchmarks':[{'name':'x','family_index':0,'real_time':1},"
        "{'name':'x','family_index':3,'real_time':9},{'name':'x','family_index':3,'real_time':NaN},"
        "{'name':'roll','real_time':2},{'name':'roll_mean','real_time':3}]}");
    check("b.json", 0,
          "x 1 1.00 ns .* x#3 1 9.00 ns .*no finite value in 1 .* roll_mean 1 3.00 ns");
    write_json("b.json", "{'benchmarks':[\n{'name':'x','real_time':1,'time_unit':'min'}]}");
    check("a.json b.json", 2, "b.json, line 2: .*time_unit");
}

static void test_format_1(void)
{
    g_autofree char *file = g_shell_quote(SOURCE_DIR "/results/tests/format-1.json");
    check(file, 0,
          "open \\(latency_p99_ns.* jdk6 2 .*saturate.* jdk8 2 .*unsupported: .*"
          "main_lock_acquisitions");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *scratch = g_dir_make_tmp("poolbench-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(scratch), ==, 0);
    g_test_add_func("/judging/verdicts-and-gate", test_verdicts_and_gate);
    g_test_add_func("/judging/risk-is-shared", test_risk_is_shared);
    g_test_add_func("/judging/causes-and-marks", test_causes_and_marks);
    g_test_add_func("/judging/nothing-flatters", test_nothing_flatters);
    g_test_add_func("/judging/journal", test_a_journal_keeps_warnings);
    g_test_add_func("/judging/two-runs", test_two_runs);
    g_test_add_func("/judging/foreign-files", test_foreign_files);
    g_test_add_func("/judging/format-1", test_format_1);
    int status = g_test_run();
    g_remove("a.json");
    g_remove("b.json");
    g_rmdir(scratch);
    return status;
}
