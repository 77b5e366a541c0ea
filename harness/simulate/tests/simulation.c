/* The simulation against worked examples, against theory, and against its own excerpts. */
#include "harness/simulate/excerpt.h"
#include "workloads/tasks/random.h"

enum { SEEDS = 24 };

static void keep(void *outcomes, const struct task_outcome *outcome)
{
    ((struct task_outcome *)outcomes)[outcome->task.id] = *outcome;
}

static struct simulated_pool pool_of(int core, int max, int capacity)
{
    struct simulated_pool pool = {.config = pool_config_default(max), .cpus = 1};
    pool.config.core = core;
    pool.config.capacity = capacity;
    return pool;
}

/* Returns the threads that are left at time 1000. */
static int play(struct simulated_pool pool, const struct simulated_task *tasks, uint32_t count,
                struct task_outcome *outcomes)
{
    struct simulation *simulation = simulation_new(&pool, keep, outcomes);
    for (uint32_t i = 0; i < count; i++) {
        struct simulated_task task = tasks[i];
        task.id = i;
        simulation_submit(simulation, &task);
    }
    simulation_advance(simulation, 1000);
    int threads = simulation_counts(simulation)->threads;
    simulation_drain(simulation);
    simulation_free(simulation);
    return threads;
}

static const struct simulated_task four[] = {
    {.sleep = 10}, {.sleep = 20}, {.sleep = 30}, {.arrival = 1, .sleep = 5}};

static void test_keepalive(void)
{
    struct task_outcome outcomes[4];
    struct simulated_pool pool = pool_of(2, 4, POOL_UNBOUNDED);
    pool.config.queue = POOL_QUEUE_HANDOFF;
    g_assert_cmpint(play(pool, four, 4, outcomes), ==, 4);
    pool.config.keepalive_ns = 100;
    g_assert_cmpint(play(pool, four, 4, outcomes), ==, 2);
    pool.shrinks_below_core = true;
    g_assert_cmpint(play(pool, four, 4, outcomes), ==, 0);
    pool.shrinks_below_core = false;
    pool.config.core_timeout = true;
    g_assert_cmpint(play(pool, four, 4, outcomes), ==, 0);
}

static void test_held_submitter(void)
{
    struct task_outcome outcomes[4];
    struct simulated_pool pool = pool_of(1, 1, 1);
    pool.config.reject = POOL_CALLER_RUNS;
    play(pool, four, 4, outcomes);
    g_assert_cmpint(outcomes[2].fate, ==, FATE_CALLER_RAN);
    g_assert_cmpfloat(outcomes[3].start, ==, 30);
    pool.config.reject = POOL_BLOCK;
    play(pool, four, 4, outcomes);
    g_assert_cmpfloat(outcomes[2].start, ==, 30);
    g_assert_cmpfloat(outcomes[3].start, ==, 60);
}

static void test_shared_cpu(void)
{
    const struct simulated_task two[] = {{.work = 10, .sleep = 1}, {.arrival = 4, .work = 2}};
    struct task_outcome outcomes[2];
    play(pool_of(2, 2, POOL_UNBOUNDED), two, 2, outcomes);
    g_assert_cmpfloat(outcomes[1].finish, ==, 8);
    g_assert_cmpfloat(outcomes[0].finish, ==, 13);
}

/* One thread is busy until time 10, and three tasks queue behind it. */
static const struct simulated_task queueing[] = {{.sleep = 10},
                                                 {.arrival = 1, .sleep = 10},
                                                 {.arrival = 2, .sleep = 10},
                                                 {.arrival = 3, .sleep = 10}};

static void test_lifo(void)
{
    struct task_outcome outcomes[4];
    struct simulated_pool pool = pool_of(1, 1, 2);
    pool.config.queue = POOL_QUEUE_LIFO;
    pool.config.reject = POOL_DISCARD_OLDEST;
    play(pool, queueing, 4, outcomes);
    g_assert_cmpint(outcomes[1].fate, ==, FATE_REJECTED);
    g_assert_cmpfloat(outcomes[3].start, ==, 10);
    g_assert_cmpfloat(outcomes[2].start, ==, 20);
}

