/* Tests each pitfall on made-up rows that show it, and on similar rows that must not trigger it. */
#include "results/base/text.h"
#include "results/explain/config_pitfalls.h"
#include "results/explain/run_conditions.h"
#include "results/file/builder.h"
#include "results/print/compare.h"

#include <stdlib.h>
#include <string.h>

/* A healthy trial: four threads at a quarter of their capacity. If a key is repeated, the last
 * value wins. */
#define ROW                                                                                       \
    "{'name':'%s/%s','case':'%s','pool':'%s','repetition_index':%d,'real_time':1e6,"              \
    "'tasks_submitted':1000,'tasks_timed':1000,'tasks_completed':1000,'tasks_rejected':0,'tasks_" \
    "caller_ran':0,"                                                                              \
    "'threads_created':4,'threads_peak':4,'service_mean_ns':1e6,'service_max_ns':2e7,"            \
    "'wait_mean_ns':2e4,'wait_p50_ns':1e4,'wait_p99_ns':1e5,'ideal_wait_mean_ns':5e3,"            \
    "'latency_mean_ns':1e6,'latency_p99_ns':3e6,'submit_lag_mean_ns':1e3,"                        \
    "'submit_lag_p99_ns':1e4,%s'params':{'producers':1,'work':0,%s'sleep':1e6},"                  \
    "'pool_params':{'core':4,'max':4,'keepalive':6e10,'capacity':2147483647,%s'handicap':0}}"
#define OPEN "'rate':1000,"
#define QUEUED "'wait_mean_ns':2e6,'ideal_wait_mean_ns':1.9e6,"

struct made_up {
    const char *case_name, *params, *pool_params, *figures, *pool;
};

static struct result_set *make_set(const struct made_up *result, size_t count)
{
    struct result_builder builder;
    result_builder_start(&builder, "made-up.json");
    for (const struct made_up *one = result; one < result + count; one++) {
        const char *pool = one->pool ? one->pool : "p";
        for (int round = 0; round < 3; round++) {
            g_autofree char *text =
                g_strdup_printf(ROW, one->case_name, pool, one->case_name, pool, round,
                                one->figures, one->params, one->pool_params);
            json_object *row = json_tokener_parse(g_strdelimit(text, "'", '"'));
            g_assert_true(result_builder_add_row(&builder, row, NULL));
            json_object_put(row);
        }
    }
    return result_builder_finish(&builder);
}

/* Expects no pitfall if `pattern` is NULL, and otherwise exactly one that matches it. */
static void check_all(const struct made_up *result, size_t count, const char *pattern)
{
    struct result_set *set = make_set(result, count);
    struct analysis *analysis = analysis_new(set, NULL, NULL);
    g_autoptr(GPtrArray) pitfalls = pitfalls_write(analysis);
    const char *last = pitfalls->len ? text_list_at(pitfalls, pitfalls->len - 1) : "";
    if (pitfalls->len != (pattern != NULL) ||
        (pattern && !g_regex_match_simple(pattern, last, 0, 0)))
        g_error("%s%s%s wanted '%s', got %u: %s", result->params, result->pool_params,
                result->figures, pattern ? pattern : "", pitfalls->len, last);
    analysis_free(analysis);
    result_set_free(set);
}

static void check(const char *workload, const char *params, const char *pool_params,
                  const char *figures, const char *pattern)
{
    check_all(&(struct made_up){workload, params, pool_params, figures, NULL}, 1, pattern);
}

