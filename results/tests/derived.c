#include "results/analysis/task_size.h"

#include <math.h>

static void test_crossover_of_straight_lines(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200; i++) {
        double creating = g_rand_double_range(random, 5e3, 5e4);
        double reusing = g_rand_double_range(random, 10, 1e3);
        struct cost_pair costs[] = {{.work = 0}, {.work = 1e4}, {.work = 1e5}, {.work = 1e6}};
        for (size_t j = 0; j < G_N_ELEMENTS(costs); j++) {
            costs[j].higher = creating + costs[j].work;
            costs[j].lower = reusing + costs[j].work;
        }
        struct crossover found = task_size_crossover(costs, 4, 0.1);
        g_assert_cmpint(found.found, ==, CROSSOVER_WITHIN);
        /* The tolerance is wide because work_ns is rounded to two digits. */
        g_assert_cmpfloat_with_epsilon(found.work_ns / ((creating - 1.1 * reusing) / 0.1), 1, 0.05);
    }
}

static void test_crossover_must_last(void)
{
    const struct cost_pair costs[] = {{0, 9, 9}, {1, 100, 100}, {2, 300, 200}, {3, 300, 300}};
    g_assert_true(isnan(task_size_crossover(costs, 1, 0.1).work_ns));
    g_assert_cmpint(task_size_crossover(costs, 2, 0.1).found, ==, CROSSOVER_ALWAYS);
    g_assert_cmpint(task_size_crossover(costs, 3, 0.1).found, ==, CROSSOVER_NEVER);
    g_assert_cmpint(task_size_crossover(costs, 4, 0.1).found, ==, CROSSOVER_WITHIN);
    g_assert_cmpfloat(task_size_crossover(costs, 4, 0.1).work_ns, >, 2);
}

static void test_backed_percentiles(void)
{
    g_assert_true(metric_percentile_is_backed(10000, 99.9));
    g_assert_false(metric_percentile_is_backed(9999, 99.9));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/derived/crossover-of-straight-lines", test_crossover_of_straight_lines);
    g_test_add_func("/derived/crossover-must-last", test_crossover_must_last);
    g_test_add_func("/derived/backed-percentiles", test_backed_percentiles);
    return g_test_run();
}
