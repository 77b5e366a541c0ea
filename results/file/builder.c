#include "results/file/builder.h"

#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/base/units.h"
#include "results/file/context_json.h"
#include "results/file/format_1.h"
#include "results/file/row_json.h"

#include <string.h>

static void put_json(void *object)
{
    json_object_put(object);
}

void result_builder_start(struct result_builder *builder, const char *path)
{
    builder->has_context = false;
    builder->set = g_new0(struct result_set, 1);
    builder->set->path = g_strdup(path);
    builder->set->run = run_context_new();
    builder->set->cases = g_ptr_array_new();
    builder->set->rows = g_array_new(FALSE, FALSE, sizeof(struct result_row));
    builder->cases = g_hash_table_new(g_str_hash, g_str_equal);
    builder->pools = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    builder->histograms =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    builder->explanations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, put_json);
}

bool result_builder_add_context(struct result_builder *builder, json_object *context,
                                GError **error)
{
    struct run_context *run = context_from_json(context, error);
    if (!run)
        return false;
    run_context_free(builder->set->run);
    builder->set->run = run;
    bool first = !builder->has_context;
    builder->has_context = true;
    return first || input_error(error, "there is a second context");
}

static struct result_case *find_case(struct result_builder *builder, const char *name)
{
    struct result_case *found = g_hash_table_lookup(builder->cases, name);
    if (found)
        return found;
    found = g_new0(struct result_case, 1);
    found->name = g_strdup(name);
    found->id = format_1_case_id(name);
    found->traits = format_1_traits(&found->id);
    found->traits.headline = NULL; /* A row or the plan supplies the headline metric later. */
    found->results = g_ptr_array_new();
    g_hash_table_insert(builder->cases, found->name, found);
    g_ptr_array_add(builder->set->cases, found);
    return found;
}

/* The key starts with the length of the case's name. Otherwise case "a/b" with pool "c" would have
 * the same key as case "a" with pool "b/c". */
static char *pool_key(const char *case_name, const char *pool)
{
    return g_strdup_printf("%zu %s/%s", strlen(case_name), case_name, pool);
}

struct result_pool *result_builder_pool(struct result_builder *builder, const char *case_name,
                                        const char *pool)
{
    g_autofree char *key = pool_key(case_name, pool);
    struct result_pool *result = g_hash_table_lookup(builder->pools, key);
    if (result)
        return result;
    result = g_new0(struct result_pool, 1);
    result->name =
        builder->set->imported ? g_strdup(pool) : g_strconcat(case_name, "/", pool, NULL);
    result->label = g_strdup(pool);
    result->settings = settings_from_json(NULL);
    result->store = g_new0(struct result_store, 1);
    result->store->cells = g_array_new(FALSE, FALSE, sizeof(struct result_cell));
    result->store->rounds = g_hash_table_new(NULL, NULL);
    result->store->short_rounds = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(builder->pools, g_steal_pointer(&key), result);
    g_ptr_array_add(find_case(builder, case_name)->results, result);
    return result;
}

void result_builder_store(struct result_pool *result, json_object *row, int round,
                          double ns_per_unit)
{
    json_object_iter field;
    json_object_object_foreachC(row, field)
    {
        double value = field_as_number(field.val);
        if (strcmp(field.key, "real_time") == 0 || strcmp(field.key, "cpu_time") == 0)
            value *= ns_per_unit;
        if (isfinite(value)) {
            struct result_cell cell = {g_quark_from_string(field.key), round, value};
            g_array_append_val(result->store->cells, cell);
        }
    }
    result->rounds++;
}

bool result_builder_add_row(struct result_builder *builder, json_object *row, GError **error)
{
    if (!row_json_check(row, error))
        return false;
    struct result_case *owner = find_case(builder, field_text(row, "case"));
    struct result_pool *result = result_builder_pool(builder, owner->name, field_text(row, "pool"));
    int round = (int)field_number(row, "repetition_index");
    if (!g_hash_table_add(result->store->rounds, GINT_TO_POINTER(round)))
        return input_error(error, "round %d of '%.200s' appears twice", round, result->name);
    if (field_number(row, METRIC_SHORT_TRIAL) == 1)
        g_hash_table_add(result->store->short_rounds, GINT_TO_POINTER(round));
    if (!owner->traits.headline)
        owner->traits.headline = g_intern_string(field_text(row, "headline"));
    if (result->rounds == 0) {
        result->settings = settings_from_json(row);
        result->worker_cpus = worker_cpus_from_json(row);
        result->setup = setup_of(&result->settings, result->worker_cpus);
    }
    guint first_cell = result->store->cells->len;
    result_builder_store(result, row, round, 1);
    struct result_row place = {result, round, first_cell, result->store->cells->len};
    g_array_append_val(builder->set->rows, place);
    return true;
}

bool result_builder_add_explanation(struct result_builder *builder, json_object *explanation,
                                    GError **error)
{
    if (!explanation_json_check(explanation, error))
        return false;
    g_hash_table_insert(builder->explanations, g_strdup(field_text(explanation, "name")),
                        json_object_get(explanation));
    return true;
}