static void test_max_unreached(void)
{
    check("open", OPEN, "'max':8,", QUEUED,
          "never reached max.* 4 threads \\(core=4, max=8\\).* waited 2.00 ms.*threads-first");
    check("open", OPEN, "'max':8,", "", NULL);
    check("open", OPEN, "", QUEUED, NULL);
    check("open", OPEN, "'max':8,'capacity':100,", QUEUED, "delays growth.* stayed at 4.* 100");
    check("open", OPEN, "'max':8,'capacity':8,", QUEUED, NULL);
    check("open", OPEN, "'max':8,'capacity':100,", "", NULL);
    check("open", OPEN, "'max':8,'capacity':100,",
          "'threads_peak':8,'wait_mean_ns':9e6,'ideal_wait_mean_ns':null,", "only with 100 tasks");
    check("open", OPEN, "'max':8,'capacity':100,", "'threads_peak':8,", NULL);
    check("burst", "'size':64,", "'max':8,", "'real_time':2.6e5,", "unbounded.* bursts of 64");
    check("burst", "'size':64,", "'max':8,'capacity':100,", "'real_time':2.6e5,", "delays growth");
    check("burst", "'size':4,", "'max':8,", "'real_time':2.6e5,", NULL);
    check("open", OPEN, "'max':8,'grow':'threads-first',", QUEUED, NULL);
    /* The wait was for a wake-up, not for a thread. */
    check("open", OPEN, "'max':8,", "'wait_mean_ns':9e6,'ideal_wait_mean_ns':1e6,", NULL);
    check("pingpong", "", "'max':8,", "'wait_mean_ns':2e6,'ideal_wait_mean_ns':null,", NULL);
    check("flood", "'backlog':4096,", "'max':8,", "'real_time':2.6e5,", "backlog of up to 4096");
    check("flood", "'backlog':4096,", "'max':8,", "", NULL);
}

static void test_overload(void)
{
    static const char ramp[] = "'wait_mean_ns':1e8,'wait_p50_ns':1e8,'wait_p99_ns':2e8,";
    check("open", "'rate':6000,", "", ramp, "exceeds capacity.* 150% .* 4 threads.* 200 ms at p99");
    check("open", OPEN, "", ramp, "exceeds capacity.*fell steadily behind.* 25% ");
    check("open", "'rate':3800,", "", QUEUED, NULL);
    /* There are far more sleeping tasks than threads, but no task waited, so sleeping does not hold
     * a thread. */
    check("open", "'rate':20000,", "", "", NULL);
    /* The pool has spare threads, but the tasks need 3 CPUs. */
    check("open", OPEN "'work':3e6,", "", "'placement':{'workers':['0-1','1']},",
          "exceeds capacity.* 150% ");
    check("open", OPEN "'work':3e6,", "", "'placement':{'workers':['0-2,7']},", NULL);
    check("open", OPEN "'stall':3e8,", "", ramp, NULL);
    check("closed", "'clients':400,", "", ramp, NULL);
    /* A hundred timed tasks are too few to show a ramp, however many subtasks they had. */
    check("open", OPEN "'subtasks':9,", "",
          "'tasks_timed':100,'wait_p50_ns':1e8,'wait_p99_ns':2e8,", NULL);
}

static void test_churn(void)
{
    static const char brief[] = "'core-timeout':true,'keepalive':1e6,";
    check("burst", "'gap':3e6,", brief, "'threads_created':900,",
          "churn.* 900 threads .* 1000 tasks.* keepalive is 1.00 ms and the gap is 3.00 ms");
    check("open", OPEN, "'core':0,'queue':'handoff','capacity':0,", "'threads_created':90,",
          "churn");
    check("burst", "'gap':3e6,", brief, "'threads_created':8,", NULL);
    check("burst", "", brief, "'threads_created':40,'tasks_submitted':1e6,", NULL);
    check("lifecycle", "", brief, "'threads_created':900,", NULL);
    check("flood", "", "'keepalive':null,'core':null,'max':null,",
          "'threads_created':1000,'threads_peak':300,", NULL);
}

static void test_caller_runs(void)
{
#define LATE "'submit_lag_mean_ns':5e5,'submit_lag_p99_ns':2e7,"
    static const char policy[] = "'reject':'caller-runs','capacity':2,";
    check("open", OPEN, policy, LATE "'tasks_caller_ran':50,",
          "stalled the submitter.* 5% .* 500 us late .*50% .* 20.0 ms at p99.*reject=block");
    check("open", OPEN, policy, "'tasks_caller_ran':50,", NULL);
    check("open", OPEN, policy, LATE, NULL);
    check("open", OPEN, policy, LATE "'tasks_caller_ran':50,'service_max_ns':1e3,", NULL);
    check("open", OPEN, "", LATE "'tasks_caller_ran':1000,", NULL);
}

