/* The simulation against the real ports. Those run on the virtual clock of rest.h, so each task
 * must start at the same nanosecond in both, and find the same threads and queue. */
#include "harness/simulate/simulation.h"
#include "pools/executor.h"
#include "pools/tests/scenario/rest.h"
#include "workloads/tasks/random.h"

#include <glib.h>
#include <string.h>

enum { TASKS = 60, SEEDS = 400, GAP_NS = 1000000 };

struct history {
    struct task_outcome outcomes[TASKS];
    struct simulation_counts after_submit[TASKS];
};

static struct simulated_task tasks[TASKS];
/* Each task writes its own outcome. rest.h orders those writes before the main thread's reads. */
static struct history real;
static int64_t epoch;
static _Thread_local bool is_submitter;

/* Even for a time that has passed, it returns only once the other threads have come to rest. */
static void sleep_until(int64_t time)
{
    atomic_uint never_woken = 0;
    rest_futex_wait(&never_woken, 0, time);
}

static void run_task(void *arg)
{
    const struct simulated_task *task = arg;
    real.outcomes[task->id].start = (double)(rest_now() - epoch);
    real.outcomes[task->id].fate = is_submitter ? FATE_CALLER_RAN : FATE_RAN;
    sleep_until(rest_now() + (int64_t)task->sleep);
}

static void play_port(const char *design, const struct pool_config *config)
{
    struct pool *port = NULL;
    is_submitter = true;
    epoch = rest_now();
    g_assert_cmpint(pool_create(pool_design_find(design), config, &port), ==, 0);
    for (int i = 0; i < TASKS; i++) {
        real.outcomes[i].fate = FATE_REJECTED;
        sleep_until(epoch + (int64_t)tasks[i].arrival);
        pool_execute(port, run_task, &tasks[i]);
        sleep_until(rest_now());
        real.after_submit[i].threads = executor_pool_size(executor_of(port));
        real.after_submit[i].queued = (size_t)executor_queue_size(executor_of(port));
    }
    rest_await();
    pool_destroy(port);
    rest_await();
}

static void keep(void *history, const struct task_outcome *outcome)
{
    ((struct history *)history)->outcomes[outcome->task.id] = *outcome;
}

static void simulate(const struct simulated_pool *pool, struct history *history)
{
    struct simulation *simulation = simulation_new(pool, keep, history);
    for (int i = 0; i < TASKS; i++) {
        simulation_submit(simulation, &tasks[i]);
        history->after_submit[i] = *simulation_counts(simulation);
    }
    simulation_drain(simulation);
    simulation_free(simulation);
}

static int pick(uint64_t seed, int choice, int count)
{
    return (int)(random_at(~seed, choice) % (uint64_t)count);
}

static struct pool_config random_config(uint64_t seed)
{
    int core = pick(seed, 0, 4);
    struct pool_config config = pool_config_default(MAX(core + pick(seed, 1, 4), 1));
    config.core = core;
    config.queue = (enum pool_queue)pick(seed, 2, POOL_QUEUE_LIFO + 1);
    config.reject = (enum pool_reject)pick(seed, 3, POOL_BLOCK + 1);
    if (config.queue != POOL_QUEUE_HANDOFF)
        config.capacity = 1 + pick(seed, 4, 5);
    else if (config.reject == POOL_DISCARD_OLDEST)
        config.reject = POOL_BLOCK;
    config.fair = (config.queue == POOL_QUEUE_ARRAY || config.queue == POOL_QUEUE_HANDOFF) &&
                  pick(seed, 5, 2);
    config.grow = pick(seed, 6, 2) ? POOL_THREADS_FIRST : POOL_QUEUE_FIRST;
    config.prestart = pick(seed, 7, 2);
    config.core_timeout = pick(seed, 8, 3) == 0;
    config.keepalive_ns = GAP_NS / 2 + pick(seed, 9, 6 * GAP_NS);
    /* A blocked submitter would race with a worker that is dropping tasks, so the order varies. */
    if (config.queue != POOL_QUEUE_HANDOFF && config.reject != POOL_BLOCK) {
        config.max_wait_ns = pick(seed, 10, 3) ? 0 : 1 + pick(seed, 11, 4 * GAP_NS);
        config.codel_ns = pick(seed, 12, 2) ? 0 : 1 + pick(seed, 13, GAP_NS / 4);
    }
    return config;
}

/* Overloads take turns with lulls, in which threads time out. */
static void draw_tasks(uint64_t seed, int threads)
{
    double arrival = 0;
    for (uint32_t i = 0; i < TASKS; i++) {
        arrival += ceil((i % 20 < 14 ? 0.5 : 5) * GAP_NS * random_exponential(random_at(seed, i)));
        double sleep = ceil(threads * GAP_NS * random_exponential(random_at(seed, TASKS + i)));
        tasks[i] = (struct simulated_task){.arrival = arrival, .sleep = sleep, .id = i};
    }
}

static void test_port(const void *design)
{
    int fates[FATE_REJECTED + 1] = {0}, shrinks = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct simulated_pool pool = {random_config(seed), strcmp(design, "jdk6") == 0, 1};
        struct history expected;
        g_test_message("seed %d", (int)seed);
        draw_tasks(seed, pool.config.max);
        simulate(&pool, &expected);
        play_port(design, &pool.config);
        for (int i = 0; i < TASKS; i++) {
            const struct simulation_counts *counts = &expected.after_submit[i];
            g_assert_cmpint(real.after_submit[i].threads, ==, counts->threads);
            g_assert_cmpuint(real.after_submit[i].queued, ==, counts->queued);
            g_assert_cmpint(real.outcomes[i].fate, ==, expected.outcomes[i].fate);
            if (real.outcomes[i].fate != FATE_REJECTED)
                g_assert_cmpfloat(real.outcomes[i].start, ==, expected.outcomes[i].start);
            fates[real.outcomes[i].fate]++;
            shrinks += i > 0 && counts->threads < counts[-1].threads;
        }
    }
    g_assert_cmpint(MIN(MIN(fates[FATE_REJECTED], fates[FATE_CALLER_RAN]), shrinks), >, SEEDS / 4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/ports/jdk6", "jdk6", test_port);
    g_test_add_data_func("/ports/jdk8", "jdk8", test_port);
    return g_test_run();
}
