#include "results/file/builder.h"

#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/base/units.h"
#include "results/file/context_json.h"
#include "results/file/format_1.h"
#include "results/file/gbench_import.h"
#include "results/file/row_json.h"

#include <string.h>

static void put_json(void *object)
{
    json_object_put(object);
}

void result_builder_start(struct result_builder *builder, const char *path, bool keeps_samples)
{
    builder->keeps_samples = keeps_samples;
    builder->set = g_new0(struct result_set, 1);
    builder->set->path = g_strdup(path);
    builder->set->cases = g_ptr_array_new();
    builder->cases = g_hash_table_new(g_str_hash, g_str_equal);
    builder->result = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    builder->histograms =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    builder->explanations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, put_json);
}

bool result_builder_add_context(struct result_builder *builder, json_object *context,
                                GError **error)
{
    if (!json_object_is_type(context, json_type_object))
        return input_error(error, "the context is not an object");
    json_object *ours = field_of_type(context, "poolbench", json_type_object);
    double format = field_number(ours, "format");
    if (format > RESULT_FORMAT)
        return input_error(error, "the file has format %g, so it needs a newer poolbench", format);
    if (ours && !(format >= 1 && format == floor(format)))
        return input_error(error, "context.poolbench.format is not a number from 1 to %d",
                           RESULT_FORMAT);
    if (builder->set->context)
        return input_error(error, "there is a second context");
    builder->set->context = json_object_get(context);
    return true;
}

bool result_context_update(json_object *context, json_object *line)
{
    json_object *conditions = field_of_type(line, "conditions", json_type_object);
    json_object *ours = json_object_object_get(context, "poolbench");
    if (!conditions)
        return false;
    json_object_object_add(ours, "fitness",
                           json_object_get(json_object_object_get(conditions, "fitness")));
    json_object_object_add(ours, "warnings",
                           json_object_get(json_object_object_get(conditions, "warnings")));
    return true;
}

static bool check_texts(json_object *object, const char *what, const char *const *keys,
                        GError **error)
{
    if (!json_object_is_type(object, json_type_object))
        return input_error(error, "a %s is not an object", what);
    for (; *keys; keys++)
        if (!field_text(object, *keys))
            return input_error(error, "a %s has no text under \"%s\"", what, *keys);
    return true;
}

bool result_row_check(json_object *row, GError **error)
{
    if (!check_texts(row, "row", (const char *[]){"name", "case", "pool", NULL}, error))
        return false;
    /* A slip in editing one of the three would quietly move the row to a series of its own. */
    g_autofree char *name = g_strjoin("/", field_text(row, "case"), field_text(row, "pool"), NULL);
    if (strcmp(name, field_text(row, "name")) != 0)
        return input_error(error, "a row's \"name\" does not match its case and pool, '%.200s'",
                           name);
    double time = field_number(row, "real_time");
    if (!isfinite(time) || time < 0)
        return input_error(error, "a row's \"real_time\" is not a number from 0 up");
    const char *unit = field_text(row, "time_unit");
    if (unit && strcmp(unit, "ns") != 0)
        return input_error(error, "a row's \"time_unit\" is not \"ns\"");
    double round = field_number(row, "repetition_index");
    if (!(round >= 0 && round <= G_MAXINT && round == floor(round)))
        return input_error(error, "a row's \"repetition_index\" is not a whole number from 0 up");
    return true;
}

bool result_failure_check(json_object *failure, GError **error)
{
    return check_texts(failure, "failure", (const char *[]){"case", "pool", "status", NULL}, error);
}

static struct result_case *find_case(struct result_builder *builder, const char *name)
{
    struct result_case *found = g_hash_table_lookup(builder->cases, name);
    if (found)
        return found;
    found = g_new0(struct result_case, 1);
    found->name = g_strdup(name);
    found->workload = g_strndup(name, strcspn(name, "/"));
    found->id = format_1_case_id(name);
    found->traits = format_1_traits(&found->id);
    found->results = g_ptr_array_new();
    g_hash_table_insert(builder->cases, found->name, found);
    g_ptr_array_add(builder->set->cases, found);
    return found;
}

