/* The Java tasks and kernels against the C ones, and the workloads through the bridge. A JVM takes
 * most of a second to start and warm, so the pools share the workloads out between them. */
#include "harness/tests/program.h"
#include "pools/managed.h"
#include "pools/tests/missing.h"
#include "workloads/kinds/kernels/kernel.h"
#include "workloads/runtime/timing.h"
#include "workloads/tasks/random.h"

#include <dlfcn.h>

enum { SEED = 7, TASKS = 160, CLASSES = 4 };
#define PATIENCE_NS INT64_C(100000000000)

static const struct key_distribution no_work,
    sleeps = {
        .shape = KEY_MIX,
        .mean_ns = 4e6,
        .class_count = CLASSES,
        .classes = {{"a", 0.2, {KEY_CONSTANT, 4e6, 0, 0}},
                    {"b", 0.3, {KEY_EXPONENTIAL, 4e6, 0, 0}},
                    {"c", 0.2, {KEY_UNIFORM, 4e6, 3e6, 0}},
                    {"d", 0.3, {KEY_LOGNORMAL, 4e6, 0, 1}}},
};

/* A task writes its own element, and then posts. */
static int64_t service_ns[TASKS];
static struct wakeup finished;

static void finish(uint64_t id, uint64_t size_id, int64_t start, int64_t end)
{
    (void)size_id;
    service_ns[id] = end - start;
    wakeup_post(&finished);
}

static bool has_peer(const char *name)
{
    g_autofree char *path = g_strdup_printf(BUILD_DIR "/peers/%s.so", name);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    test_skip_for_want_of(name);
    return false;
}

/* jvm-forkjoin, in this process. */
static const struct managed_pool *start_peer(void)
{
    static const struct managed_pool *peer;
    if (peer)
        return peer;
    void *library = dlopen(BUILD_DIR "/peers/jvm-forkjoin.so", RTLD_NOW);
    g_assert_nonnull(library);
    peer = dlsym(library, "poolbench_managed_pool");
    g_assert_null(peer->boot());
    wakeup_init(&finished);
    peer->configure(&(struct managed_ledger){.finish = finish},
                    &(struct managed_tasks){
                        .sleep = sleeps, .seed = SEED, .class_seed = random_at(SEED, UINT64_MAX)});
    return peer;
}

static struct pool *create(const struct pool_design *design, int workers)
{
    struct pool_config config = pool_config_default(workers);
    struct pool *pool = NULL;
    g_assert_cmpint(pool_create(design, &config, &pool), ==, 0);
    return pool;
}

/* A sleep is never short, and a loaded machine still ends one of each class nearly on time. */
static void test_draws(void)
{
    if (!has_peer("jvm-forkjoin"))
        return;
    const struct managed_pool *peer = start_peer();
    struct pool *pool = create(&peer->design, 4);
    for (uint64_t id = 0; id < TASKS; id++)
        g_assert_true(peer->submit_timed(pool, &(struct managed_task){id, id, 0, 0, timing_now()}));
    for (int i = 0; i < TASKS; i++)
        g_assert_true(wakeup_wait(&finished, 0, PATIENCE_NS));
    pool_destroy(pool);

    task_configure(&no_work, &sleeps, 1, SEED);
    int close[CLASSES] = {0};
    for (uint64_t id = 0; id < TASKS; id++) {
        double drawn_ns = task_size_of(id).sleep_ns;
        g_assert_cmpfloat((double)service_ns[id], >=, drawn_ns - 1);
        close[task_class_of(id)] += (double)service_ns[id] < 1.5 * drawn_ns;
    }
    for (int i = 0; i < CLASSES; i++)
        g_assert_cmpint(close[i], >, 0);
}

static int64_t joins_in_c(const struct kernel *kernel, int n)
{
    struct pool *pool = create(pool_design_find("inline"), 1);
    if (kernel->open) {
        kernel->open(n, SEED);
        kernel->reset(n);
    }
    int64_t joins = kernel->compute(pool, n).joins;
    if (kernel->close)
        kernel->close();
    pool_destroy(pool);
    return joins;
}

