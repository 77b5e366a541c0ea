/* The ranking and the answer, on made-up results whose right order is known. */
#include "results/explain/titles.h"
#include "results/file/builder.h"
#include "results/file/values.h"
#include "results/print/compare.h"

#include <stdlib.h>

/* A time of 0 is a failure, with `extra` for its status. A pool's label is also its design.
 * The pool "noisy" takes half, once and twice its time in turn. */
struct made_up {
    const char *case_name, *pool;
    double time;
    const char *extra;
};

static double normal(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * M_PI * g_rand_double(random));
}

static json_object *parse(char *text)
{
    json_object *object = json_tokener_parse(g_strdelimit(text, "'", '"'));
    g_free(text);
    return object;
}

static struct result_set *make_set(const struct made_up *results, int rounds, double noise)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    struct result_builder builder;
    result_builder_start(&builder, "made-up.json");
    for (const struct made_up *one = results; one->pool; one++) {
        g_autofree char *names =
            g_strdup_printf("'name':'%s/%s','case':'%s','pool':'%s','design':'%s'", one->case_name,
                            one->pool, one->case_name, one->pool, one->pool);
        if (one->time == 0) {
            g_autoptr(json_object) failure =
                parse(g_strdup_printf("{%s,'status':'%s','reason':'why'}", names, one->extra));
            g_assert_true(result_builder_add_failure(&builder, failure, NULL));
        }
        for (int round = 0; round < rounds && one->time > 0; round++) {
            double swing = g_str_equal(one->pool, "noisy") ? exp2(round % 3 - 1) : 1;
            g_autoptr(json_object) row = parse(g_strdup_printf(
                "{%s,'repetition_index':%d,'real_time':%g,'tasks_submitted':100%s}", names, round,
                one->time * swing * exp(noise * normal(random)), one->extra ? one->extra : ""));
            g_assert_true(result_builder_add_row(&builder, row, NULL));
        }
    }
    struct result_set *set = result_builder_finish(&builder);
    /* Rows without a plan have the traits of format 1, which had neither topic. */
    for (guint i = 0; i < set->cases->len; i++) {
        struct result_case *each = result_case_at(set, i);
        if (g_str_equal(each->id.workload, "loop") || g_str_equal(each->id.workload, "forkjoin"))
            each->traits.topic = TOPIC_FORK_JOIN;
        if (g_str_equal(each->id.workload, "queued"))
            each->traits = (struct traits){.topic = TOPIC_MEMORY, .headline = "queued_task_bytes"};
    }
    facts_put_count(&set->run->machine, "cpus", 2);
    return set;
}

/* Matches the text and then the JSON, with each run of white space as one space. */
static void check_noisy(const struct made_up *results, int rounds, double noise,
                        const char *pattern)
{
    struct result_set *set = make_set(results, rounds, noise);
    struct answer *answer = answer_new(analysis_new(set, NULL, NULL));
    char *printed = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&printed, &size);
    compare_print_text(answer, out);
    compare_print_json(answer, out);
    fclose(out);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", printed, 0, 0);
    g_autofree char *text = g_strjoinv(" ", words);
    if (!g_regex_match_simple(pattern, text, 0, 0))
        g_error("no '%s' in:\n%s", pattern, printed);
    free(printed);
    answer_free(answer);
    result_set_free(set);
}

static void check(const struct made_up *results, const char *pattern)
{
    check_noisy(results, 15, 1e-4, pattern);
}

/* The JSON's ranking has no entry for this pool on this topic. */
#define UNRANKED(topic, pool) "^(?!.*\"topic\": \"" topic "\", \"pool\": \"" pool "\")"
#define SIZE(work, workers) ",'workers':" workers ",'params':{'work':" work ",'sleep':0}"

static void test_order_and_ties(void)
{
    static const struct made_up results[] = {
        {"flood", "slow", 200, NULL},  {"flood", "a", 100, NULL},
        {"flood", "b", 102, NULL},     {"fanout", "slow", 800, NULL},
        {"fanout", "a", 100, NULL},    {"fanout", "b", 102, NULL},
        {"pingpong", "slow", 1, NULL}, {"pingpong", "a", 3, NULL},
        {"pingpong", "b", 2, NULL},    {0}};
    check(results, "overhead latency a 1= 1.00x 3 3.0x b 1= 1.02x 2 2.0x slow 3 4.0x 1 1.00x .*"
                   "empty tasks 200 ns 100 ns \\* 102 ns \\* .*"
                   "Which pool\\? It depends on the work\\. On nested tasks, a and b tie for the "
                   "lead, and slow takes 8.0 times as long\\. On round trips, slow leads, and a "
                   "has 3.0 times the mean latency\\.");
    check(results,
          "\"topic\": \"overhead\", \"pool\": \"slow\", \"rank\": 3, \"ratio\": (3.99|4.00)"
          "\\d*, \"low\": 3.99\\d*, \"high\": 4.00\\d*, \"cases\": 2 ");
    check_noisy(results, 2, 1e-4, "200 ns \\? 100 ns \\? .*The run cannot tell yet");
}