static void test_max_wait(void)
{
    struct task_outcome outcomes[4];
    struct simulated_pool pool = pool_of(1, 1, POOL_UNBOUNDED);
    pool.config.max_wait_ns = 17;
    play(pool, queueing, 4, outcomes);
    g_assert_cmpint(outcomes[2].fate, ==, FATE_REJECTED);
    g_assert_cmpint(outcomes[3].fate, ==, FATE_RAN); /* It has waited for exactly 17. */
    g_assert_cmpfloat(outcomes[3].start, ==, 20);
}

/* Every task from time 1 on is slow, so a target of 1 starts to drop tasks at time 21. */
static void test_codel(void)
{
    struct task_outcome outcomes[4];
    struct simulated_pool pool = pool_of(1, 1, POOL_UNBOUNDED);
    pool.config.codel_ns = 1;
    play(pool, queueing, 4, outcomes);
    g_assert_cmpint(outcomes[2].fate, ==, FATE_RAN);
    g_assert_cmpint(outcomes[3].fate, ==, FATE_REJECTED);
}

/* Draws Poisson arrivals 1 ms apart, with exponential sleeps. */
static struct traffic poisson(size_t count, double mean_ms)
{
    struct trace_task *tasks = g_new(struct trace_task, count);
    for (size_t i = 0; i < count; i++)
        tasks[i] = (struct trace_task){
            (i ? tasks[i - 1].arrival_ns : 0) + llrint(1e6 * random_exponential(random_at(1, i))),
            0, llrint(mean_ms * 1e6 * random_exponential(random_at(2, i)))};
    return (struct traffic){{tasks, count}, tasks,       .speed = 1,
                            .stretch = 1,   .growth = 1, .slowdown = 1};
}

static const struct target mean_wait = {1, {{"wait_mean_ns", TARGET_BELOW, 1e9, false, false}}};

static double first_clause_from(const struct scenario *scenario, size_t first)
{
    const struct span both[] = {{.end = first},
                                {.first = first, .end = scenario->traffic.part.count}};
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof *both);
    g_array_append_vals(spans, both, 2);
    struct forecast forecast = forecast_run(scenario, spans, INFINITY);
    double value = g_array_index(forecast.periods, struct period, 1).reading.values[0];
    forecast_clear(&forecast);
    return value;
}

/* Erlang's C formula gives two threads at a load of 1.2 a mean wait of 0.675 ms. */
static void test_erlang(void)
{
    struct scenario scenario = {pool_of(2, 2, POOL_UNBOUNDED), 2, poisson(200000, 1.2), &mean_wait,
                                0};
    g_assert_cmpfloat_with_epsilon(first_clause_from(&scenario, 0), 0.675e6, 0.03e6);
    traffic_clear(&scenario.traffic);
}

static double share_on_time(struct simulated_pool pool, double mean_ms, double deadline_ms)
{
    static const struct target on_time = {1, {{"tasks_on_time", TARGET_ABOVE, 0.5, true, false}}};
    struct scenario scenario = {pool, 1, poisson(200000, mean_ms), &on_time, 0};
    scenario.traffic.deadline_ns = deadline_ms * 1e6;
    double share = first_clause_from(&scenario, 0);
    traffic_clear(&scenario.traffic);
    return share;
}

static void test_on_time_by_theory(void)
{
    /* With one thread, the latency is exponential, with the rate of service less that of arrival.
     */
    struct simulated_pool pool = pool_of(1, 1, POOL_UNBOUNDED);
    g_assert_cmpfloat_with_epsilon(share_on_time(pool, 0.5, 2), 1 - exp(-2), 0.01);
    /* At a load of 2, a queue of one is full 4/7 of the time. A rejected task is not on time. */
    g_assert_cmpfloat_with_epsilon(share_on_time(pool_of(1, 1, 1), 2, 1e3), 3.0 / 7, 0.01);
    /* At that load, the unbounded queue is always late. The others serve half the tasks in time. */
    g_assert_cmpfloat(share_on_time(pool, 2, 100), <, 0.01);
    pool.config.max_wait_ns = 50000000;
    g_assert_cmpfloat_with_epsilon(share_on_time(pool, 2, 100), 0.5, 0.01);
    pool.config.max_wait_ns = 0;
    pool.config.queue = POOL_QUEUE_LIFO;
    g_assert_cmpfloat_with_epsilon(share_on_time(pool, 2, 100), 0.5, 0.01);
}

