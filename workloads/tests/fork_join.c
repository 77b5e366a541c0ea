/* The answers of forkjoin and loop, and that a faulty join or loop cannot get one. */
#include "results/model/metrics.h"
#include "workloads/tests/fixture.h"

struct outcome {
    enum trial_status status;
    double answer, joins, stand_in;
};

static struct outcome run_on(const struct pool_design *design, const char *name, const char *keys)
{
    const struct workload *workload = workload_find(name);
    struct workload_setting setting = small_setting(workload, design, 1);
    set_keys(workload, &setting.params, keys);
    struct job job;
    struct job_result result;
    struct facts figures = {0};
    if (job_begin(&job, workload, &setting, &plain_host) && job_run(&job, 1, false, &result))
        workload->report(&job, &figures);
    struct outcome outcome = {job_end(&job), facts_number(&figures, METRIC_ANSWER),
                              facts_number(&figures, METRIC_JOINS),
                              facts_number(&figures, METRIC_STAND_IN)};
    facts_clear(&figures);
    return outcome;
}

static int64_t joins_seen;

static void join_and_count(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b,
                           void *b_arg)
{
    (void)pool;
    joins_seen++;
    b(b_arg);
    a(a_arg);
}

static void join_and_lose(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b,
                          void *b_arg)
{
    (void)pool, (void)b, (void)b_arg;
    a(a_arg);
}

static void join_and_repeat(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b,
                            void *b_arg)
{
    if (joins_seen == 0)
        join_and_count(pool, a, a_arg, a, a_arg);
    else
        a(a_arg);
    b(b_arg);
}

static const struct {
    const char *keys;
    double answer;
} known[] = {
    {"kernel=fib n=16", 987},
    {"kernel=nqueens n=8", 92},
    {"kernel=sort n=9001", 9001},
    {"kernel=fib n=1", 1},
    {"kernel=nqueens n=3", 0},
    {"kernel=nqueens n=1", 1},
    {"kernel=sort n=1", 1},
    {"kernel=tree n=1", 2},
    {"kernel=tree n=5 work=100ns memory=100", 32},
};

static void test_answers(void)
{
    struct pool_design counting = *pool_design_find("inline");
    counting.join = join_and_count;
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        joins_seen = 0;
        g_assert_cmpfloat(run_on(&counting, "forkjoin", known[i].keys).answer, ==, known[i].answer);
        for (int own = 0; own <= 1; own++) {
            struct outcome outcome =
                run_on(pool_design_find(own ? "steal" : "jdk8"), "forkjoin", known[i].keys);
            g_assert_cmpint(outcome.status, ==, STATUS_OK);
            g_assert_cmpfloat(outcome.answer, ==, known[i].answer);
            g_assert_cmpfloat(outcome.joins, ==, (double)joins_seen);
            g_assert_cmpfloat(outcome.stand_in, ==, !own);
        }
    }
}

static void test_published_trees(void)
{
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__)
    g_test_skip("too slow under a sanitizer");
#else
    /* A tree has one join fewer than it has leaves, whose numbers are published too. */
    struct outcome t1 = run_on(pool_design_find("jdk8"), "forkjoin", "kernel=uts n=1");
    g_assert_cmpfloat(t1.answer, ==, 4130071);
    g_assert_cmpfloat(t1.joins, ==, 3305118 - 1);
    struct outcome t3 = run_on(pool_design_find("steal"), "forkjoin", "kernel=uts n=3");
    g_assert_cmpfloat(t3.answer, ==, 4112897);
    g_assert_cmpfloat(t3.joins, ==, 3599034 - 1);
#endif
}

static void test_faulty_joins(void)
{
    struct pool_design faulty = *pool_design_find("inline");
    faulty.join = join_and_lose;
    for (size_t i = 0; i < 3; i++)
        g_assert_cmpint(run_on(&faulty, "forkjoin", known[i].keys).status, ==, STATUS_WRONG);
    g_assert_cmpint(run_on(&faulty, "forkjoin", "kernel=tree n=3").status, ==, STATUS_WRONG);
    faulty.join = join_and_repeat;
    joins_seen = 0;
    g_assert_cmpint(run_on(&faulty, "forkjoin", "kernel=tree n=3").status, ==, STATUS_WRONG);
    for (size_t i = 0; i < 2; i++) {
        joins_seen = 0;
        g_assert_cmpint(run_on(&faulty, "forkjoin", known[i].keys).status, ==, STATUS_WRONG);
    }
}

enum { TREES = 7, LEAVES = 4 };

static atomic_int runs_of_leaf[TREES * LEAVES];

static void count_leaf(uint64_t index)
{
    g_assert_cmpuint(index, <, G_N_ELEMENTS(runs_of_leaf));
    runs_of_leaf[index]++;
}

/* Each leaf of each repeated tree calls the user's task once, with an index of its own. */
static void test_repeated_trees(void)
{
    const struct workload *workload = workload_find("forkjoin");
    struct workload_setting setting = small_setting(workload, pool_design_find("steal"), 1);
    set_keys(workload, &setting.params, "kernel=tree n=2 repeat=3");
    struct job_host host = plain_host;
    host.run_user_task = count_leaf;
    struct job job;
    struct job_result result = {0};
    g_assert_true(job_begin(&job, workload, &setting, &host) &&
                  job_run(&job, TREES, false, &result));
    g_assert_cmpint(job_end(&job), ==, STATUS_OK);
    g_assert_cmpint(result.tasks.completed, ==, TREES);
    for (size_t i = 0; i < G_N_ELEMENTS(runs_of_leaf); i++)
        g_assert_cmpint(runs_of_leaf[i], ==, 1);
}

/* Its items, one digit each. */
static const char *script;

static void loop_by_script(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body,
                           void *arg)
{
    (void)pool, (void)count, (void)grain;
    for (const char *digit = script; *digit; digit++)
        body(arg, *digit - '0', *digit - '0' + 1);
}

static void test_faulty_loops(void)
{
    struct pool_design scripted = *pool_design_find("inline");
    scripted.loop = loop_by_script;
    script = "3102";
    g_assert_cmpint(run_on(&scripted, "loop", "items=4").status, ==, STATUS_OK);
    const char *const faults[] = {"012", "01233", "0122", "0033", "1234"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        script = faults[i];
        g_assert_cmpint(run_on(&scripted, "loop", "items=4").status, ==, STATUS_WRONG);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/answers", test_answers);
    g_test_add_func("/published-trees", test_published_trees);
    g_test_add_func("/faulty-joins", test_faulty_joins);
    g_test_add_func("/repeated-trees", test_repeated_trees);
    g_test_add_func("/faulty-loops", test_faulty_loops);
    return g_test_run();
}
