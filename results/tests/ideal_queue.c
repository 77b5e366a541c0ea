#include "results/ideal_queue.h"

#include <math.h>

enum { SEED = 7121 };

static double mean_wait(struct served_task *tasks, size_t count, int workers)
{
    struct histogram *wait = histogram_new(), *latency = histogram_new();
    ideal_queue_serve(tasks, count, workers, wait, latency);
    g_assert_cmpint(histogram_count(latency), ==, count);
    double mean = histogram_mean(wait);
    histogram_free(wait);
    histogram_free(latency);
    return mean;
}

/* Against a plain search for the first free worker, which sees the tasks in order. */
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
        g_assert_cmpfloat(mean_wait(tasks, TASKS, workers), ==, (double)total / TASKS);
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
    g_assert_cmpfloat_with_epsilon(mean_wait(tasks, TASKS, 2), 1e6, 5e4);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/any-order-and-size", test_any_order_and_size);
    g_test_add_func("/erlang-c", test_erlang_c);
    return g_test_run();
}