bool result_builder_add_failure(struct result_builder *builder, json_object *failure,
                                GError **error)
{
    if (!failure_json_check(failure, error))
        return false;
    struct result_pool *result =
        result_builder_pool(builder, field_text(failure, "case"), field_text(failure, "pool"));
    if (!result->failure.status)
        result->failure = failure_from_json(failure);
    return true;
}

bool result_builder_add_histograms(struct result_builder *builder, const char *name,
                                   json_object *histograms, GError **error)
{
    if (!json_object_is_type(histograms, json_type_object))
        return input_error(error, "the histograms of '%.200s' are not an object", name);
    GHashTable *by_metric = g_hash_table_lookup(builder->histograms, name);
    if (!by_metric) {
        by_metric = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                          (GDestroyNotify)g_ptr_array_unref);
        g_hash_table_insert(builder->histograms, g_strdup(name), by_metric);
    }
    json_object_iter field;
    json_object_object_foreachC(histograms, field)
    {
        if (!json_object_is_type(field.val, json_type_string))
            return input_error(error, "a histogram of '%.200s' is not text", name);
        GPtrArray *encoded = g_hash_table_lookup(by_metric, field.key);
        if (!encoded) {
            encoded = g_ptr_array_new_with_free_func(g_free);
            g_hash_table_insert(by_metric, g_strdup(field.key), encoded);
        }
        g_ptr_array_add(encoded, g_strdup(json_object_get_string(field.val)));
    }
    return true;
}

/* Gives the item the next rank, unless it already has one. Ranks count from 1. */
static void rank_next(GHashTable *ranks, void *item)
{
    if (item && !g_hash_table_contains(ranks, item))
        g_hash_table_insert(ranks, item, GUINT_TO_POINTER(g_hash_table_size(ranks) + 1));
}

/* An item that is not in the plan has rank 0, which wraps around to sort last. */
static int by_rank(const void *left, const void *right, void *ranks)
{
    guint a = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, *(void *const *)left)) - 1;
    guint b = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, *(void *const *)right)) - 1;
    return (a > b) - (a < b);
}

static void rank_planned_case(struct result_builder *builder, const struct planned_case *planned,
                              GHashTable *ranks)
{
    struct result_case *found = g_hash_table_lookup(builder->cases, planned->name);
    if (!found && builder->set->unrun_cases++ == 0)
        builder->set->first_unrun_case = planned->name;
    if (!found || !planned->pools[0] || found->pools)
        return;
    rank_next(ranks, found);
    facts_clear(&found->id.assignments);
    facts_put_all(&found->id.assignments, &planned->id.assignments);
    found->id.workload = planned->id.workload;
    /* Prefer the headline metric from the rows, because every file format records it there. */
    const char *headline = found->traits.headline;
    found->traits = planned->traits;
    found->traits.headline = headline ? headline : planned->traits.headline;
    found->baseline = g_strdup(planned->pools[0]);
    found->pools = (int)g_strv_length(planned->pools);
    found->rounds = planned->rounds;
    found->max_rounds = planned->max_rounds;
    found->horizon_ns = planned->horizon_ns;
    found->time = units_duration(planned->time_ns);
    found->pin = g_strdup(planned->pin);
    guint specs = g_strv_length(planned->specs);
    for (guint i = 0; planned->pools[i]; i++) {
        g_autofree char *key = pool_key(planned->name, planned->pools[i]);
        struct result_pool *result = g_hash_table_lookup(builder->pools, key);
        rank_next(ranks, result);
        if (result && i < specs && !result->spec)
            result->spec = g_strdup(planned->specs[i]);
    }
}

static void finish_case(struct result_builder *builder, struct result_case *each, GHashTable *ranks)
{
    g_ptr_array_sort_with_data(each->results, by_rank, ranks);
    if (!each->traits.headline)
        each->traits.headline = METRIC_REAL_TIME;
    for (guint i = 0; i < each->results->len; i++) {
        struct result_pool *result = result_pool_at(each, i);
        GHashTable *histograms = g_hash_table_lookup(builder->histograms, result->name);
        if (histograms)
            result->store->histograms = g_hash_table_ref(histograms);
        result->store->merges_percentiles = builder->set->run->format >= 3;
        result->explained =
            explanation_from_json(g_hash_table_lookup(builder->explanations, result->name));
        if (!each->baseline && !builder->set->imported)
            each->baseline = g_strdup(result->label);
    }
}

struct result_set *result_builder_finish(struct result_builder *builder)
{
    struct result_set *set = builder->set;
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < set->run->plan->len; i++)
        rank_planned_case(builder, &g_array_index(set->run->plan, struct planned_case, i), ranks);
    g_ptr_array_sort_with_data(set->cases, by_rank, ranks);
    for (guint i = 0; i < set->cases->len; i++)
        finish_case(builder, result_case_at(set, i), ranks);
    g_hash_table_unref(builder->cases);
    g_hash_table_unref(builder->pools);
    g_hash_table_unref(builder->histograms);
    g_hash_table_unref(builder->explanations);
    return set;
}
