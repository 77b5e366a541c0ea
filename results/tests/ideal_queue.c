#include "results/stats/ideal_queue.h"

#include <math.h>

enum { SEED = 7121 };

static double mean_wait(struct served_task *tasks, size_t count, struct ideal_queue queue)
{
    struct histogram *wait = histogram_new(), *latency = histogram_new();
    ideal_queue_serve(queue, tasks, count, wait, latency);
    g_assert_cmpint(histogram_count(latency), ==, count);
    double mean = histogram_mean(wait);
    histogram_free(wait);
    histogram_free(latency);
    return mean;
}

/* Checks ideal_queue_serve against a plain search for the first free worker. */
static void test_any_order_and_size(void)
{
    enum { TASKS = 300, MOST_WORKERS = 20 };
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (int workers = 1; workers <= MOST_WORKERS; workers++) {
        struct served_task tasks[TASKS];
        int64_t free_at[MOST_WORKERS] = {0}, now = 0, total = 0;
        for (int i = 0; i < TASKS; i++) {
            now += g_rand_int_range(random, 1, 1000);
            struct served_task task = {now, g_rand_int_range(random, 0, 1000 * workers)};
            tasks[i * 7 % TASKS] = task;
            int first = 0;
            for (int j = 1; j < workers; j++)
                first = free_at[j] < free_at[first] ? j : first;
            total += MAX(1, free_at[first] - now);
            free_at[first] = MAX(now, free_at[first]) + task.service_ns;
        }
        g_assert_cmpfloat(mean_wait(tasks, TASKS, (struct ideal_queue){.workers = workers}), ==,
                          (double)total / TASKS);
    }
}

/* In M/M/2 at half load, a third of the tasks wait, for one service time on average. */
static void test_erlang_c(void)
{
    enum { TASKS = 200000, MEAN_NS = 3000000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autofree struct served_task *tasks = g_new(struct served_task, TASKS);
    for (int64_t i = 0, now = 0; i < TASKS; i++) {
        now += llround(-MEAN_NS * log1p(-g_rand_double(random)));
        tasks[i] = (struct served_task){now, llround(-MEAN_NS * log1p(-g_rand_double(random)))};
    }
    g_assert_cmpfloat_with_epsilon(mean_wait(tasks, TASKS, (struct ideal_queue){.workers = 2}), 1e6,
                                   5e4);
}

/* With eight clients on two workers, each round trip takes four service times, whatever arrival
 * times were recorded. */
static void test_clients(void)
{
    enum { TASKS = 4000, SERVICE_NS = 1000 };
    struct served_task tasks[TASKS];
    for (int64_t i = 0; i < TASKS; i++)
        tasks[i] = (struct served_task){i * 5 * SERVICE_NS, SERVICE_NS};
    for (int64_t gap_ns = 0; gap_ns <= 4000; gap_ns += 2000)
        g_assert_cmpfloat_with_epsilon(mean_wait(tasks, TASKS, (struct ideal_queue){2, 8, gap_ns}),
                                       fmax(0, 3 * SERVICE_NS - (double)gap_ns), 10);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/any-order-and-size", test_any_order_and_size);
    g_test_add_func("/erlang-c", test_erlang_c);
    g_test_add_func("/clients", test_clients);
    return g_test_run();
}
