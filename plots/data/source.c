#include "plots/data/source.h"

#include "results/base/error.h"
#include "results/base/suggest.h"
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

static GPtrArray *all_pools(const GPtrArray *sets)
{
    GPtrArray *pools = g_ptr_array_new();
    for (guint file = 0; file < sets->len; file++)
        result_set_list_pools(result_set_at(sets, file), pools);
    return pools;
}

static const struct result_pool *pool_at(const GPtrArray *pools, guint index)
{
    return pools->pdata[index];
}

const char **source_labels(const GPtrArray *sets)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *labels = g_ptr_array_new();
    g_autoptr(GPtrArray) pools = all_pools(sets);
    for (guint i = 0; i < pools->len; i++)
        if (g_hash_table_add(seen, pool_at(pools, i)->label))
            g_ptr_array_add(labels, pool_at(pools, i)->label);
    g_ptr_array_add(labels, NULL);
    return (const char **)g_ptr_array_free(labels, FALSE);
}

static bool is_measured(const GPtrArray *sets, const char *metric)
{
    g_autoptr(GPtrArray) pools = all_pools(sets);
    for (guint i = 0; i < pools->len; i++)
        if (result_pool_quartiles(pool_at(pools, i), metric).count)
            return true;
    return false;
}

const char *source_choose_metric(const GPtrArray *sets, const char *word, GError **error)
{
    if (is_measured(sets, word))
        return word;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct metric *metric = metrics; metric->name; metric++)
        g_ptr_array_add(names, (char *)metric->name);
    g_ptr_array_add(names, NULL);
    int index = suggest_choice("metric", word, (const char *const *)names->pdata, error);
    if (index < 0) {
        g_autoptr(GError) unknown = g_steal_pointer(error);
        g_set_error(error, INPUT_ERROR, 0, "%s. 'poolbench list metrics' has them all",
                    unknown->message);
    } else if (is_measured(sets, metrics[index].name)) {
        return metrics[index].name;
    } else {
        g_set_error(error, INPUT_ERROR, 0,
                    "no trial measured %s; choose another metric, or leave out --metric",
                    metrics[index].name);
    }
    return NULL;
}

guint source_file_of(const struct source *source, const struct compared_case *each)
{
    guint file = 0;
    g_ptr_array_find((GPtrArray *)source->sets, each->set, &file);
    return file;
}

GPtrArray *source_all_cases(const struct source *source)
{
    GPtrArray *cases = g_ptr_array_new();
    for (guint file = 0; file < source->sets->len; file++) {
        const struct analysis *analysis = source_answer(source, file)->analysis;
        for (size_t i = 0; i < analysis->case_count; i++)
            g_ptr_array_add(cases, &analysis->cases[i]);
    }
    return cases;
}

static void add_cases(struct source *source, GHashTable *by_name, guint file)
{
    const struct analysis *analysis = source_answer(source, file)->analysis;
    for (size_t i = 0; i < analysis->case_count; i++) {
        const struct result_case *own = result_case_at(analysis->set, i);
        struct source_case *each = g_hash_table_lookup(by_name, own->name);
        if (!each) {
            each = g_malloc0(sizeof *each + source->sets->len * sizeof(void *));
            each->first = own;
            g_hash_table_insert(by_name, own->name, each);
            g_ptr_array_add(source->cases, each);
        }
        each->in_file[file] = &analysis->cases[i];
    }
}

struct source *source_new(const GPtrArray *sets, const char *baseline, const char *metric)
{
    struct source *source = g_new(struct source, 1);
    *source =
        (struct source){.sets = sets,
                        .metric = metric,
                        .palette = palette_new(sets),
                        .labels = g_string_chunk_new(256),
                        .answers = g_ptr_array_new_with_free_func((GDestroyNotify)answer_free),
                        .cases = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint file = 0; file < sets->len; file++) {
        g_ptr_array_add(source->answers,
                        answer_new(analysis_new(result_set_at(sets, file), baseline, metric)));
        add_cases(source, by_name, file);
    }
    return source;
}

void source_free(struct source *source)
{
    g_ptr_array_unref(source->cases);
    g_ptr_array_unref(source->answers);
    g_hash_table_unref(source->palette);
    g_string_chunk_free(source->labels);
    g_free(source);
}

double source_margin(const struct source *source)
{
    double margin = G_MAXDOUBLE;
    for (guint file = 0; file < source->sets->len; file++)
        margin = MIN(margin, source_answer(source, file)->analysis->margin);
    return margin;
}

bool source_shows(const struct source *source, const char *pool)
{
    return !source->pools || g_strv_contains(source->pools, pool);
}

const char *source_label(const struct source *source, guint file, const char *text)
{
    g_autofree char *numbered = g_strdup_printf("%s [%u]", text, file + 1);
    return g_string_chunk_insert_const(source->labels, source->sets->len > 1 ? numbered : text);
}

struct shown_pool source_show(const struct source *source, const struct compared_pool *pool)
{
    guint file = source_file_of(source, pool->each);
    return (struct shown_pool){pool, file, source_label(source, file, pool->label),
                               palette_style(source->palette, pool->label)};
}

GArray *source_shown_pools(const struct source *source, const struct source_case *each,
                           bool (*keep)(const struct compared_pool *pool))
{
    GArray *pools = g_array_new(FALSE, FALSE, sizeof(struct shown_pool));
    for (guint file = 0; file < source->sets->len; file++) {
        const struct compared_case *own = each->in_file[file];
        for (size_t i = 0; own && i < own->pool_count; i++) {
            struct shown_pool shown = source_show(source, &own->pools[i]);
            if (source_shows(source, shown.pool->label) && (!keep || keep(shown.pool)))
                g_array_append_val(pools, shown);
        }
    }
    return pools;
}