static void test_kernels(void)
{
    static const struct {
        const char *name;
        const struct kernel *kernel;
        int n;
    } cases[] = {{"fib", &kernel_fib, 20},  {"nqueens", &kernel_nqueens, 9},
                 {"sort", &kernel_sort, 1}, {"sort", &kernel_sort, 50001},
                 {"uts", &kernel_uts, 1},   {"uts", &kernel_uts, 3},
                 {"tree", &kernel_tree, 6}};
    if (!has_peer("jvm-forkjoin"))
        return;
    const struct managed_pool *peer = start_peer();
    struct pool *pool = create(&peer->design, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct kernel_result java;
        peer->prepare_kernel(cases[i].name, cases[i].n, 0);
        peer->start_kernel(pool, 0, 1);
        g_assert_true(wakeup_wait(&finished, 0, PATIENCE_NS));
        peer->read_kernel(&java.answer, &java.joins);
        g_assert_cmpint(java.answer, ==, cases[i].kernel->answer(cases[i].n));
        if (cases[i].kernel != &kernel_uts) /* Which takes long. */
            g_assert_cmpint(java.joins, ==, joins_in_c(cases[i].kernel, cases[i].n));
    }
    pool_destroy(pool);
}

/* Returns the results, in which each of the `workloads` has a row. */
static json_object *run(const char *pool, const char *arguments, size_t workloads)
{
    g_autofree char *all =
        g_strdup_printf("--pool %s:workers=2 %s --rounds 1 --time 2ms", pool, arguments);
    json_object *results = program_results("", all, 0);
    g_assert_cmpuint(length_of(results, "benchmarks"), ==, workloads);
    for (size_t i = 0; i < workloads; i++) {
        json_object *row = element_of(results, "benchmarks", i);
        g_assert_cmpfloat(field_number(row, "tasks_completed"), >, 0);
        g_assert_cmpfloat(field_number(row, "tasks_completed"), ==,
                          field_number(row, "tasks_submitted"));
    }
    return results;
}

/* Twelve sleepers arrive at once. Their service over the time until the last has ended is how many
 * slept at a time, on average. */
static void test_sleepers(const void *pool)
{
    enum { SLEEPERS = 12 };
    if (!has_peer(pool))
        return;
    g_autoptr(GString) trace = g_string_new("arrival,sleep\n");
    for (int i = 0; i < SLEEPERS; i++)
        g_string_append_printf(trace, "%dus,100ms\n", i);
    g_assert_true(g_file_set_contents("sleepers.csv", trace->str, -1, NULL));
    g_autoptr(json_object) results = run(pool, "--workload trace:file=sleepers.csv", 1);
    json_object *row = element_of(results, "benchmarks", 0);
    double at_once =
        SLEEPERS * field_number(row, "service_mean_ns") / field_number(row, "latency_max_ns");
    g_assert_cmpfloat(field_number(row, "service_mean_ns"), >, 99e6);
    if (strcmp(pool, "jvm-virtual") == 0) {
        g_assert_cmpfloat(at_once, >, 2.1);
    } else {
        g_assert_cmpfloat(at_once, >, 1.05);
        g_assert_cmpfloat(at_once, <, 2.1);
        g_assert_cmpfloat(field_number(row, "threads_peak"), ==, 2);
    }
}

static void test_shared_carriers(void)
{
    if (!has_peer("jvm-virtual"))
        return;
    program_expect("check --pool jvm-virtual --only thread-leak --only two-pools", 0,
                   "share the runtime's threads");
    program_expect(
        "run --dry-run --pool jdk8 --pool jvm-virtual --workload lifecycle:phase=shutdown", 0,
        "none to shut down");
}

static void test_workloads(void)
{
    if (!has_peer("jvm-forkjoin"))
        return;
    json_object_put(run("jvm-forkjoin",
                        "--workload open:work=1us --workload closed:sleep=1ms --workload burst "
                        "--workload loop:gap=1ms --workload forkjoin:n=19 --workload lifecycle",
                        6));
}

/* The client that is turned away must be told, or it would wait for ever. */
static void test_timed_rejection(void)
{
    if (!has_peer("jvm-tpe"))
        return;
    g_autoptr(json_object) results =
        program_results("",
                        "--pool jvm-tpe:workers=1,capacity=1 --workload "
                        "closed:clients=8,sleep=20ms --rounds 1 --time 300ms",
                        0);
    json_object *row = element_of(results, "benchmarks", 0);
    g_assert_cmpfloat(field_number(row, "tasks_rejected"), >, 0);
    g_assert_cmpfloat(field_number(row, "tasks_timed"), ==, field_number(row, "tasks_completed"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/sleepers/tomcat", "jvm-tomcat", test_sleepers);
    g_test_add_data_func("/sleepers/jetty", "jvm-jetty", test_sleepers);
    g_test_add_data_func("/sleepers/virtual", "jvm-virtual", test_sleepers);
    g_test_add_func("/shared-carriers", test_shared_carriers);
    g_test_add_func("/workloads", test_workloads);
    g_test_add_func("/timed-rejection", test_timed_rejection);
    g_test_add_func("/java/draws", test_draws);
    g_test_add_func("/java/kernels", test_kernels);
    return program_run_tests();
}
