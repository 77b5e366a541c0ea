#include "results/analysis/fairness.h"

#include <math.h>
#include <string.h>

/* Well inside the usual margin. */
static const double MATERIAL_SHARE = 0.01;

/* Far fewer tasks can move a tail than a mean. */
static double material_share(const char *metric)
{
    if (g_str_has_suffix(metric, "_max_ns"))
        return 0;
    return fmin(MATERIAL_SHARE, (1 - metric_percentile(metric) / 100) / 2);
}

/* 0 where there is no such count. */
static double quotient(const struct compared_pool *pool, const char *count, const char *per)
{
    if (!pool)
        return 0;
    double total = result_pool_total(pool->result, per);
    return total > 0 ? result_pool_total(pool->result, count) / total : 0;
}

static char *less_work(const struct compared_pool *pool, const struct compared_pool *rival,
                       double material)
{
    double ours = quotient(pool, METRIC_TASKS_REJECTED, METRIC_TASKS_SUBMITTED);
    double theirs = quotient(rival, METRIC_TASKS_REJECTED, METRIC_TASKS_SUBMITTED);
    double done = (1 - ours) / (1 - theirs);
    /* A rejected task takes with it the tasks that it would have submitted. */
    double whole = quotient(rival, METRIC_TASKS_COMPLETED, METRIC_ITERATIONS);
    if (whole > 0)
        done = fmin(done, quotient(pool, METRIC_TASKS_COMPLETED, METRIC_ITERATIONS) / whole);
    if (ours <= theirs || done >= 1 - material)
        return NULL;
    if (!rival)
        return g_strdup_printf("%s rejected %.3g%% of its tasks", pool->label, 100 * ours);
    return g_strdup_printf("%s rejected %.3g%% of its tasks, and ran %.4g%% as many as %s",
                           pool->label, 100 * ours, 100 * done, rival->label);
}

static char *extra_cpu(const struct compared_pool *pool, const struct compared_pool *rival,
                       double material)
{
    double ours = quotient(pool, METRIC_TASKS_CALLER_RAN, METRIC_TASKS_SUBMITTED);
    double theirs = quotient(rival, METRIC_TASKS_CALLER_RAN, METRIC_TASKS_SUBMITTED);
    if (pool->result->setup.asks_caller_to_run || ours - theirs <= material)
        return NULL;
    if (!rival)
        return g_strdup_printf("the submitter ran %.3g%% of the tasks for %s", 100 * ours,
                               pool->label);
    return g_strdup_printf("the submitter ran %.3g%% of the tasks for %s, and %.3g%% for %s",
                           100 * ours, pool->label, 100 * theirs, rival->label);
}

char *fairness_advantage(const struct compared_pool *pool, const struct compared_pool *rival,
                         struct metric metric)
{
    /* Where overload is the topic, rejecting tasks is the work. */
    if (metric.goal == METRIC_NEITHER || pool->owner->traits.topic == TOPIC_OVERLOAD)
        return NULL;
    double material = material_share(metric.name);
    /* Neither count flatters a pool when it is the figure that is compared. */
    char *how =
        strcmp(metric.name, METRIC_TASKS_REJECTED) ? less_work(pool, rival, material) : NULL;
    if (!how && strcmp(metric.name, METRIC_TASKS_CALLER_RAN) != 0)
        how = extra_cpu(pool, rival, material);
    return how;
}

bool fairness_is_spared(const struct compared_pool *pool, const struct compared_pool *rival,
                        struct metric metric)
{
    g_autofree char *how = fairness_advantage(pool, rival, metric);
    enum topic topic = pool->owner->traits.topic;
    if (how || topic == TOPIC_OVERLOAD || topic == TOPIC_FORK_JOIN)
        return how != NULL;
    return quotient(pool, METRIC_TASKS_CALLER_RAN, METRIC_TASKS_SUBMITTED) -
               quotient(rival, METRIC_TASKS_CALLER_RAN, METRIC_TASKS_SUBMITTED) >
           material_share(metric.name);
}
