/* The ranking and the answer, on made-up results whose right order is known. */
#include "results/analysis/ranking.h"
#include "results/analysis/pooled.h"
#include "results/explain/titles.h"
#include "results/explain/warnings.h"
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
        struct result_case *each = set->cases->pdata[i];
        if (g_str_equal(each->id.workload, "loop"))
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
    struct analysis *analysis = comparison_annotate(analysis_new(set, NULL, NULL));
    char *printed = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&printed, &size);
    compare_print_text(analysis, out);
    compare_print_json(analysis, out);
    fclose(out);
    g_auto(GStrv) words = g_regex_split_simple("\\s+", printed, 0, 0);
    g_autofree char *text = g_strjoinv(" ", words);
    if (!g_regex_match_simple(pattern, text, 0, 0))
        g_error("no '%s' in:\n%s", pattern, printed);
    free(printed);
    analysis_free(analysis);
    result_set_free(set);
}

static void check(const struct made_up *results, const char *pattern)
{
    check_noisy(results, 15, 1e-4, pattern);
}

static void test_order_and_ties(void)
{
    static const struct made_up results[] = {
        {"flood", "slow", 200, NULL},  {"flood", "a", 100, NULL},
        {"flood", "b", 102, NULL},     {"fanout", "slow", 800, NULL},
        {"fanout", "a", 100, NULL},    {"fanout", "b", 102, NULL},
        {"pingpong", "slow", 1, NULL}, {"pingpong", "a", 3, NULL},
        {"pingpong", "b", 2, NULL},    {0}};
    check(results,
          "throughput latency a 1= 1.00x 3 3.00x b 1= 1.02x 2 2.00x slow 3 4.00x 1 1.00x .*"
          "Throughput: a and b tie; slow takes 4.00 times as long. Latency: slow is first");
    check(results,
          "\"topic\": \"throughput\", \"pool\": \"slow\", \"rank\": 3, \"ratio\": (3.99|4.00)"
          "\\d*, \"low\": 3.99\\d*, \"high\": 4.00\\d*, \"cases\": 2 ");
    check_noisy(results, 2, 1e-4, "a, b and slow cannot yet be told apart");
}

static void test_nothing_is_gained_by_missing_a_case(void)
{
    static const struct {
        struct made_up hard;
        const char *says;
    } ways[] = {
        {{"fanout", "quick", 0, "crash"}, "FAILED: quick \\(nested tasks\\)"},
        {{"fanout", "quick", 0, "unsupported"}, "could not run: quick \\(1 fanout\\)"},
        {{"fanout", "quick", 1, ",'tasks_rejected':50"}, "Shed tasks.*: quick"},
        {{"fanout", "quick", 1, ",'tasks_caller_ran':50,'pool_params':{'reject':'caller-runs'}"},
         "on the submitter: quick"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        const struct made_up results[] = {{"flood", "quick", 50, NULL},
                                          {"flood", "whole", 100, NULL},
                                          {"fanout", "whole", 900, NULL},
                                          ways[i].hard,
                                          {0}};
        check(results, ways[i].says);
        check(results, "quick 2 0.50x\\* .*whole is first; quick takes 0.50 times as long, but on "
                       "only 1 of 2 cases");
    }
}

static void test_a_case_not_given_costs_nothing(void)
{
    struct made_up results[] = {{"flood", "quick", 50, NULL},
                                {"flood", "whole", 100, NULL},
                                {"fanout", "whole", 900, NULL},
                                {0},
                                {0}};
    check(results, "quick 1 1.00x\\* whole 2 2.00x .*was not given: quick \\(1 fanout\\).*"
                   "quick is first \\(on only 1 of 2 cases\\); whole takes 2.00 times");
    results[3] = (struct made_up){"fanout/work=1us", "whole", 900, NULL};
    check(results, "whole is first; quick takes 0.50 times as long, but on only 1 of 3 cases");
}

static void test_a_noisy_pool_may_yet_be_first(void)
{
    static const struct made_up results[] = {
        {"flood", "a", 100, NULL}, {"flood", "b", 120, NULL}, {"flood", "noisy", 130, NULL}, {0}};
    check(results, "a is first, but cannot yet be told from noisy; b takes 1.20 times as long\\.");
}

static void test_bytes_are_not_speed(void)
{
    check((struct made_up[]){{"flood", "jdk6", 1, NULL},
                             {"flood", "jdk8", 1, NULL},
                             {"queued", "jdk6", 1, ",'queued_task_bytes':64"},
                             {"queued", "jdk8", 1, ",'queued_task_bytes':32"},
                             {0}},
          "they tie in 1 of 1 case\\. (?!jdk8 is faster)");
}

static void test_a_broken_task_costs_no_rank(void)
{
    static const struct made_up results[] = {{"flood", "a", 2, NULL},
                                             {"flood", "b", 1, NULL},
                                             {"fanout", "a", 1, NULL},
                                             {"fanout", "b", 0, "task"},
                                             {0}};
    check(results, "was stopped by a FAILED task in 1 case.* b 1 1.00x a 2 .*Trials FAILED");
}

static void test_a_feature_of_the_few_is_left_out(void)
{
    check((struct made_up[]){{"flood", "a", 4, NULL},
                             {"flood", "b", 3, NULL},
                             {"flood", "c", 2, NULL},
                             {"flood", "d", 1, NULL},
                             {"fanout", "a", 1, NULL},
                             {0}},
          "d 1 1.00x c 2 .* a 4 4.00x The ranks leave out 1 case");
}

/* One case, 11 rounds and 105 pairs leave a sign test with no interval. */
static void test_few_rounds_of_many_pools(void)
{
    struct made_up results[16] = {{"flood", "slow", 1000, NULL}};
    for (int i = 1; i < 15; i++)
        results[i] = (struct made_up){"flood", &"abcdefghijklmno"[i], 100, NULL};
    check_noisy(results, 11, 0.1, " o 1= .* slow 15 ");
}

#define SIZE(work, workers) ",'workers':" workers ",'params':{'work':" work "}"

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
    check_noisy(
        results, 15, 0,
        "tie in 1 of 2 cases. jdk8 is faster in 1, by 3.00 times \\(1 us tasks\\). "
        ".* single takes from 0.80 times as long \\(1 us tasks\\) to 2.00 times as long \\(1 ms "
        ".* spawn is within 10% of jdk8 from tasks of about 200 us\\.");
    /* An overhead of 1 us on 2 CPUs is half of the time at 2 us, and a tenth at 18 us. */
    check_noisy(results, 15, 0, "Smallest useful task.* jdk8 2.00 us 18.0 us ");
}