/* The length keeps case "a/b" with pool "c" apart from case "a" with pool "b/c". */
static char *result_key(const char *case_name, const char *pool)
{
    return g_strdup_printf("%zu %s/%s", strlen(case_name), case_name, pool);
}

struct result_pool *result_builder_result(struct result_builder *builder, const char *case_name,
                                          const char *pool)
{
    g_autofree char *key = result_key(case_name, pool);
    struct result_pool *result = g_hash_table_lookup(builder->result, key);
    if (result)
        return result;
    result = g_new0(struct result_pool, 1);
    result->name = builder->set->foreign ? g_strdup(pool) : g_strconcat(case_name, "/", pool, NULL);
    result->label = g_strdup(pool);
    result->settings = settings_from_json(NULL);
    result->store = g_new0(struct result_store, 1);
    result->store->cells = g_array_new(FALSE, FALSE, sizeof(struct result_cell));
    result->store->rounds = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(builder->result, g_steal_pointer(&key), result);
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

/* The first row tells whose file it is, since the context may come last. */
static bool is_foreign(struct result_set *set, json_object *row)
{
    if (set->cases->len == 0)
        set->foreign = field_text(row, "name") && !field_text(row, "case") &&
                       !field_text(row, "pool") &&
                       !field_of_type(set->context, "poolbench", json_type_object);
    return set->foreign;
}

bool result_builder_add_row(struct result_builder *builder, json_object *row, GError **error)
{
    if (is_foreign(builder->set, row))
        return gbench_import_row(builder, row, error);
    if (!result_row_check(row, error))
        return false;
    struct result_case *owner = find_case(builder, field_text(row, "case"));
    struct result_pool *result =
        result_builder_result(builder, owner->name, field_text(row, "pool"));
    int round = (int)field_number(row, "repetition_index");
    if (!g_hash_table_add(result->store->rounds, GINT_TO_POINTER(round)))
        return input_error(error, "round %d of '%.200s' appears twice", round, result->name);
    if (!owner->headline)
        owner->headline = g_strdup(field_text(row, "headline"));
    if (result->rounds == 0) {
        result->sample = builder->keeps_samples ? json_object_get(row) : NULL;
        result->settings = settings_from_json(row);
        result->worker_cpus = worker_cpus_from_json(row);
        result->setup = setup_of_row(row);
        result->reference =
            json_object_get_boolean(field_of_type(row, "reference", json_type_boolean));
    }
    result_builder_store(result, row, round, 1);
    return true;
}

bool result_builder_add_explanation(struct result_builder *builder, json_object *explanation,
                                    GError **error)
{
    if (!check_texts(explanation, "count of events", (const char *[]){"name", NULL}, error))
        return false;
    g_hash_table_insert(builder->explanations, g_strdup(field_text(explanation, "name")),
                        json_object_get(explanation));
    return true;
}

bool result_builder_add_failure(struct result_builder *builder, json_object *failure,
                                GError **error)
{
    if (!result_failure_check(failure, error))
        return false;
    struct result_pool *result =
        result_builder_result(builder, field_text(failure, "case"), field_text(failure, "pool"));
    if (!result->status) {
        const char *reason = field_text(failure, "reason");
        result->failure = failure_from_json(failure);
        result->status = g_strdup(field_text(failure, "status"));
        result->reason = g_strdup(reason ? reason : "no reason was recorded");
        result->expected =
            json_object_get_boolean(field_of_type(failure, "expected", json_type_boolean));
    }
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

/* Ranks count from 1, in the order of first mention. */
static void rank_next(GHashTable *ranks, void *item)
{
    if (item && !g_hash_table_contains(ranks, item))
        g_hash_table_insert(ranks, item, GUINT_TO_POINTER(g_hash_table_size(ranks) + 1));
}

/* What the plan does not mention has no rank, which wraps round to the last place. */
static int by_rank(const void *left, const void *right, void *ranks)
{
    guint a = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, *(void *const *)left)) - 1;
    guint b = GPOINTER_TO_UINT(g_hash_table_lookup(ranks, *(void *const *)right)) - 1;
    return (a > b) - (a < b);
}

