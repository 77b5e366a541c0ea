/* What pool.h promises, for every design in the registry. */
#include "pools/tests/support.h"

enum { PRODUCERS = 3, TASKS_EACH = 400 };

/* The linker sends the library's calls here, to count threads and to make calls fail. */
static atomic_int unjoined, calls_until_failure;
static atomic_bool no_threads;

static bool fails_now(void)
{
    return calls_until_failure > 0 && atomic_fetch_sub(&calls_until_failure, 1) == 1;
}

#define WRAP(type, name, ...)        \
    type __real_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__); \
    type __wrap_##name(__VA_ARGS__)

WRAP(int, pthread_create, pthread_t *id, const pthread_attr_t *attr, void *(*run)(void *),
     void *arg)
{
    int status = no_threads || fails_now() ? EAGAIN : __real_pthread_create(id, attr, run, arg);
    unjoined += status == 0;
    return status;
}

WRAP(int, pthread_join, pthread_t id, void **result)
{
    unjoined--;
    return __real_pthread_join(id, result);
}

WRAP(int, pthread_tryjoin_np, pthread_t id, void **result)
{
    int status = __real_pthread_tryjoin_np(id, result);
    unjoined -= status == 0;
    return status;
}

WRAP(void *, malloc, size_t size)
{
    return fails_now() ? NULL : __real_malloc(size);
}

WRAP(void *, aligned_alloc, size_t alignment, size_t size)
{
    return fails_now() ? NULL : __real_aligned_alloc(alignment, size);
}

struct flood {
    struct pool *pool;
    atomic_int next;
    atomic_int counters[PRODUCERS * TASKS_EACH];
};

static void *produce(void *arg)
{
    struct flood *flood = arg;
    for (int i = 0; i < TASKS_EACH; i++)
        submit(flood->pool, count_task, &flood->counters[flood->next++]);
    return NULL;
}

static void test_runs_each_once(const void *design)
{
    struct flood flood = {.pool = create(design, pool_config_default(2))};
    g_assert_cmpint(pool_execute(flood.pool, NULL, NULL), ==, -EINVAL);
    run_threads(PRODUCERS, produce, &flood);
    pool_destroy(flood.pool);
    g_assert_cmpint(unjoined, ==, 0);
    for (int i = 0; i < PRODUCERS * TASKS_EACH; i++)
        g_assert_cmpint(flood.counters[i], ==, RAN);
}

static void chain_task(void *arg)
{
    struct flood *flood = arg;
    if (++flood->next < 100)
        submit(flood->pool, chain_task, flood);
}

static void test_tasks_submit_tasks(const void *design)
{
    struct flood flood = {.pool = create(design, pool_config_default(2))};
    submit(flood.pool, chain_task, &flood);
    WAIT_UNTIL(flood.next == 100);
    pool_destroy(flood.pool);
    g_assert_cmpint(flood.next, ==, 100);
}

/* Submits around the moment when the only worker times out. */
static void test_churn(const void *design)
{
    struct pool_config config = pool_config_default(1);
    config.core = 0;
    config.keepalive_ns = MILLISECOND / 10;
    if (pool_design_problem(design, &config)) {
        config.core = 1;
        config.core_timeout = true;
    }
    struct pool *pool = create(design, config);
    atomic_int counter = 0;
    for (int i = 1; i <= 300; i++) {
        submit(pool, count_task, &counter);
        WAIT_UNTIL(counter == i);
        g_usleep(i);
    }
    g_assert_cmpint(unjoined, <, 30);
    pool_destroy(pool);
    g_assert_cmpint(unjoined, ==, 0);
}

static void test_abilities(const void *data)
{
    const struct pool_design *design = data;
    struct pool_config config = pool_config_default(3);
    config.capacity = 1;
    if (pool_design_problem(design, &config))
        config.capacity = POOL_UNBOUNDED;
    struct pool *pool = create(design, config);
    struct gate gate = {0};
    atomic_int counter = 0;
    int blocked = design->abilities & (POOL_SIZED | POOL_GROWS) ? 3 : 1;
    for (int i = 0; i < blocked && (design->abilities & POOL_THREADS); i++) {
        submit(pool, gate_task, &gate);
        WAIT_UNTIL(gate.entered == i + 1);
    }
    submit(pool, count_task, &counter);
    bool bounded = design->abilities & POOL_BOUNDED;
    g_assert_cmpint(pool_execute(pool, count_task, &counter), ==, bounded ? -EAGAIN : 0);
    gate.open = true;
    pool_destroy(pool);
    g_assert_cmpint(counter, ==, bounded ? 1 : 2);
}