/* An excerpt on a new pool must give what its tasks gave in the middle of the traffic. */
static void test_excerpt(void)
{
    enum { FIRST = 3000, END = 3200 };
    const struct simulated_pool pools[] = {pool_of(20, 20, POOL_UNBOUNDED), pool_of(4, 19, 30),
                                           pool_of(0, 40, 90)};
    for (size_t i = 0; i < G_N_ELEMENTS(pools); i++) {
        struct scenario whole = {pools[i], pools[i].config.max, poisson(END, 20), &mean_wait, 0};
        struct span span = {FIRST, END, traffic_task(&whole.traffic, FIRST).arrival,
                            traffic_task(&whole.traffic, END - 1).arrival};
        struct excerpt excerpt = excerpt_compose(&whole, span, false);
        g_autoptr(GArray) tasks = excerpt.tasks;
        struct scenario part = whole;
        part.traffic.part = (struct trace_part){(const void *)tasks->data, tasks->len};
        double expected = first_clause_from(&whole, FIRST);
        g_assert_cmpfloat(expected, >, 1e6);
        g_assert_cmpfloat_with_epsilon(first_clause_from(&part, excerpt.leading), expected, 100);
        traffic_clear(&whole.traffic);
    }
}

static int64_t length_of_excerpt(const struct scenario *scenario, struct span span)
{
    g_autoptr(GArray) tasks = excerpt_compose(scenario, span, false).tasks;
    int64_t end_ns = 0;
    for (guint i = 0; i < tasks->len; i++) {
        struct trace_task task = g_array_index(tasks, struct trace_task, i);
        end_ns = MAX(end_ns, task.arrival_ns + task.sleep_ns);
    }
    return end_ns;
}

/* An hour's request before the span never holds its replay up. One within it does only if the
 * target needs its length. */
static void test_long_request(void)
{
    const int64_t second = 1000000000, hour = 3600 * second;
    const struct target p99 = {1, {{"latency_p99_ns", TARGET_BELOW, 20e9, false, false}}};
    const struct target mean = {1, {{"latency_mean_ns", TARGET_BELOW, 20e9, false, false}}};
    struct scenario scenario = {pool_of(9, 9, POOL_UNBOUNDED), 9, poisson(200, 1), &mean, 0};
    struct span span = {100, 200, traffic_task(&scenario.traffic, 100).arrival, 1e9};
    scenario.traffic.drawn[50].sleep_ns = hour;
    g_assert_cmpint(length_of_excerpt(&scenario, span) / second, ==, 10);
    scenario.traffic.drawn[150].sleep_ns = hour;
    g_assert_cmpint(length_of_excerpt(&scenario, span), >, hour);
    scenario.target = &p99;
    g_assert_cmpint(length_of_excerpt(&scenario, span) / second, ==, 40);
    traffic_clear(&scenario.traffic);
}

/* Every task is in one span, and each span has enough of them. */
static void test_cut(void)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        size_t count = 1 + random_at(seed, 0) % 2000, least = 1 + random_at(seed, 1) % 200, end = 0;
        struct traffic traffic = poisson(count, 1);
        g_autoptr(GArray) spans = traffic_cut(&traffic, 10e6, 100e6, least);
        for (guint i = 0; i < spans->len; i++) {
            const struct span *span = &g_array_index(spans, struct span, i);
            g_assert_cmpuint(span->first, ==, end);
            g_assert_cmpuint(span->end - span->first, >=, MIN(least, count));
            end = span->end;
        }
        g_assert_cmpuint(end, ==, count);
        traffic_clear(&traffic);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/simulation/keepalive", test_keepalive);
    g_test_add_func("/simulation/held-submitter", test_held_submitter);
    g_test_add_func("/simulation/shared-cpu", test_shared_cpu);
    g_test_add_func("/simulation/lifo", test_lifo);
    g_test_add_func("/simulation/max-wait", test_max_wait);
    g_test_add_func("/simulation/codel", test_codel);
    g_test_add_func("/simulation/on-time-by-theory", test_on_time_by_theory);
    g_test_add_func("/simulation/erlang", test_erlang);
    g_test_add_func("/simulation/excerpt", test_excerpt);
    g_test_add_func("/simulation/long-request", test_long_request);
    g_test_add_func("/simulation/cut", test_cut);
    return g_test_run();
}
