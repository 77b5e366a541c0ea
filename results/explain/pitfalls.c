#include "results/explain/pitfalls.h"

#include "results/explain/pitfall_rules.h"

/* One pool on one case that shows a pitfall. */
struct instance {
    const char *pool, *where;
    struct pitfall pitfall;
};

static void instance_clear(void *instance)
{
    g_free(((struct instance *)instance)->pitfall.figures);
}

static GArray *find_instances(const struct result_set *set, const struct pitfall_rule *rule)
{
    GArray *instances = g_array_new(FALSE, FALSE, sizeof(struct instance));
    g_array_set_clear_func(instances, instance_clear);
    for (guint i = 0; i < set->cases->len; i++) {
        const struct result_case *each = set->cases->pdata[i];
        for (guint j = 0; j < each->results->len; j++) {
            const struct result_pool *result = each->results->pdata[j];
            if (result->failure.status)
                continue;
            struct instance instance = {result->label, each->name, rule->find(result, each)};
            if (instance.pitfall.figures)
                g_array_append_val(instances, instance);
        }
    }
    return instances;
}

static int worst_first(const void *left, const void *right)
{
    double a = ((const struct instance *)left)->pitfall.severity;
    double b = ((const struct instance *)right)->pitfall.severity;
    return (a < b) - (a > b);
}

/* Names each pool once, however many cases of a sweep it shows the pitfall in. */
static void append_others(GString *text, const GArray *instances)
{
    const struct instance *all = (const struct instance *)instances->data;
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (guint i = 1; i < instances->len; i++) {
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, all[i].pool));
        g_hash_table_insert(counts, (void *)all[i].pool, GUINT_TO_POINTER(count + 1));
        if (count == 0)
            g_ptr_array_add(firsts, (void *)&all[i]);
    }
    for (guint i = 0; i < firsts->len; i++) {
        const struct instance *first = firsts->pdata[i];
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, first->pool));
        const char *joint = i + 1 == firsts->len ? " and " : ", ";
        g_string_append_printf(text, "%s%s ", i == 0 ? " The same goes for " : joint, first->pool);
        if (count > 1)
            g_string_append_printf(text, "in %u %scases", count,
                                   g_str_equal(first->pool, all[0].pool) ? "more " : "");
        else if (first->where == all[0].where)
            g_string_append(text, "there");
        else
            g_string_append_printf(text, "on %s", first->where);
    }
    if (firsts->len)
        g_string_append_c(text, '.');
}

GPtrArray *pitfalls_write(const struct analysis *analysis)
{
    GPtrArray *paragraphs = g_ptr_array_new_with_free_func(g_free);
    if (analysis->set->imported)
        return paragraphs;
    for (const struct pitfall_rule *rule = pitfall_rules; rule->headline; rule++) {
        g_autoptr(GArray) instances = find_instances(analysis->set, rule);
        if (instances->len == 0)
            continue;
        g_array_sort(instances, worst_first);
        const struct instance *worst = &g_array_index(instances, struct instance, 0);
        GString *text = g_string_new(rule->headline);
        g_string_append_printf(text, " %s %s, %s %s.", analysis->old ? "In the new run, on" : "On",
                               worst->where, worst->pool, worst->pitfall.figures);
        append_others(text, instances);
        g_string_append_printf(text, " %s", rule->cure);
        g_ptr_array_add(paragraphs, g_string_free(text, FALSE));
    }
    return paragraphs;
}
