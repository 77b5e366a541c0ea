#include "results/analysis/task_size.h"

#include "results/analysis/fairness.h"

#include <math.h>

double task_size_on(const struct compared_case *each, const char *key)
{
    double value = NAN;
    for (size_t i = 0; i < each->pool_count && isnan(value); i++)
        value = facts_number(&each->pools[i].result->settings.params, key);
    return value;
}

/* The same text for the cases of one sweep, and for no others. */
static char *name_without(const struct case_id *id, const char *key)
{
    GString *name = g_string_new(id->workload);
    for (size_t i = 0; i < id->assignments.count; i++) {
        const struct fact *fact = &id->assignments.items[i];
        if (!g_str_equal(fact->key, key))
            g_string_append_printf(name, "\n%s=%s", fact->key, fact->text);
    }
    return g_string_free(name, FALSE);
}

static int by_value(const void *left, const void *right, void *key)
{
    double a = task_size_on(*(const struct compared_case *const *)left, key);
    double b = task_size_on(*(const struct compared_case *const *)right, key);
    return (a > b) - (a < b);
}

GPtrArray *task_size_sweep(const struct comparison *comparison, enum topic topic, const char *key)
{
    g_autoptr(GHashTable) sweeps =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    GPtrArray *longest = NULL;
    for (size_t i = 0; i < comparison->case_count; i++) {
        struct compared_case *each = &comparison->cases[i];
        if (comparison_topic(each) != topic || isnan(task_size_on(each, key)))
            continue;
        g_autofree char *name = name_without(&each->pools->owner->id, key);
        if (!g_hash_table_contains(sweeps, name))
            g_hash_table_insert(sweeps, g_strdup(name), g_ptr_array_new());
        GPtrArray *sweep = g_hash_table_lookup(sweeps, name);
        g_ptr_array_add(sweep, each);
        if (sweep->len > (longest ? longest->len : 1))
            longest = sweep;
    }
    if (!longest)
        return g_ptr_array_new();
    g_ptr_array_sort_with_data(longest, by_value, (void *)key);
    return g_ptr_array_ref(longest);
}

/* NAN unless the pool ran the case, and all of its tasks. */
static double time_of(const struct compared_pool *pool)
{
    if (!pool || pool->result->failure.status)
        return NAN;
    g_autofree char *easier = fairness_advantage(pool, NULL, metric_describe(METRIC_REAL_TIME));
    struct quartiles time = result_pool_quartiles(pool->result, METRIC_REAL_TIME);
    return time.count && !easier ? time.median : NAN;
}

static void add_cost(GArray *costs, struct cost_pair cost)
{
    if (isfinite(cost.creating) && isfinite(cost.reusing))
        g_array_append_val(costs, cost);
}

static struct useful_size cross(const GArray *costs, double margin)
{
    if (costs->len < 2)
        return (struct useful_size){CROSSOVER_NEVER, NAN};
    const struct cost_pair *all = (const struct cost_pair *)costs->data;
    struct useful_size size = {0};
    size.found = derived_crossover(all, costs->len, margin, &size.work_ns);
    if (size.found != CROSSOVER_WITHIN)
        size.work_ns = all[size.found == CROSSOVER_ALWAYS ? 0 : costs->len - 1].work;
    return size;
}

struct useful_size task_size_useful(const GPtrArray *sweep, const char *label, double efficiency)
{
    g_autoptr(GArray) costs = g_array_new(FALSE, FALSE, sizeof(struct cost_pair));
    for (guint i = 0; i < sweep->len; i++) {
        const struct compared_pool *pool = comparison_find(sweep->pdata[i], label);
        if (!pool)
            continue;
        /* Against a pool that would cost nothing. */
        double work = pool->result->setup.work_ns;
        add_cost(costs, (struct cost_pair){work, time_of(pool),
                                           derived_work_ns(pool->set, pool->result) /
                                               derived_task_cpus(pool->set, pool->result)});
    }
    return cross(costs, 1 / efficiency - 1);
}

struct useful_size task_size_catches_up(const GPtrArray *sweep, const char *creating,
                                        const char *reusing)
{
    g_autoptr(GArray) costs = g_array_new(FALSE, FALSE, sizeof(struct cost_pair));
    for (guint i = 0; i < sweep->len; i++) {
        const struct compared_case *each = sweep->pdata[i];
        add_cost(costs, (struct cost_pair){task_size_on(each, "work"),
                                           time_of(comparison_find(each, creating)),
                                           time_of(comparison_find(each, reusing))});
    }
    return cross(costs, TASK_SIZE_CREATION_MARGIN);
}