static void test_tiny_tasks_are_a_topic_apart(void)
{
    check((struct made_up[]){{"flood", "quick", 10, SIZE("0", "1")},
                             {"flood", "a", 100, SIZE("0", "1")},
                             {"flood", "b", 100, SIZE("0", "1")},
                             {"flood/work=1us", "quick", 1010, SIZE("1000", "1")},
                             {"flood/work=1us", "a", 1020, SIZE("1000", "1")},
                             {"flood/work=1us", "b", 2020, SIZE("1000", "1")},
                             {0}},
          "overhead throughput quick 1 1.00x 1= 1.00x . 2= 10x .*1 worker\\. .*"
          "Which pool\\? quick\\. .* over tasks of 1 us or more, quick ties with a\\.");
}

static void test_nothing_is_gained_by_missing_a_case(void)
{
    static const struct {
        struct made_up hard;
        const char *says;
    } ways[] = {
        {{"fanout", "quick", 0, "crash"}, "FAILED: quick on nested tasks \\(crash: why\\)"},
        {{"fanout", "quick", 1, ",'tasks_rejected':50"},
         "\\(1.00 ns\\) .*tasks were rejected: quick on nested tasks \\(50%"},
        {{"fanout", "quick", 1, ",'tasks_caller_ran':50,'pool_params':{'reject':'caller-runs'}"},
         "the submitter ran tasks: quick"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        const struct made_up results[] = {{"flood", "quick", 50, NULL},
                                          {"flood", "whole", 100, NULL},
                                          {"fanout", "whole", 900, NULL},
                                          ways[i].hard,
                                          {0}};
        check(results, ways[i].says);
        check(results, UNRANKED("overhead", "quick") ".*It depends on the work");
    }
}

static void test_a_pool_without_the_cases_is_unranked(void)
{
    static const struct made_up results[] = {{"flood", "few", 50, NULL}, {"flood", "a", 100, NULL},
                                             {"flood", "b", 200, NULL},  {"fanout", "a", 100, NULL},
                                             {"fanout", "b", 200, NULL}, {0}};
    check(results, UNRANKED("overhead", "few") ".* a 1 1.00x b 2 2.0x .*empty tasks 50.0 ns \\*");
}

static void test_a_feature_of_the_few_is_left_out(void)
{
    check((struct made_up[]){{"flood", "a", 4, NULL},
                             {"flood", "b", 3, NULL},
                             {"flood", "c", 2, NULL},
                             {"fanout", "a", 1, NULL},
                             {"fanout", "b", 0, "unsupported"},
                             {0}},
          "c 1 1.00x b 2 .* a 3 2.0x .*Overhead leaves out 1 case.*Could not run: b on nested");
}

static void test_a_noisy_pool_may_yet_be_first(void)
{
    static const struct made_up results[] = {
        {"flood", "a", 100, NULL}, {"flood", "b", 120, NULL}, {"flood", "noisy", 130, NULL}, {0}};
    check(results, "100 ns \\? 120 ns 130 ns \\? .*a or noisy\\. On empty tasks, the lead is "
                   "undecided among a and noisy, and b takes 1.20 times as long\\.");
}

static void test_noise_protects_nobody(void)
{
    check((struct made_up[]){{"flood", "noisy", 1, NULL},
                             {"flood", "a", 1, NULL},
                             {"flood", "b", 9, NULL},
                             {"fanout", "noisy", 180, NULL},
                             {"fanout", "a", 100, NULL},
                             {"fanout", "b", 900, NULL},
                             {0}},
          "One doubt remains: on nested tasks, noisy takes 1.8 times as long as a, which may be "
          "noise");
}

static void test_designs_need_equal_terms(void)
{
    check((struct made_up[]){{"flood", "jdk6", 1, NULL},
                             {"flood", "jdk8", 1, NULL},
                             {"fanout", "jdk6", 0, "crash"},
                             {"fanout", "jdk8", 1, NULL},
                             {0}},
          "1.6 or 1.8\\? 1.8, where they differ\\. jdk6 could not be ranked");
    check((struct made_up[]){{"flood", "jdk6", 2, ",'pool_params':{'workers':1}"},
                             {"flood", "jdk8", 1, ",'pool_params':{'workers':2}"},
                             {0}},
          "^(?!.*1.6 or).*Which pool\\? jdk8\\.");
}

static void test_a_slight_difference_is_worded_so(void)
{
    check_noisy((struct made_up[]){{"flood", "a", 100, NULL}, {"flood", "b", 105, NULL}, {0}}, 15,
                0.01, "worse, perhaps by under 5%.* though the true gap may be under 5%\\.");
}

/* 0.951 is within 5% of 1, but its inverse is not. */
static void test_the_margin_is_symmetric(void)
{
    check((struct made_up[]){{"flood", "a", 1000, NULL}, {"flood", "b", 951, NULL}, {0}},
          "\"verdict\": \"better\"");
    check((struct made_up[]){{"flood", "b", 951, NULL}, {"flood", "a", 1000, NULL}, {0}},
          "\"verdict\": \"worse\"");
}

static void test_a_broken_task_is_named(void)
{
    check((struct made_up[]){{"fanout", "a", 1, NULL}, {"fanout", "b", 0, "task"}, {0}},
          "Stopped by a FAILED task: b \\(task: why\\)");
}

static void test_many_pools_become_rows(void)
{
    struct made_up results[16] = {{"flood", "slow", 1000, NULL}};
    for (int i = 1; i < 15; i++)
        results[i] = (struct made_up){"flood", &"abcdefghijklmno"[i], 100, NULL};
    check(results, "^(?!.*and \\d+ more).* slow 15 .*Time per task empty tasks slow 1.00 us "
                   "bcdefghijklmno 100 ns \\* .* o 100 ns \\*");
}

static void test_standing_questions(void)
{
    static const struct made_up results[] = {
        {"flood/work=1us", "jdk6", 4500, SIZE("1e3", "2")},
        {"flood/work=1us", "jdk8", 1500, SIZE("1e3", "2")},
        {"flood/work=1us", "single", 1200, SIZE("1e3", "2")},
        {"flood/work=1us", "spawn", 11600, SIZE("1e3", "2")},
        {"flood/work=1ms", "jdk6", 504000, SIZE("1e6", "2")},
        {"flood/work=1ms", "jdk8", 501000, SIZE("1e6", "2")},
        {"flood/work=1ms", "single", 1002000, SIZE("1e6", "2")},
        {"flood/work=1ms", "spawn", 511100, SIZE("1e6", "2")},
        {0}};
    check_noisy(results, 15, 0,
                "1.6 or 1.8\\? 1.8, where they differ\\. On 1 us tasks, jdk6 takes 3.0 times as "
                "long as jdk8 .* They tie, within 5%, on 1 ms tasks\\. One worker or several\\? It "
                "depends on the work\\. On 1 ms tasks, single takes 2.0 times .* jdk8 takes 1.25 "
                "times .* A reused one\\. .* spawn is within 10% of jdk8 once tasks take about "
                "200 us\\.");
    /* An overhead of 1 us on 2 CPUs is half of the time at 2 us, and a tenth at 18 us. */
    check_noisy(results, 15, 0, "Smallest useful task.* jdk8 2.00 us 18.0 us ");
}

#define PRICED(p50, p99, cpu) \
    ",'latency_p50_ns':" p50 ",'latency_p99_ns':" p99 ",'cpu_time_per_task_ns':" cpu

static void test_latency_and_its_price(void)
{
    static const struct made_up results[] = {
        {"open", "sheds", 1, PRICED("1", "1", "1") ",'tasks_rejected':50"},
        {"open", "spins", 1, PRICED("10", "20", "90")},
        {"open", "parks", 2, PRICED("20", "40", "30")},
        {"flood", "spins", 1, ",'cpu_time_per_task_ns':1"},
        {"flood", "parks", 9, ",'cpu_time_per_task_ns':9"},
        {0}};
    check(results, "median \\(1.00 ns\\) 10.0 ns \\* 20.0 ns 99th percentile .* CPU per task "
                   "\\(1.00 ns\\) 90.0 ns 30.0 ns \\* .*Which pool\\? spins\\. .*"
                   "But at steady load, spins uses 3.0 times the CPU time of parks\\.");
    check(results, "\"topic\": \"cpu\", \"pool\": \"spins\", \"rank\": 2, \"ratio\": 3,");
    check((struct made_up[]){{"open", "a", 1, PRICED("10", "20", "30")},
                             {"open", "b", 1, PRICED("10", "20", "30")},
                             {0}},
          "^(?!.*CPU per task)(?!.*But ).*Which pool\\? Either\\.");
}

#define OFFERED(rejected, p99)                                                             \
    ",'params':{'rate':1500,'work':1e6,'sleep':0},'threads_peak':1,'service_mean_ns':1e6," \
    "'tasks_timed':100,'wait_mean_ns':1e8,'tasks_rejected':" rejected ",'latency_p99_ns':" p99

static void test_a_growing_queue_wins_nothing(void)
{
    check((struct made_up[]){{"open", "unbounded", 1, OFFERED("0", "257e6")},
                             {"open", "bounded", 1, OFFERED("34", "30e6")},
                             {0}},
          UNRANKED("latency", "\\w+") ".*\\(257 ms\\) \\(30.0 ms\\) .*grew without limit: unbounded"
                                      "\\..*None of them can be ranked");
    check((struct made_up[]){{"open", "a", 1, OFFERED("0", "257e6")},
                             {"open", "b", 1, OFFERED("0", "100e6")},
                             {0}},
          UNRANKED("latency", "b") ".*\"verdict\": \"inconclusive\"");
}

#define POLICY(name) ",'pool_params':{'reject':'" name "'}"

static void test_rejection_is_by_policy(void)
{
    static const struct made_up results[] = {{"saturate", "a", 3, POLICY("discard")},
                                             {"saturate", "b", 6, POLICY("discard")},
                                             {"saturate", "throws", 400, NULL},
                                             {0}};
    check(results, UNRANKED("rejection", "throws") ".*but throws rejects by abort, and a by discard"
                                                   ".* discard 3.00 ns \\* 6.00 ns abort 400 ns .*"
                                                   "\"topic\": \"rejection\", \"pool\": \"b\"");
}

#define GRAIN(grain) ",'joins':10,'params':{'grain':" grain "}"
#define FIB ",'params':{'kernel':'fib'}"

static void test_fork_join(void)
{
    static const struct made_up results[] = {
        {"loop/grain=8", "plain", 200, GRAIN("8") ",'stand_in':1"},
        {"loop/grain=8", "own", 50, GRAIN("8")},
        {"loop/grain=8", "inline", 100, GRAIN("8") ",'tasks_caller_ran':100"},
        {"loop/grain=1", "plain", 800, GRAIN("1") ",'stand_in':1"},
        {"loop/grain=1", "own", 125, GRAIN("1")},
        {"loop/grain=1", "inline", 100, GRAIN("1") ",'tasks_caller_ran':100"},
        {"forkjoin", "plain", 20, FIB ",'stand_in':1"},
        {"forkjoin", "own", 90, FIB},
        {"forkjoin", "inline", 10, FIB},
        {0}};
    check(results, "own 2.00x 2.00 - 2.00 5.00 ns inline serial .* plain none is shown to own 8 "
                   ".* fork-join join own 1 1.00x 1 1.00x plain 2 5.1x - .*stand-in[^:]*: plain ");
    check(results, UNRANKED("[^\"]+", "inline") UNRANKED("join", "plain"));
}

static void test_memory_is_what_the_pool_adds(void)
{
    check((struct made_up[]){{"flood", "a", 1, ",'peak_rss_bytes':7e6,'pool_rss_bytes':6e4"},
                             {"flood", "b", 1, ",'peak_rss_bytes':9e7,'pool_rss_bytes':2e5"},
                             {"flood", "big", 1, ",'peak_rss_bytes':2e7,'pool_rss_bytes':8388608"},
                             {0}},
          "memory .*Added memory empty tasks < 1.00 MiB \\* < 1.00 MiB \\* 8.00 MiB .*"
          "\"topic\": \"memory\", \"pool\": \"big\", \"rank\": 3, \"ratio\": 8,");
    check((struct made_up[]){{"flood", "a", 1, ",'peak_rss_bytes':7e6"}, {0}},
          UNRANKED("memory", "a"));
    check(
        (struct made_up[]){{"queued", "linked", 1, ",'queued_task_bytes':32"},
                           {"queued", "ring", 1, ",'queued_task_bytes':0"},
                           {0}},
        "queued tasks 32 B 0 B \\* .*Which pool\\? ring\\. .*linked has 32 B of memory, and ring");
}

#define SLEEPS(count) ",'iterations':100000,'context_switches_voluntary':" count

static void test_a_cause_must_explain_the_difference(void)
{
    check(
        (struct made_up[]){{"flood", "a", 10, SLEEPS("0")}, {"flood", "b", 100, SLEEPS("32")}, {0}},
        "^(?!.*sleep).*b takes 10 times");
    check((struct made_up[]){{"flood", "a", 1e6, SLEEPS("0")},
                             {"flood", "b", 2e6, SLEEPS("100000")},
                             {0}},
          "^(?!.*sleep).*b takes 2.0 times");
    check((struct made_up[]){{"flood", "a", 10, SLEEPS("0")},
                             {"flood", "b", 5000, SLEEPS("100000")},
                             {0}},
          "The likely cause: b goes to sleep once per task, and a never\\.");
}

static void test_titles(void)
{
    static const char *const titles[][2] = {
        {"flood/work=0/workers=2", "empty tasks, 2 workers"},
        {"flood/producers=1", "empty tasks, 1 producer"},
        {"open/rate=5000/work=exp(5us)", "steady load, exp(5us) tasks, 5000 arrivals a second"},
        {"novel/colour=red/work=1.5us", "novel, 1.5 us tasks, colour red"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) {
        struct result_set *set =
            make_set((struct made_up[]){{titles[i][0], "p", 1, NULL}, {0}}, 1, 0);
        g_autofree char *title = title_of_case(result_case_at(set, 0));
        g_assert_cmpstr(title, ==, titles[i][1]);
        result_set_free(set);
    }
}

static void test_rows_of_one_title_are_told_apart(void)
{
    check((struct made_up[]){{"flood", "a", 100, NULL}, {"flood/work=0", "a", 200, NULL}, {0}},
          "empty tasks 100 ns .*empty tasks \\(flood/work=0\\) 200 ns");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ranking/one-title", test_rows_of_one_title_are_told_apart);
    g_test_add_func("/ranking/order-and-ties", test_order_and_ties);
    g_test_add_func("/ranking/tiny-tasks-are-a-topic-apart", test_tiny_tasks_are_a_topic_apart);
    g_test_add_func("/ranking/nothing-is-gained-by-missing-a-case",
                    test_nothing_is_gained_by_missing_a_case);
    g_test_add_func("/ranking/a-pool-without-the-cases-is-unranked",
                    test_a_pool_without_the_cases_is_unranked);
    g_test_add_func("/ranking/a-feature-of-the-few-is-left-out",
                    test_a_feature_of_the_few_is_left_out);
    g_test_add_func("/ranking/a-noisy-pool-may-yet-be-first", test_a_noisy_pool_may_yet_be_first);
    g_test_add_func("/ranking/noise-protects-nobody", test_noise_protects_nobody);
    g_test_add_func("/ranking/designs-need-equal-terms", test_designs_need_equal_terms);
    g_test_add_func("/ranking/a-slight-difference-is-worded-so",
                    test_a_slight_difference_is_worded_so);
    g_test_add_func("/ranking/the-margin-is-symmetric", test_the_margin_is_symmetric);
    g_test_add_func("/ranking/a-broken-task-is-named", test_a_broken_task_is_named);
    g_test_add_func("/ranking/many-pools-become-rows", test_many_pools_become_rows);
    g_test_add_func("/ranking/standing-questions", test_standing_questions);
    g_test_add_func("/ranking/latency-and-its-price", test_latency_and_its_price);
    g_test_add_func("/ranking/a-growing-queue-wins-nothing", test_a_growing_queue_wins_nothing);
    g_test_add_func("/ranking/rejection-is-by-policy", test_rejection_is_by_policy);
    g_test_add_func("/ranking/fork-join", test_fork_join);
    g_test_add_func("/ranking/memory-is-what-the-pool-adds", test_memory_is_what_the_pool_adds);
    g_test_add_func("/ranking/a-cause-must-explain-the-difference",
                    test_a_cause_must_explain_the_difference);
    g_test_add_func("/ranking/titles", test_titles);
    return g_test_run();
}
