#include "results/analysis/derived.h"

#include "results/stats/statistics.h"

#include <math.h>
#include <string.h>

/* With ten samples beyond a percentile, their share is known to within about a third. */
static const double SAMPLES_BEYOND = 10;

/* numerator / real_time. A slow round gives a low value, so the quartiles change places. */
static struct quartiles divide_by_time(double numerator, const struct result_pool *result)
{
    struct quartiles time = result_pool_quartiles(result, METRIC_REAL_TIME);
    if (time.count == 0 || time.low_quartile <= 0 || !isfinite(numerator))
        return (struct quartiles){0};
    return (struct quartiles){.count = time.count,
                              .median = numerator / time.median,
                              .low_quartile = numerator / time.high_quartile,
                              .high_quartile = numerator / time.low_quartile};
}

struct quartiles derived_rate(const struct result_pool *result)
{
    return divide_by_time(1e9, result);
}

/* The distinct CPUs that the workers were pinned to; 0 unless each was pinned to one. A worker that
 * the pool never started has no mask, but its CPU was on offer and counts. */
static double count_pinned_cpus(const struct result_pool *result)
{
    g_autoptr(GHashTable) cpus = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **mask = result->worker_cpus; mask && *mask; mask++) {
        if (strpbrk(*mask, ",-"))
            return 0;
        g_hash_table_add(cpus, *mask);
    }
    if (g_hash_table_size(cpus) == 0)
        return 0;
    double unstarted = result->settings.workers - g_strv_length(result->worker_cpus);
    return g_hash_table_size(cpus) + fmax(0, unstarted);
}

double derived_task_cpus(const struct result_set *set, const struct result_pool *result)
{
    double allowed = facts_number(&set->run->machine, "cpus");
    double threads = result->settings.workers;
    if (!(allowed >= 1 && threads >= 1))
        return 0;

    /* fmax passes over the NAN of a key that the pool does not have. */
    threads = fmax(threads, facts_number(&result->settings.pool_params, "workers"));
    threads = fmax(threads, result->setup.max);
    if (result->setup.thread_per_task)
        threads = INFINITY;
    double pinned = count_pinned_cpus(result);
    double cpus = fmin(threads, pinned > 0 ? pinned : allowed);

    double producers = fmax(1, result->setup.producers);
    if (result->setup.no_threads)
        cpus = fmax(cpus, producers);
    else if (result_pool_quartiles(result, METRIC_TASKS_CALLER_RAN).high_quartile > 0)
        cpus += producers;
    return fmin(cpus, allowed);
}

double derived_work_ns(const struct result_set *set, const struct result_pool *result)
{
    double step_ns =
        result_pool_quartiles(result, METRIC_CONTROL_COMPUTE_NS).median / CONTROL_COMPUTE_STEPS;
    double slowdown = step_ns * facts_number(&set->run->calibration, "work_steps_per_us") / 1e3;
    return result->setup.work_ns * (slowdown > 0 ? slowdown : 1);
}

struct quartiles derived_efficiency(const struct result_set *set, const struct result_pool *result)
{
    double cpus = derived_task_cpus(set, result);
    if (cpus == 0)
        return (struct quartiles){0};
    return divide_by_time(100 * derived_work_ns(set, result) / cpus, result);
}

struct quartiles derived_threads_per_burst(const struct result_pool *result)
{
    double size = facts_number(&result->settings.params, "size");
    if (!(size > 0))
        return (struct quartiles){0};
    g_autoptr(GArray) created = result_pool_values(result, METRIC_THREADS_CREATED);
    g_autoptr(GArray) tasks = result_pool_values(result, METRIC_ITERATIONS);
    g_autoptr(GArray) threads = statistics_paired_ratios(created, tasks);
    for (guint i = 0; i < threads->len; i++)
        g_array_index(threads, struct round_value, i).value *= size;
    return quartiles_of(threads);
}

struct quartiles derived_excess_wait(const struct result_pool *result)
{
    g_autoptr(GArray) waits = result_pool_values(result, METRIC_WAIT_MEAN_NS);
    g_autoptr(GArray) excess = result_pool_values(result, METRIC_IDEAL_WAIT_MEAN_NS);
    if (excess->len != waits->len)
        return (struct quartiles){0};
    for (guint i = 0; i < excess->len; i++) {
        double *value = &g_array_index(excess, struct round_value, i).value;
        *value = g_array_index(waits, struct round_value, i).value - *value;
    }
    return quartiles_of(excess);
}

char *derived_sample_metric(const char *metric)
{
    g_autofree char *class_name = metric_class_name(metric);
    return class_name ? g_strconcat("class_", class_name, "_tasks", NULL)
                      : g_strdup(METRIC_TASKS_TIMED);
}

bool derived_percentile_is_backed(double samples, double percentile)
{
    /* The slack keeps 10,000 samples at p99.9 from falling short by a rounding error. */
    return samples * (100 - percentile) / 100 >= SAMPLES_BEYOND - 1e-6;
}

static double excess(const struct cost_pair *cost, double margin)
{
    return cost->creating - (1 + margin) * cost->reusing;
}

enum crossover derived_crossover(const struct cost_pair *costs, size_t count, double margin,
                                 double *work)
{
    size_t first_under = count;
    while (first_under > 0 && excess(&costs[first_under - 1], margin) < 0)
        first_under--;
    if (first_under == count)
        return CROSSOVER_NEVER;
    if (first_under == 0)
        return CROSSOVER_ALWAYS;

    /* A task costs an overhead plus its work, so costs are straight lines on linear axes. */
    const struct cost_pair *over = &costs[first_under - 1];
    const struct cost_pair *under = &costs[first_under];
    double share = excess(over, margin) / (excess(over, margin) - excess(under, margin));
    *work = over->work + share * (under->work - over->work);
    return CROSSOVER_WITHIN;
}