#define PRICED(p50, p99, cpu)                                                        \
    ",'latency_p50_ns':" p50 ",'latency_p99_ns':" p99 ",'cpu_time_per_task_ns':" cpu \
    ",'peak_rss_bytes':1024"

static void test_latency_and_its_price(void)
{
    static const struct made_up results[] = {
        {"open", "sheds", 1, PRICED("1", "1", "1") ",'tasks_rejected':50"},
        {"open", "spins", 1, PRICED("10", "20", "90")},
        {"open", "parks", 2, PRICED("20", "40", "30")},
        {"open", "poor", 2, PRICED("20", "80", "60")},
        {0}};
    check(results,
          "KiB had an easier job spins [^a-z]*ns.* KiB parks .* KiB poor .* beaten by parks");
    check(results, "The price of spins: 3.00 times the CPU of parks\\.");
}

#define GRAIN(grain) ",'joins':10,'params':{'grain':" grain "}"

static void test_fork_join(void)
{
    static const struct made_up results[] = {
        {"loop/grain=8", "plain", 200, GRAIN("8") ",'stand_in':1"},
        {"loop/grain=8", "own", 50, GRAIN("8")},
        {"loop/grain=8", "inline", 100, GRAIN("8") ",'tasks_caller_ran':100"},
        {"loop/grain=1", "plain", 800, GRAIN("1") ",'stand_in':1"},
        {"loop/grain=1", "own", 125, GRAIN("1")},
        {"loop/grain=1", "inline", 100, GRAIN("1") ",'tasks_caller_ran':100"},
        {0}};
    check(results, "own 2.00x 2.00 - 2.00 5.00 ns inline serial .* plain none is shown to own 8 "
                   ".* own 1 1.00x inline 2 1.26x plain 3 .*On the stand-in[^:]*: plain\\.");
}

static void test_what_no_rank_shows(void)
{
    static const struct made_up results[] = {
        {"queued", "linked", 1, ",'queued_task_bytes':32,'peak_rss_bytes':2e6"},
        {"queued", "ring", 1, ",'queued_task_bytes':0,'peak_rss_bytes':1e6"},
        {"fanout", "linked", 0, "hang"},
        {"fanout", "ring", 0, "hang"},
        {0}};
    check(results,
          "Memory: ring is first; linked takes 2.00 times the memory. Bytes for each queued "
          "task: ring 0, linked 32. .*Warning: Trials FAILED .*nested tasks");
}

