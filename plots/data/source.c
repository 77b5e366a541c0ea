#include "plots/data/source.h"

#include "results/base/error.h"
#include "results/explain/warnings.h"
#include "results/file/reader.h"

GPtrArray *source_load_sets(char *const *paths, GError **error)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)result_set_free);
    for (; *paths; paths++) {
        struct result_set *set = result_set_load(*paths, error);
        if (!set)
            return NULL;
        g_ptr_array_add(sets, set);
        if (set->imported) {
            g_set_error(error, INPUT_ERROR, 0,
                        "'%s' is another program's file, and has no pools to draw; "
                        "'poolbench compare' reads it",
                        *paths);
            return NULL;
        }
    }
    return g_steal_pointer(&sets);
}

const char **source_labels(const GPtrArray *sets)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *labels = g_ptr_array_new();
    g_autoptr(GPtrArray) pools = g_ptr_array_new();
    for (guint file = 0; file < sets->len; file++)
        result_set_list_pools(sets->pdata[file], pools);
    for (guint i = 0; i < pools->len; i++) {
        char *label = ((struct result_pool *)pools->pdata[i])->label;
        if (g_hash_table_add(seen, label))
            g_ptr_array_add(labels, label);
    }
    g_ptr_array_add(labels, NULL);
    return (const char **)g_ptr_array_free(labels, FALSE);
}

static void add_cases(struct source *source, GHashTable *by_name, guint file)
{
    const struct comparison *comparison = source->comparisons->pdata[file];
    for (size_t i = 0; i < comparison->case_count; i++) {
        const struct result_case *own = comparison->set->cases->pdata[i];
        struct source_case *each = g_hash_table_lookup(by_name, own->name);
        if (!each) {
            each = g_malloc0(sizeof *each + source->sets->len * sizeof(void *));
            each->first = own;
            g_hash_table_insert(by_name, own->name, each);
            g_ptr_array_add(source->cases, each);
        }
        each->in_file[file] = &comparison->cases[i];
    }
}

struct source *source_new(const GPtrArray *sets, const char *baseline)
{
    struct source *source = g_new(struct source, 1);
    *source = (struct source){
        .sets = sets,
        .comparisons = g_ptr_array_new_with_free_func((GDestroyNotify)comparison_free),
        .answers = g_ptr_array_new_with_free_func((GDestroyNotify)answer_free),
        .cases = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint file = 0; file < sets->len; file++) {
        g_ptr_array_add(source->comparisons,
                        comparison_annotate(comparison_new(sets->pdata[file], baseline, NULL)));
        g_ptr_array_add(source->answers, answer_new(source->comparisons->pdata[file]));
        add_cases(source, by_name, file);
    }
    return source;
}

void source_free(struct source *source)
{
    g_ptr_array_unref(source->cases);
    g_ptr_array_unref(source->answers);
    g_ptr_array_unref(source->comparisons);
    g_free(source);
}

double source_margin(const struct source *source)
{
    double margin = G_MAXDOUBLE;
    for (guint file = 0; file < source->comparisons->len; file++)
        margin = MIN(margin, ((const struct comparison *)source->comparisons->pdata[file])->margin);
    return margin;
}

GArray *source_shown_pools(const struct source *source, const struct source_case *each)
{
    GArray *pools = g_array_new(FALSE, FALSE, sizeof(struct shown_pool));
    for (guint file = 0; file < source->sets->len; file++) {
        const struct compared_case *own = each->in_file[file];
        for (size_t i = 0; own && i < own->pool_count; i++)
            if (source_shows(source, own->pools[i].label))
                g_array_append_vals(pools, &(struct shown_pool){file, own, &own->pools[i]}, 1);
    }
    return pools;
}

char *source_case_title(const struct case_id *id, const struct fact *omit,
                        const struct fact *omit_too)
{
    GString *title = g_string_new(id->workload);
    const char *separator = ": ";
    for (size_t i = 0; i < id->assignments.count; i++) {
        const struct fact *each = &id->assignments.items[i];
        if (each != omit && each != omit_too) {
            g_string_append_printf(title, "%s%s=%s", separator, each->key, each->text);
            separator = ", ";
        }
    }
    return g_string_free(title, FALSE);
}

bool source_shows(const struct source *source, const char *pool)
{
    return !source->pools || g_strv_contains(source->pools, pool);
}

char *source_label(const GPtrArray *sets, guint file, const char *text)
{
    return sets->len > 1 ? g_strdup_printf("%s [%u]", text, file + 1) : g_strdup(text);
}

char *source_pool_label(const struct source *source, const struct shown_pool *shown)
{
    g_autofree char *label = source_label(source->sets, shown->file, shown->pool->label);
    return g_strconcat(label, shown->pool->result->settings.reference ? " (reference)" : "", NULL);
}
