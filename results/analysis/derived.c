#include "results/analysis/derived.h"

#include "results/analysis/sweeps.h"
#include "results/model/machine.h"

#include <math.h>
#include <string.h>

/* Returns numerator / real_time. A slow round gives a low value, so the quartiles change places. */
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

struct quartiles derived_rate(const struct compared_pool *pool)
{
    return divide_by_time(1e9, pool->result);
}

/* Counts the distinct CPUs that the workers were pinned to. Returns 0 if any worker could run on
 * several CPUs. */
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
    /* A worker that never started has no recorded CPU, but one was reserved for it. */
    double unstarted = result->settings.workers - g_strv_length(result->worker_cpus);
    return g_hash_table_size(cpus) + fmax(0, unstarted);
}

/* Returns the most threads that the pool's settings allow it to run tasks on. */
static double reachable_threads(const struct result_pool *result)
{
    const struct setup *setup = &result->setup;
    if (setup->thread_per_task || setup->no_threads)
        return setup->no_threads ? 0 : INFINITY;
    if (setup->unbounded && !setup->threads_first && setup->core < setup->max)
        return fmax(setup->core, 1);
    /* If the pool lacks one of these keys, its value is NAN, which fmax ignores. */
    double size = fmax(facts_number(&result->settings.pool_params, "workers"), setup->max);
    double seen = result_pool_median(result, METRIC_THREADS_PEAK);
    return !isnan(size) ? size : seen >= 1 ? seen : result->settings.workers;
}

double derived_task_cpus(const struct compared_pool *pool)
{
    const struct result_pool *result = pool->result;
    double allowed = machine_cpus(pool->set->run), threads = reachable_threads(result);
    if (!(allowed > 0 && result->settings.workers >= 1))
        return 0;
    double pinned = count_pinned_cpus(result);
    double cpus = fmin(threads, pinned > 0 ? pinned : allowed);

    double producers = fmax(1, result->setup.producers);
    if (result->setup.no_threads)
        cpus = fmax(cpus, producers);
    else if (result_pool_quartiles(result, METRIC_TASKS_CALLER_RAN).high_quartile > 0)
        cpus += producers;
    return fmin(cpus, allowed);
}

double derived_capacity(const struct compared_pool *pool, double cpus)
{
    const struct run_context *run = pool->set->run;
    if (count_pinned_cpus(pool->result) > 0)
        return cpus * machine_mean_speed(run, pool->result->worker_cpus);
    /* machine_capacity(n) covers the first n CPUs. The producers take those first, so skip them,
     * unless the workers need the producers' CPUs too. */
    double before = pool->result->setup.no_threads
                        ? 0
                        : fmax(0, fmin(pool->result->setup.producers, machine_cpus(run) - cpus));
    return machine_capacity(run, before + cpus) - machine_capacity(run, before);
}

double derived_work_ns(const struct compared_pool *pool)
{
    double step_ns =
        result_pool_median(pool->result, METRIC_CONTROL_COMPUTE_NS) / CONTROL_COMPUTE_STEPS;
    double slowdown =
        step_ns * facts_number(&pool->set->run->calibration, "work_steps_per_us") / 1e3;
    return pool->result->setup.work_ns * (slowdown > 0 ? slowdown : 1);
}

struct quartiles derived_efficiency(const struct compared_pool *pool)
{
    double cpus = derived_task_cpus(pool);
    if (cpus == 0)
        return (struct quartiles){0};
    return divide_by_time(100 * derived_work_ns(pool) / derived_capacity(pool, cpus), pool->result);
}

struct quartiles derived_time_per_join(const struct compared_pool *pool)
{
    g_autoptr(GArray) times = result_pool_values(pool->result, METRIC_REAL_TIME);
    g_autoptr(GArray) joins = compared_values(pool->result, METRIC_JOINS);
    g_autoptr(GArray) each = statistics_paired_ratios(times, joins);
    return quartiles_of(joins).low_quartile > 0 ? quartiles_of(each) : (struct quartiles){0};
}

struct quartiles derived_threads_per_burst(const struct compared_pool *pool)
{
    const struct result_pool *result = pool->result;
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

const struct compared_pool *speedup_serial_pool(const struct compared_case *each)
{
    for (size_t i = 0; each && i < each->pool_count; i++)
        if (each->pools[i].standing == STANDING_SERIAL)
            return &each->pools[i];
    return NULL;
}

struct verdict speedup_of(const struct compared_case *each, const char *label)
{
    const struct compared_case *by_time = each->views[VIEW_TIME];
    return compared_case_verdict(by_time, speedup_serial_pool(by_time),
                                 compared_case_find(by_time, label));
}

struct quartiles speedup_quartiles(const struct compared_pool *pool)
{
    const struct compared_pool *serial = speedup_serial_pool(pool->each->views[VIEW_TIME]);
    double ratio = speedup_of(pool->each, pool->label).ratio;
    if (!serial || isnan(ratio))
        return (struct quartiles){0};
    g_autoptr(GArray) theirs = compared_values(serial->result, METRIC_REAL_TIME);
    g_autoptr(GArray) own = compared_values(pool->result, METRIC_REAL_TIME);
    g_autoptr(GArray) ratios = statistics_paired_ratios(theirs, own);
    g_autoptr(GArray) counting = round_values_that_count(ratios);
    struct quartiles quartiles = quartiles_of(counting);
    quartiles.median = ratio;
    return quartiles;
}

double speedup_smallest_grain(const GPtrArray *sweep, const char *label)
{
    for (guint i = 0; i < sweep->len; i++)
        if (speedup_of(compared_case_at(sweep, i), label).kind == VERDICT_HIGHER)
            return sweeps_value(compared_case_at(sweep, i), "grain");
    return NAN;
}