static void submit_through_failures(const struct pool_design *design, struct pool_config config)
{
    struct pool *pool;
    config.release = count_release;
    int status = pool_create(design, &config, &pool);
    if (status != 0) {
        g_assert_cmpint(status, ==, -ENOMEM);
        return;
    }
    atomic_int counters[6] = {0};
    int statuses[6];
    for (int i = 0; i < 6; i++)
        statuses[i] = pool_execute(pool, count_task, &counters[i]);
    pool_destroy(pool);
    for (int i = 0; i < 6; i++)
        g_assert_true(statuses[i] ? counters[i] == 0
                                  : counters[i] == RAN || counters[i] == RELEASED);
    g_assert_cmpint(unjoined, ==, 0);
}

static void test_failures(const void *design)
{
    struct pool_config config = pool_config_default(2);
    for (config.queue = 0; config.queue <= POOL_QUEUE_HANDOFF; config.queue++) {
        config.capacity = config.queue == POOL_QUEUE_ARRAY ? 2 : POOL_UNBOUNDED;
        if (pool_design_problem(design, &config))
            continue;
        for (int call = 1; call <= 32; call++) {
            config.prestart = call % 2;
            calls_until_failure = (call + 1) / 2;
            submit_through_failures(design, config);
        }
        calls_until_failure = 0;
        no_threads = true;
        submit_through_failures(design, config);
        no_threads = false;
    }
}

static void count_thread_exit(void *counter)
{
    static GPrivate at_exit = G_PRIVATE_INIT(count_task);
    g_private_set(&at_exit, counter);
}

static void check_single_after_idling(bool restart, int expected)
{
    struct pool_config config = pool_config_default(1);
    config.keepalive_ns = 0;
    config.restart = restart;
    struct pool *pool = create(pool_design_find("single"), config);
    atomic_int exited = 0;
    submit(pool, count_thread_exit, &exited);
    WAIT_UNTIL(exited);
    atomic_int counter = 0;
    submit(pool, count_task, &counter);
    pool_destroy(pool);
    g_assert_cmpint(counter, ==, expected);
}

static void test_single_defect_and_cure(void)
{
    check_single_after_idling(false, RELEASED);
    check_single_after_idling(true, RAN);
}

static void test_single_destroy_does_not_wait(void)
{
    struct pool_config config = pool_config_default(1);
    config.keepalive_ns = INT64_MAX - 1;
    for (int i = 0; i < 40; i++) {
        config.restart = i % 2;
        struct pool *pool = create(pool_design_find("single"), config);
        atomic_int counter = 0;
        submit(pool, count_task, &counter);
        g_usleep(i * 10);
        pool_destroy(pool);
        g_assert_cmpint(counter, ==, RAN);
    }
}

static void test_problems(void)
{
    const struct {
        const char *words;
        struct pool_config config;
    } cases[] = {
        {"core is above max", {.core = 2, .max = 1, .capacity = 1}},
        {"1 to 4096", {.max = 4097, .capacity = 1}},
        {"core-timeout", {.max = 1, .capacity = 1, .core_timeout = true}},
        {"stack", {.max = 1, .capacity = 1, .stack = 100}},
        {"no fair mode", {.max = 1, .capacity = 1, .fair = true}},
        {"below 1", {.max = 1}},
        {"needs a capacity", {.max = 1, .queue = POOL_QUEUE_ARRAY, .capacity = POOL_UNBOUNDED}},
        {"16777216", {.max = 1, .queue = POOL_QUEUE_ARRAY, .capacity = 16777217}},
        {"drop capacity", {.max = 1, .queue = POOL_QUEUE_HANDOFF, .capacity = 1}},
        {"no oldest",
         {.max = 1,
          .queue = POOL_QUEUE_HANDOFF,
          .capacity = POOL_UNBOUNDED,
          .reject = POOL_DISCARD_OLDEST}},
    };
    struct pool *pool;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_true(
            g_regex_match_simple(cases[i].words, pool_config_problem(&cases[i].config), 0, 0));
        g_assert_cmpint(pool_create(pool_designs[0], &cases[i].config, &pool), ==, -EINVAL);
    }
    struct pool_config config = pool_config_default(1);
    config.queue = POOL_QUEUE_HANDOFF;
    g_assert_null(pool_config_problem(&config));
    g_assert_cmpint(pool_create(pool_design_find("single"), &config, &pool), ==, -EINVAL);
    g_assert_null(pool_design_find("jdk7"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const struct pool_design *const *design = pool_designs; *design; design++) {
        add_case((*design)->name, "runs-each-once", *design, test_runs_each_once);
        add_case((*design)->name, "tasks-submit-tasks", *design, test_tasks_submit_tasks);
        add_case((*design)->name, "churn", *design, test_churn);
        add_case((*design)->name, "abilities", *design, test_abilities);
        add_case((*design)->name, "failures", *design, test_failures);
    }
    g_test_add_func("/single/defect-and-cure", test_single_defect_and_cure);
    g_test_add_func("/single/destroy-does-not-wait", test_single_destroy_does_not_wait);
    g_test_add_func("/config/problems", test_problems);
    return g_test_run();
}
