#include "results/file/document.h"

#include "results/base/error.h"
#include "results/file/context_json.h"
#include "results/file/row_json.h"
#include "results/file/values.h"

#include <string.h>

struct pool_rows {
    /* This member must come first, so that a plan_place pointer can be cast to pool_rows. */
    struct plan_place place;
    GHashTable *rounds;      /* The set of rounds that the file will have. */
    json_object *histograms; /* Maps each metric to its merged histogram so far, in base64. */
};

struct item {
    enum journal_kind kind;
    char *text;
    const struct pool_rows *pool; /* NULL unless the item is a row. */
    int round;
};

struct document {
    GTree *pools;  /* Maps CASE/POOL to a struct pool_rows. */
    GArray *items; /* Each element is a struct item. */
    bool has_explanations;
};

static void pool_free(void *data)
{
    struct pool_rows *pool = data;
    g_hash_table_unref(pool->rounds);
    json_object_put(pool->histograms);
    g_free(pool);
}

static int by_name(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    return strcmp(left, right);
}

struct document *document_new(const struct run_context *context)
{
    struct document *document = g_new0(struct document, 1);
    document->pools = g_tree_new_full(by_name, NULL, g_free, pool_free);
    document->items = g_array_new(false, false, sizeof(struct item));
    for (guint i = 0; i < context->plan->len; i++) {
        const struct planned_case *planned = &g_array_index(context->plan, struct planned_case, i);
        for (guint j = 0; planned->pools[j]; j++) {
            struct pool_rows *pool = g_new(struct pool_rows, 1);
            *pool =
                (struct pool_rows){{i, j}, g_hash_table_new(NULL, NULL), json_object_new_object()};
            g_autofree char *name = g_strconcat(planned->name, "/", planned->pools[j], NULL);
            g_tree_insert(document->pools, g_utf8_make_valid(name, -1), pool);
        }
    }
    return document;
}

void document_free(struct document *document)
{
    for (guint i = 0; i < document->items->len; i++)
        g_free(g_array_index(document->items, struct item, i).text);
    g_array_unref(document->items);
    g_tree_unref(document->pools);
    g_free(document);
}

const struct plan_place *document_find(struct document *document, const char *name, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    const struct plan_place *place = g_tree_lookup(document->pools, valid);
    if (!place)
        g_set_error(error, INPUT_ERROR, 0, "'%.200s' is not in the run's plan", name);
    return place;
}

/* Merges each of a trial's histograms into the histogram of the same metric in `merged`. */
static bool merge_histograms(json_object *merged, json_object *trial, GError **error)
{
    json_object_iter field;
    json_object_object_foreachC(trial, field)
    {
        if (!json_object_is_type(field.val, json_type_string))
            return input_error(error, "the histogram of %s is not text", field.key);
        g_autoptr(GPtrArray) parts = g_ptr_array_new();
        g_ptr_array_add(parts, (char *)json_object_get_string(field.val));
        if (field_text(merged, field.key))
            g_ptr_array_add(parts, (char *)field_text(merged, field.key));
        struct histogram *sum = histogram_decode_all(parts, error);
        if (!sum)
            return false;
        g_autofree char *encoded = histogram_encode(sum);
        histogram_free(sum);
        json_object_object_add(merged, field.key, json_object_new_string(encoded));
    }
    return true;
}

static bool note_row(struct document *document, struct journal_entry entry, struct item *item,
                     GError **error)
{
    const char *name = field_text(entry.item, "name");
    item->pool = (const struct pool_rows *)document_find(document, name, error);
    item->round = (int)field_number(entry.item, METRIC_REPETITION_INDEX);
    if (!item->pool)
        return false;
    if (!g_hash_table_add(item->pool->rounds, GINT_TO_POINTER(item->round)))
        return input_error(error, "round %d of '%s' is already written", item->round, name);
    return !entry.histograms || merge_histograms(item->pool->histograms, entry.histograms, error);
}

bool document_add(struct document *document, struct journal_entry entry, const char *text,
                  GError **error)
{
    static bool (*const checks[])(json_object *, GError **) = {row_json_check, failure_json_check,
                                                               explanation_json_check};
    if (entry.kind == JOURNAL_CONDITIONS)
        return true;
    struct item item = {.kind = entry.kind};
    if (!checks[entry.kind](entry.item, error) ||
        (entry.kind == JOURNAL_ROW && !note_row(document, entry, &item, error)))
        return false;
    item.text = g_strdup(text);
    g_array_append_val(document->items, item);
    document->has_explanations |= entry.kind == JOURNAL_EXPLANATION;
    return true;
}

void document_drop_row(struct document *document, const char *name, int round)
{
    const struct pool_rows *pool = (const struct pool_rows *)document_find(document, name, NULL);
    g_hash_table_remove(pool->rounds, GINT_TO_POINTER(round));
}

/* Starts a new member of the array or object that is open at the end of `text`. */
static void start_member(GString *text)
{
    g_string_append(text, strchr("[{", text->str[text->len - 1]) ? "\n    " : ",\n    ");
}

static void append_items(GString *text, const struct document *document, const char *key,
                         enum journal_kind kind)
{
    g_string_append_printf(text, ",\n  \"%s\": [", key);
    for (guint i = 0; i < document->items->len; i++) {
        const struct item *item = &g_array_index(document->items, struct item, i);
        const struct pool_rows *pool = item->pool;
        if (item->kind != kind ||
            (pool && !g_hash_table_contains(pool->rounds, GINT_TO_POINTER(item->round))))
            continue;
        start_member(text);
        g_string_append(text, item->text);
        /* Insert these keys before the row's closing brace. The number of rounds is known only
         * now. */
        if (pool)
            g_string_append_printf(
                g_string_truncate(text, text->len - 1), ",\"%s\":%u,\"%s\":%u,\"%s\":%u}",
                METRIC_FAMILY_INDEX, pool->place.case_index, METRIC_PER_FAMILY_INSTANCE_INDEX,
                pool->place.pool_index, METRIC_REPETITIONS, g_hash_table_size(pool->rounds));
    }
    g_string_append(text, "\n  ]");
}

static gboolean append_histograms(void *name, void *data, void *text)
{
    const struct pool_rows *pool = data;
    if (json_object_object_length(pool->histograms) == 0)
        return FALSE;
    g_autoptr(json_object) string = json_object_new_string(name);
    g_autofree char *key = json_line(string), *value = json_line(pool->histograms);
    start_member(text);
    g_string_append_printf(text, "%s: %s", key, value);
    return FALSE;
}

GString *document_text(const struct document *document, const struct run_context *context)
{
    g_autoptr(json_object) object = context_to_json(context);
    g_autofree char *line = json_line(object);
    GString *text = g_string_append(g_string_new("{\n  \"context\": "), line);
    append_items(text, document, "benchmarks", JOURNAL_ROW);
    g_tree_foreach(document->pools, append_histograms,
                   g_string_append(text, ",\n  \"histograms\": {"));
    append_items(g_string_append(text, "\n  }"), document, "failures", JOURNAL_FAILURE);
    if (document->has_explanations)
        append_items(text, document, "explanations", JOURNAL_EXPLANATION);
    return g_string_append(text, "\n}\n");
}
