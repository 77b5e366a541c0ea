/* Distributions have the moments that they promise, and a seed fixes every task's size. */
#include "workloads/runtime/pool_task.h"
#include "workloads/tasks/distribution.h"
#include "workloads/tests/fixture.h"

#include <string.h>

static const struct key_distribution mix = {
    .shape = KEY_MIX,
    .mean_ns = 1900,
    .class_count = 2,
    .classes = {{"short", 0.9, {KEY_CONSTANT, 1000, 0, 0}},
                {"long", 0.1, {KEY_EXPONENTIAL, 10000, 0, 0}}},
};

static void expect_moments(struct key_distribution work, double deviation_ns)
{
    enum { DRAWS = 100000 };
    task_configure(&work, &(struct key_distribution){0}, 1, plain_host.seed);
    double sum = 0, squares = 0, longest = 0;
    for (uint64_t id = 0; id < DRAWS; id++) {
        double ns = task_size_of(id).work_ns;
        sum += ns;
        squares += pow(ns - work.mean_ns, 2);
        longest = fmax(longest, ns);
    }
    g_assert_cmpfloat_with_epsilon(sum / DRAWS / work.mean_ns, 1, 0.02);
    g_assert_cmpfloat_with_epsilon(sqrt(squares / DRAWS) / deviation_ns, 1, 0.05);
    g_assert_cmpfloat(longest, <=, distribution_longest_ns(&work));
}

static void test_moments(void)
{
    expect_moments((struct key_distribution){.shape = KEY_EXPONENTIAL, .mean_ns = 1000}, 1000);
    expect_moments(
        (struct key_distribution){.shape = KEY_UNIFORM, .mean_ns = 1000, .half_width_ns = 600},
        600 / sqrt(3));
    expect_moments((struct key_distribution){.shape = KEY_LOGNORMAL, .mean_ns = 1000, .sigma = 0.8},
                   1000 * sqrt(expm1(0.64)));
    expect_moments(mix, sqrt(0.9 * 1e6 + 0.1 * 2e8 - 1900 * 1900));
}

/* A pool that notes the ids that it is given, and passes the tasks on. */
static struct pool *inner;
static const struct pool_design *inner_design;
static _Atomic uint64_t id_sum;

static int spy_execute(struct pool *pool, pool_task_fn task, void *arg)
{
    (void)pool;
    atomic_fetch_add(&id_sum, random_at(0, (uintptr_t)arg));
    return pool_execute(inner, task, arg);
}

static int spy_create(const struct pool_design *design, const struct pool_config *config,
                      struct pool **pool)
{
    static struct pool spy;
    spy = (struct pool){spy_execute, design};
    *pool = &spy;
    return pool_create(inner_design, config, &inner);
}

static void spy_destroy(struct pool *pool)
{
    (void)pool;
    pool_destroy(inner);
}

struct traffic {
    uint64_t ids;
    int64_t long_tasks;
};

static struct traffic observe(const char *name, const char *design, int64_t warm_up, uint64_t seed)
{
    static const struct pool_design spy = {
        .name = "spy", .create = spy_create, .destroy = spy_destroy};
    inner_design = pool_design_find(design);
    struct workload_setting setting = small_setting(workload_find(name), inner_design, 3);
    setting.design = &spy;
    setting.params.work = mix;
    struct job_host host = plain_host;
    host.seed = seed;
    struct job job;
    struct job_result result;
    g_assert_true(job_begin(&job, workload_find(name), &setting, &host));
    g_assert_true(job_run(&job, warm_up, true, &result));
    atomic_store(&id_sum, 0);
    g_assert_true(job_run(&job, 600, false, &result));
    struct histogram *latency = ledger_timings(TIMING_CLASS_LATENCY + 1);
    struct traffic traffic = {atomic_load(&id_sum), histogram_count(latency)};
    histogram_free(latency);
    g_assert_cmpint(job_end(&job), ==, STATUS_OK);
    return traffic;
}

/* An id fixes a task's size, and in open it holds the arrival too. Faster pools warm up with more
 * tasks, which must not shift what follows. */
static void test_every_pool_gets_the_same(void)
{
    static const char *const names[] = {"flood", "fanout", "burst", "open", "closed", "pingpong"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        struct traffic one = observe(names[i], "jdk8", 15, 1);
        struct traffic other = observe(names[i], "inline", 45, 1);
        /* Their ids also hold a time or a client, which fixes no size. */
        if (strcmp(names[i], "pingpong") != 0 && strcmp(names[i], "closed") != 0)
            g_assert_cmpuint(one.ids, ==, other.ids);
        g_assert_cmpint(one.long_tasks, ==, other.long_tasks);
        g_assert_true((one.long_tasks > 0) == workload_find(names[i])->traits.times_tasks);
    }
    g_assert_cmpuint(observe("open", "inline", 15, 1).ids, !=,
                     observe("open", "inline", 15, 2).ids);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/moments", test_moments);
    g_test_add_func("/same-for-every-pool", test_every_pool_gets_the_same);
    return g_test_run();
}