static int planned_count(json_object *entry, const char *key)
{
    return MAX(0, json_object_get_int(field_of_type(entry, key, json_type_int)));
}

static void rank_planned_case(struct result_builder *builder, json_object *entry, GHashTable *ranks)
{
    const char *name = field_text(entry, "case");
    struct result_case *planned = name ? g_hash_table_lookup(builder->cases, name) : NULL;
    json_object *pools = field_of_type(entry, "pools", json_type_array);
    if (name && !planned && builder->set->unrun_cases++ == 0)
        builder->set->first_unrun_case = name;
    if (!planned || !pools || json_object_array_length(pools) == 0 || planned->pools)
        return;
    rank_next(ranks, planned);
    planned->pools = (int)json_object_array_length(pools);
    planned->rounds = planned_count(entry, "rounds");
    planned->max_rounds = MAX(planned->rounds, planned_count(entry, "max_rounds"));
    json_object *specs = field_of_type(entry, "specs", json_type_array);
    planned->time = units_duration(field_number(entry, "time_ns"));
    planned->pin = g_strdup(field_text(entry, "pin"));
    for (size_t i = 0; i < json_object_array_length(pools); i++) {
        const char *pool = json_object_get_string(json_object_array_get_idx(pools, i));
        if (!pool)
            continue;
        g_autofree char *key = result_key(name, pool);
        struct result_pool *result = g_hash_table_lookup(builder->result, key);
        rank_next(ranks, result);
        if (result && specs && !result->spec)
            result->spec = g_strdup(json_object_get_string(json_object_array_get_idx(specs, i)));
        if (!planned->baseline)
            planned->baseline = g_strdup(pool);
    }
}

static void finish_case(struct result_builder *builder, struct result_case *each, GHashTable *ranks)
{
    g_ptr_array_sort_with_data(each->results, by_rank, ranks);
    if (!each->headline)
        each->headline = g_strdup("real_time");
    each->traits.headline = g_intern_string(each->headline);
    for (guint i = 0; i < each->results->len; i++) {
        struct result_pool *result = each->results->pdata[i];
        GHashTable *histograms = g_hash_table_lookup(builder->histograms, result->name);
        if (histograms)
            result->store->histograms = g_hash_table_ref(histograms);
        result->explanation =
            json_object_get(g_hash_table_lookup(builder->explanations, result->name));
        result->explained = explanation_from_json(result->explanation);
        if (!each->baseline && !builder->set->foreign)
            each->baseline = g_strdup(result->label);
    }
}

struct result_set *result_builder_finish(struct result_builder *builder)
{
    struct result_set *set = builder->set;
    set->run = set->context ? context_from_json(set->context, NULL) : run_context_new();
    json_object *ours = json_object_object_get(set->context, "poolbench");
    json_object *plan = field_of_type(ours, "plan", json_type_array);
    g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; plan && i < json_object_array_length(plan); i++)
        rank_planned_case(builder, json_object_array_get_idx(plan, i), ranks);
    g_ptr_array_sort_with_data(set->cases, by_rank, ranks);
    for (guint i = 0; i < set->cases->len; i++)
        finish_case(builder, set->cases->pdata[i], ranks);
    g_hash_table_unref(builder->cases);
    g_hash_table_unref(builder->result);
    g_hash_table_unref(builder->histograms);
    g_hash_table_unref(builder->explanations);
    return set;
}
