#include "results/analysis/sweeps.h"

#include <math.h>
#include <string.h>

double sweeps_value(const struct compared_case *each, const char *key)
{
    double value = NAN;
    for (size_t i = 0; key && i < each->pool_count && isnan(value); i++) {
        const struct result_pool *result = each->pools[i].result;
        if (result->rounds)
            value = g_str_equal(key, "workers") ? result->settings.workers
                                                : facts_number(&result->settings.params, key);
    }
    return value;
}

double sweeps_load(const struct compared_case *each)
{
    double task_ns = sweeps_value(each, "work") + fmax(sweeps_value(each, "sleep"), 0);
    double fewest = NAN, most = NAN;
    for (size_t i = 0; i < each->pool_count; i++) {
        const struct result_pool *result = each->pools[i].result;
        if (result->setup.own_tasks || result->setup.subtasks > 0)
            return NAN;
        fewest = fmin(fewest, facts_number(&result->settings.pool_params, "workers"));
        most = fmax(most, facts_number(&result->settings.pool_params, "workers"));
    }
    double workers = isnan(most) ? sweeps_value(each, "workers") : most;
    return fewest < most ? NAN : sweeps_value(each, "rate") * task_ns / 1e9 / workers;
}

const struct fact *sweeps_assignment(const struct case_id *id, const char *key)
{
    /* The case's name says "workload.KEY" if a plug-in also has a key named KEY. */
    g_autofree char *prefixed = key ? g_strconcat("workload.", key, NULL) : NULL;
    const struct fact *found = facts_find(&id->assignments, prefixed);
    found = found ? found : facts_find(&id->assignments, key);
    /* A case may give `load` instead of `rate`. */
    return found || g_strcmp0(key, "rate") != 0 ? found : facts_find(&id->assignments, "load");
}

char *sweeps_name(const struct case_id *id, const char *key, const char *other_key)
{
    const struct fact *swept = sweeps_assignment(id, key),
                      *other = sweeps_assignment(id, other_key);
    GString *name = g_string_new(id->workload);
    for (size_t i = 0, shown = 0; i < id->assignments.count; i++) {
        const struct fact *fact = &id->assignments.items[i];
        /* When one key is swept, keep the distribution's name in the sweep's name, so that exp(1us)
         * and 2us fall in different sweeps. */
        const char *bracket = fact == swept && !other_key ? strchr(fact->text, '(') : NULL;
        if (bracket)
            g_string_append_printf(name, "%s%s=%.*s(…)", shown++ ? ", " : ": ", fact->key,
                                   (int)(bracket - fact->text), fact->text);
        else if (fact != swept && fact != other)
            g_string_append_printf(name, "%s%s=%s", shown++ ? ", " : ": ", fact->key, fact->text);
    }
    return g_string_free(name, FALSE);
}

static int by_value(const void *left, const void *right, void *key)
{
    double a = fmin(sweeps_value(*(const struct compared_case *const *)left, key), INFINITY);
    double b = fmin(sweeps_value(*(const struct compared_case *const *)right, key), INFINITY);
    return (a > b) - (a < b);
}

/* If two cases of the sorted sweep have the same value of `key`, drops the case that got the value
 * by default. */
static void drop_repeated_default(GPtrArray *sweep, const char *key)
{
    for (guint i = sweep->len; i-- > 1;) {
        const struct compared_case *before = compared_case_at(sweep, i - 1),
                                   *after = compared_case_at(sweep, i);
        if (before->set != after->set || sweeps_value(before, key) != sweeps_value(after, key))
            continue;
        if (!sweeps_assignment(&before->source->id, key))
            g_ptr_array_remove_index(sweep, i - 1);
        else if (!sweeps_assignment(&after->source->id, key))
            g_ptr_array_remove_index(sweep, i);
    }
}

GPtrArray *sweeps_group(const GPtrArray *cases, const char *key, const char *other_key)
{
    GPtrArray *sweeps = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < cases->len; i++) {
        const struct compared_case *each = compared_case_at(cases, i);
        char *name = sweeps_name(&each->source->id, key, other_key);
        GPtrArray *sweep = g_hash_table_lookup(by_name, name);
        if (!sweep)
            g_ptr_array_add(sweeps, sweep = g_ptr_array_new());
        g_hash_table_insert(by_name, name, sweep);
        g_ptr_array_add(sweep, (void *)each);
    }
    for (guint i = 0; key && i < sweeps->len; i++) {
        g_ptr_array_sort_with_data(sweeps_at(sweeps, i), by_value, (void *)key);
        if (!other_key)
            drop_repeated_default(sweeps_at(sweeps, i), key);
    }
    return sweeps;
}

static int longest_first(const void *left, const void *right)
{
    return (int)(*(GPtrArray *const *)right)->len - (int)(*(GPtrArray *const *)left)->len;
}

GPtrArray *sweeps_longest_first(const GPtrArray *cases, const char *key)
{
    GPtrArray *sweeps = sweeps_group(cases, key, NULL);
    g_ptr_array_sort(sweeps, longest_first);
    while (sweeps->len && sweeps_at(sweeps, sweeps->len - 1)->len < 2)
        g_ptr_array_remove_index(sweeps, sweeps->len - 1);
    return sweeps;
}