/* Skewed, or with two humps, or with a stall now and then. Each has the same law in both pools. */
static double disturbance(GRand *random, int shape)
{
    double wobble = 0.05 * normal(random), luck = g_rand_double(random);
    return exp(wobble + (shape == 0   ? -0.3 * log(1 - luck)
                         : shape == 1 ? luck < 0.3
                                      : 3 * (luck < 0.05)));
}

/* Each case stops as soon as its own verdict is decided, as in a run. */
static bool misses(GRand *random, size_t count, int shape, struct verdict_design design)
{
    const double truth = 1.1;
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree struct pooled_case *cases = g_new(struct pooled_case, count);
    for (size_t i = 0; i < count; i++) {
        GArray *sides[2];
        for (int side = 0; side < 2; side++)
            g_ptr_array_add(kept,
                            sides[side] = g_array_new(FALSE, FALSE, sizeof(struct round_value)));
        for (int round = 0; round < design.last_look; round++) {
            if (round % design.first_look == 0 &&
                verdict_paired(sides[0], sides[1], design).kind != VERDICT_INCONCLUSIVE)
                break;
            for (int side = 0; side < 2; side++) {
                struct round_value one = {round, disturbance(random, shape) * (side ? 1 : truth),
                                          false};
                g_array_append_val(sides[side], one);
            }
        }
        cases[i] = (struct pooled_case){sides[0], sides[1], NAN};
    }
    struct verdict verdict = pooled_verdict(cases, count, design);
    g_assert_false(isnan(verdict.low));
    return verdict.low > truth || verdict.high < truth;
}

static void test_coverage(void)
{
    static const struct {
        size_t cases;
        int last_look;
    } plans[] = {{1, 11}, {2, 11}, {20, 11}, {1, 55}, {8, 55}};
    int tries = g_test_thorough() ? 6000 : 300;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t i = 0; i < G_N_ELEMENTS(plans); i++) {
        struct verdict_design design = {3, 11, plans[i].last_look, VERDICT_MARGIN};
        int missed = 0;
        for (int try = 0; try < tries; try++)
            missed += misses(random, plans[i].cases, try % 3, design);
        g_test_message("%zu cases of up to %d rounds: %d of %d missed", plans[i].cases,
                       plans[i].last_look, missed, tries);
        double allowed = tries * VERDICT_RISK / design.candidates;
        g_assert_cmpfloat(missed, <=, allowed + 2 * sqrt(allowed));
    }
}

static void test_titles(void)
{
    static const char *const titles[][2] = {
        {"flood/work=0/workers=2", "empty tasks, 2 workers"},
        {"flood/producers=1", "empty tasks, 1 producer"},
        {"open/rate=5000/work=exp(5us)", "steady load, exp(5us) tasks, 5000 a second"},
        {"novel/colour=red/work=1.5us", "novel, 1.5 us tasks, colour red"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++) {
        struct result_set *set =
            make_set((struct made_up[]){{titles[i][0], "p", 1, NULL}, {0}}, 1, 0);
        g_autofree char *title = title_of_case(set->cases->pdata[0]);
        g_assert_cmpstr(title, ==, titles[i][1]);
        result_set_free(set);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ranking/order-and-ties", test_order_and_ties);
    g_test_add_func("/ranking/missing-cases", test_nothing_is_gained_by_missing_a_case);
    g_test_add_func("/ranking/not-given", test_a_case_not_given_costs_nothing);
    g_test_add_func("/ranking/noisy-pool", test_a_noisy_pool_may_yet_be_first);
    g_test_add_func("/ranking/bytes", test_bytes_are_not_speed);
    g_test_add_func("/ranking/broken-task", test_a_broken_task_costs_no_rank);
    g_test_add_func("/ranking/left-out", test_a_feature_of_the_few_is_left_out);
    g_test_add_func("/ranking/few-rounds", test_few_rounds_of_many_pools);
    g_test_add_func("/ranking/questions", test_standing_questions);
    g_test_add_func("/ranking/price", test_latency_and_its_price);
    g_test_add_func("/ranking/fork-join", test_fork_join);
    g_test_add_func("/ranking/unranked", test_what_no_rank_shows);
    g_test_add_func("/ranking/coverage", test_coverage);
    g_test_add_func("/ranking/titles", test_titles);
    return g_test_run();
}