static void test_rejections(void)
{
    static const char handoff[] = "'queue':'handoff','capacity':0,";
    check("open", OPEN, handoff, "'tasks_rejected':300,", "looks good only.* 30% .* 3.00 ms");
    check("open", OPEN, handoff, "'tasks_rejected':9,", NULL);
    check("saturate", "", handoff, "'tasks_rejected':990,'latency_p99_ns':null,", NULL);
    check("closed", "'clients':1,", handoff, "'tasks_rejected':300,",
          "hand-off rejected.* 900 of 3000 tasks, with max=4 and never more than 1 ");
    check("pingpong", "", handoff, "'tasks_rejected':1,", "hand-off rejected");
    check("closed", "'clients':1,", handoff, "", NULL);
    check("closed", "'clients':5,", handoff, "'tasks_rejected':300,", "looks good only");
    check("closed", "'clients':1,'subtasks':8,", handoff, "'tasks_rejected':300,", "looks good");
}

static void test_many_threads(void)
{
    static const char cached[] = "'core':0,'max':4096,'capacity':0,";
    check("open", OPEN, cached, "'threads_peak':400,", "very many.* 400 threads.*Lower max");
    check("open", OPEN, cached, "'threads_peak':150,", NULL);
    check("open", OPEN, "'core':400,'max':400,", "'threads_peak':400,", NULL);
    check("lifecycle", "", cached, "'threads_peak':400,", NULL);
}

static void test_said_once(void)
{
    const struct made_up sweep[] = {
        {"open/rate=1000", OPEN, "", "", "a"},
        {"open/rate=5000", "'rate':5000,", "", "'wait_mean_ns':5e8,", "a"},
        {"open/rate=6000", "'rate':6000,", "", "'wait_mean_ns':5e8,", "a"},
        {"open/rate=8000", "'rate':8000,", "", "'wait_mean_ns':5e8,", "a"},
        {"open/rate=8000", "'rate':8000,", "'max':6,'core':6,",
         "'threads_peak':6,'wait_mean_ns':2e8,", "b"},
    };
    check_all(sweep, G_N_ELEMENTS(sweep),
              "On open/rate=8000, a took on 200% .* goes for a in 2 more cases and b there\\.");
}

static void test_every_format(void)
{
    static const struct {
        void (*print)(const struct answer *answer, FILE *out);
        const char *part;
    } formats[] = {{compare_print_text, "Remark: The load exceeds"},
                   {compare_print_markdown, "open, a\\_b took"},
                   {compare_print_latex, "open, a\\_b took on 200\\%"},
                   {compare_print_json, "\"remarks\": [\n    \"The load exceeds"}};
    struct result_set *set =
        make_set(&(struct made_up){"open", "'rate':8000,", "", "'wait_mean_ns':5e8,", "a_b"}, 1);
    struct answer *answer = answer_new(analysis_new(set, NULL, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        char *text = NULL;
        size_t size = 0;
        FILE *out = open_memstream(&text, &size);
        formats[i].print(answer, out);
        fclose(out);
        if (!strstr(text, formats[i].part))
            g_error("no '%s' in:\n%s", formats[i].part, text);
        free(text);
    }
    answer_free(answer);
    result_set_free(set);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/pitfalls/max-unreached", test_max_unreached);
    g_test_add_func("/pitfalls/overload", test_overload);
    g_test_add_func("/pitfalls/churn", test_churn);
    g_test_add_func("/pitfalls/caller-runs", test_caller_runs);
    g_test_add_func("/pitfalls/rejections", test_rejections);
    g_test_add_func("/pitfalls/many-threads", test_many_threads);
    g_test_add_func("/pitfalls/said-once", test_said_once);
    g_test_add_func("/pitfalls/formats", test_every_format);
    return g_test_run();
}
