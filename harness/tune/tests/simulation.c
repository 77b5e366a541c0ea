/* The simulation against the real ports, against theory, and against its own excerpts. */
#include "harness/tune/excerpt.h"
#include "pools/executor.h"
#include "workloads/tasks/random.h"

#include <semaphore.h>
#include <stdatomic.h>

enum { TASKS = 60, SEEDS = 24 };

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

/* A real pool that is taken through the simulation's events. Each task waits at its own gate. */
static struct {
    struct executor *executor;
    sem_t gates[TASKS];
    atomic_bool started[TASKS], rejected[TASKS];
    struct task_outcome outcomes[TASKS];
    struct task_outcome ended[TASKS]; /* In the order of the simulation. */
    int ended_count;
    int64_t finished;
} real;

static void wait_at_gate(void *id)
{
    real.started[(uintptr_t)id] = true;
    sem_wait(&real.gates[(uintptr_t)id]);
}

static void note_dropped(void *context, pool_task_fn task, void *id)
{
    (void)context;
    (void)task;
    real.rejected[(uintptr_t)id] = true;
}

static void log_outcome(void *data, const struct task_outcome *outcome)
{
    (void)data;
    real.outcomes[outcome->task.id] = real.ended[real.ended_count++] = *outcome;
}

static bool has_caught_up(double now)
{
    for (int i = 0; i < TASKS; i++)
        if (real.outcomes[i].start <= now && !real.started[i] && !real.rejected[i])
            return false;
    return executor_read_counters(real.executor).completed == real.finished;
}

static void catch_up(double now)
{
    for (int64_t give_up = g_get_monotonic_time() + 30000000; !has_caught_up(now); g_usleep(20))
        g_assert_cmpint(g_get_monotonic_time(), <, give_up);
    for (int i = 0; i < TASKS; i++) {
        bool due = real.outcomes[i].start <= now, ran = real.outcomes[i].fate == FATE_RAN;
        g_assert_cmpint(real.started[i], ==, due && ran);
        g_assert_cmpint(real.rejected[i], ==, due && !ran);
    }
}

static void finish_until(int *next, double until)
{
    for (; *next < TASKS && real.ended[*next].finish <= until; ++*next) {
        if (real.ended[*next].fate != FATE_RAN)
            continue;
        sem_post(&real.gates[real.ended[*next].task.id]);
        real.finished++;
        catch_up(real.ended[*next].finish);
    }
}

static struct simulated_pool random_pool(uint64_t seed)
{
    int core = (int)(random_at(seed, 100) % 4);
    struct simulated_pool pool =
        pool_of(core, core + 1 + (int)(random_at(seed, 101) % 3), 1 + (int)(seed % 5));
    pool.config.queue = seed & 1 ? POOL_QUEUE_ARRAY : POOL_QUEUE_LINKED;
    pool.config.reject = seed & 2 ? POOL_DISCARD_OLDEST : POOL_ABORT;
    pool.config.grow = seed & 4 ? POOL_THREADS_FIRST : POOL_QUEUE_FIRST;
    pool.config.prestart = seed & 8;
    pool.config.release = note_dropped;
    return pool;
}

static void compare_with_port(const char *design, uint64_t seed)
{
    struct simulated_pool pool = random_pool(seed);
    struct simulation_counts counts[TASKS];
    memset(&real, 0, sizeof real);
    struct simulation *simulation = simulation_new(&pool, log_outcome, NULL);
    for (uint32_t i = 0; i < TASKS; i++) {
        double sleep = pool.config.max * 1.2 * random_exponential(random_at(seed, i));
        simulation_submit(simulation, &(struct simulated_task){i, 0, sleep, i, 0});
        counts[i] = *simulation_counts(simulation);
        sem_init(&real.gates[i], 0, 0);
    }
    simulation_drain(simulation);
    simulation_free(simulation);

    struct pool *port = NULL;
    g_assert_cmpint(pool_create(pool_design_find(design), &pool.config, &port), ==, 0);
    real.executor = executor_of(port);
    int next = 0;
    for (int i = 0; i < TASKS; i++) {
        finish_until(&next, i);
        if (pool_execute(port, wait_at_gate, (void *)(uintptr_t)i) != 0)
            real.rejected[i] = true;
        catch_up(i);
        g_assert_cmpint(executor_pool_size(real.executor), ==, counts[i].threads);
        g_assert_cmpint(executor_queue_size(real.executor), ==, (int)counts[i].queued);
    }
    finish_until(&next, INFINITY);
    pool_destroy(port);
}

static void test_ports(void)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        compare_with_port("jdk6", seed);
        compare_with_port("jdk8", seed);
    }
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

/* Poisson arrivals 1 ms apart, with exponential sleeps. */
static struct traffic poisson(size_t count, double mean_ms)
{
    struct trace_task *tasks = g_new(struct trace_task, count);
    for (size_t i = 0; i < count; i++)
        tasks[i] = (struct trace_task){
            (i ? tasks[i - 1].arrival_ns : 0) + llrint(1e6 * random_exponential(random_at(1, i))),
            0, llrint(mean_ms * 1e6 * random_exponential(random_at(2, i)))};
    return (struct traffic){{tasks, count}, tasks, .speed = 1, .stretch = 1, .slowdown = 1};
}

static const struct target mean_wait = {1, {{"wait_mean_ns", TARGET_BELOW, 1e9, false, false}}};

static double wait_from(const struct scenario *scenario, size_t first)
{
    const struct span both[] = {{.end = first},
                                {.first = first, .end = scenario->traffic.part.count}};
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof *both);
    g_array_append_vals(spans, both, 2);
    struct forecast forecast = forecast_run(scenario, spans, INFINITY);
    double wait = g_array_index(forecast.periods, struct period, 1).reading.values[0];
    forecast_clear(&forecast);
    return wait;
}

/* Erlang's C formula gives two threads at a load of 1.2 a mean wait of 0.675 ms. */
static void test_erlang(void)
{
    struct scenario scenario = {pool_of(2, 2, POOL_UNBOUNDED), 2, poisson(200000, 1.2), &mean_wait,
                                0};
    g_assert_cmpfloat_with_epsilon(wait_from(&scenario, 0), 0.675e6, 0.03e6);
    traffic_clear(&scenario.traffic);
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
        double expected = wait_from(&whole, FIRST);
        g_assert_cmpfloat(expected, >, 1e6);
        g_assert_cmpfloat_with_epsilon(wait_from(&part, excerpt.leading), expected, 100);
        traffic_clear(&whole.traffic);
    }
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
    g_test_add_func("/simulation/ports", test_ports);
    g_test_add_func("/simulation/keepalive", test_keepalive);
    g_test_add_func("/simulation/held-submitter", test_held_submitter);
    g_test_add_func("/simulation/shared-cpu", test_shared_cpu);
    g_test_add_func("/simulation/erlang", test_erlang);
    g_test_add_func("/simulation/excerpt", test_excerpt);
    g_test_add_func("/simulation/cut", test_cut);
    return g_test_run();
}
