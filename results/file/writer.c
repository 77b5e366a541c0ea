#include "results/file/writer.h"

#include "results/base/error.h"
#include "results/file/context_json.h"
#include "results/file/reader.h"
#include "results/file/row_json.h"
#include "results/file/values.h"

#include <string.h>
#include <unistd.h>

/* What the file holds about one pool on one case. */
struct saved_pool {
    char *name;                         /* The name has the form CASE/POOL. */
    const struct planned_case *planned; /* NULL if the pool is not in the plan. */
    guint case_index, pool_index;
    GHashTable *rounds;      /* The set of rounds that the result file will have. */
    json_object *histograms; /* Maps each metric to its merged histogram so far, in base64. */
    bool explained;
};

/* A row, a failure or an explanation. Each is serialised once, and that text goes to both the
 * journal and the result file. The text also takes a fraction of the memory of a JSON tree. */
struct item {
    enum journal_kind kind;
    char *text;
    struct saved_pool *pool; /* NULL unless the item is a row. */
    int round;
};

struct result_writer {
    char *path;
    struct journal *journal; /* NULL if the writer does not hold the lock. */
    struct run_context *context;
    GTree *pools;  /* Maps CASE/POOL to a struct saved_pool. */
    GArray *items; /* Each element is a struct item. */
    bool has_explanations;
    bool keep_journal;
};

static void pool_free(void *data)
{
    struct saved_pool *pool = data;
    g_free(pool->name);
    g_hash_table_unref(pool->rounds);
    json_object_put(pool->histograms);
    g_free(pool);
}

static int by_name(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    return strcmp(left, right);
}

static struct result_writer *writer_new(const char *path)
{
    struct result_writer *writer = g_new0(struct result_writer, 1);
    writer->path = g_strdup(path);
    writer->pools = g_tree_new_full(by_name, NULL, NULL, pool_free);
    writer->items = g_array_new(false, false, sizeof(struct item));
    return writer;
}

void result_writer_free(struct result_writer *writer)
{
    if (!writer)
        return;
    if (writer->journal && !writer->keep_journal)
        journal_remove(writer->journal);
    g_clear_pointer(&writer->journal, journal_close);
    for (guint i = 0; i < writer->items->len; i++)
        g_free(g_array_index(writer->items, struct item, i).text);
    g_array_unref(writer->items);
    g_tree_unref(writer->pools);
    run_context_free(writer->context);
    g_free(writer->path);
    g_free(writer);
}

/* Finds or adds the pool named CASE/POOL. */
static struct saved_pool *pool_named(const struct result_writer *writer, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    struct saved_pool *pool = g_tree_lookup(writer->pools, valid);
    if (!pool) {
        pool = g_new(struct saved_pool, 1);
        *pool = (struct saved_pool){.name = g_steal_pointer(&valid),
                                    .rounds = g_hash_table_new(NULL, NULL),
                                    .histograms = json_object_new_object()};
        g_tree_insert(writer->pools, pool->name, pool);
    }
    return pool;
}

static bool check_planned(const struct saved_pool *pool, GError **error)
{
    return pool->planned || input_error(error, "'%.200s' is not in the run's plan", pool->name);
}

/* Takes ownership of the context, and gives each pool its place in the context's plan. */
static void set_context(struct result_writer *writer, struct run_context *context)
{
    writer->context = context;
    for (guint i = 0; i < context->plan->len; i++) {
        const struct planned_case *planned = &g_array_index(context->plan, struct planned_case, i);
        for (guint j = 0; planned->pools[j]; j++) {
            g_autofree char *name = g_strconcat(planned->name, "/", planned->pools[j], NULL);
            struct saved_pool *pool = pool_named(writer, name);
            pool->planned = planned;
            pool->case_index = i;
            pool->pool_index = j;
        }
    }
}

static char *context_line(const struct result_writer *writer)
{
    g_autoptr(json_object) object = context_to_json(writer->context);
    return json_line(object);
}

struct result_writer *result_writer_open(const char *path, bool force, struct run_context *context,
                                         GError **error)
{
    struct result_writer *writer = writer_new(path);
    context->format = RESULT_FORMAT;
    context->unfinished = true;
    set_context(writer, context);
    g_autofree char *line = context_line(writer);
    writer->journal = journal_open(path, force ? JOURNAL_OVERWRITE : JOURNAL_CREATE, error);
    if (!writer->journal || !journal_append(writer->journal, line, error))
        g_clear_pointer(&writer, result_writer_free);
    return writer;
}

struct run_context *result_writer_context(struct result_writer *writer)
{
    return writer->context;
}

bool result_writer_has_room(const struct result_writer *writer)
{
    return journal_has_room(writer->journal);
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

/* Keeps a new or resumed entry for the result file. The entry must already be valid. */
static bool keep_entry(void *data, const char *name, struct journal_entry entry, GError **error)
{
    struct result_writer *writer = data;
    if (entry.histograms &&
        !merge_histograms(pool_named(writer, name)->histograms, entry.histograms, error))
        return false;
    if (!entry.item)
        return true;
    struct item item = {.kind = entry.kind};
    if (entry.kind == JOURNAL_ROW) {
        item.pool = pool_named(writer, name);
        item.round = (int)field_number(entry.item, METRIC_REPETITION_INDEX);
        g_hash_table_add(item.pool->rounds, GINT_TO_POINTER(item.round));
        /* append_items adds these keys, and a row from a finished file already has them. */
        json_object_object_del(entry.item, METRIC_FAMILY_INDEX);
        json_object_object_del(entry.item, METRIC_PER_FAMILY_INSTANCE_INDEX);
        json_object_object_del(entry.item, METRIC_REPETITIONS);
    } else if (entry.kind == JOURNAL_EXPLANATION) {
        pool_named(writer, name)->explained = writer->has_explanations = true;
    }
    item.text = json_line(entry.item);
    g_array_append_val(writer->items, item);
    return true;
}

/* Keeps a new trial, and appends it to the journal. */
static bool add_trial(struct result_writer *writer, const char *name, struct journal_entry entry,
                      GError **error)
{
    if (!keep_entry(writer, name, entry, error))
        return false;
    const char *text = g_array_index(writer->items, struct item, writer->items->len - 1).text;
    g_autofree char *line = journal_line(entry.kind, text, entry.histograms);
    if (!journal_append(writer->journal, line, error))
        return false;
    /* Remove any old result file. If this run were killed, readers would load that file instead of
     * the journal. */
    unlink(writer->path);
    writer->keep_journal = true;
    return true;
}

bool result_writer_add_row(struct result_writer *writer, const char *name,
                           const struct row_settings *settings, const struct row *row,
                           GError **error)
{
    const struct saved_pool *pool = pool_named(writer, name);
    if (!check_planned(pool, error))
        return false;
    if (g_hash_table_contains(pool->rounds, GINT_TO_POINTER(row->round)))
        return input_error(error, "round %d of '%s' is already written", row->round, name);
    g_autoptr(json_object) item = row_to_json(pool->planned, pool->pool_index, settings, row);
    g_autoptr(json_object) histograms =
        row->histograms.count ? facts_to_json(&row->histograms) : NULL;
    /* Never save a row that the reader would refuse. */
    return row_json_check(item, error) &&
           add_trial(writer, name, (struct journal_entry){JOURNAL_ROW, item, histograms}, error);
}

void result_writer_drop_row(struct result_writer *writer, const char *name, int round)
{
    g_hash_table_remove(pool_named(writer, name)->rounds, GINT_TO_POINTER(round));
}

bool result_writer_add_failure(struct result_writer *writer, const char *name,
                               const struct failure *failure, GError **error)
{
    const struct saved_pool *pool = pool_named(writer, name);
    if (!check_planned(pool, error))
        return false;
    g_autoptr(json_object) item = failure_to_json(pool->planned, pool->pool_index, failure);
    return add_trial(writer, name, (struct journal_entry){JOURNAL_FAILURE, item, NULL}, error);
}

bool result_writer_add_explanation(struct result_writer *writer, const char *name,
                                   const struct explanation *explanation, GError **error)
{
    const struct saved_pool *pool = pool_named(writer, name);
    if (!check_planned(pool, error))
        return false;
    g_autoptr(json_object) item = explanation_to_json(pool->planned, pool->pool_index, explanation);
    return add_trial(writer, name, (struct journal_entry){JOURNAL_EXPLANATION, item, NULL}, error);
}

bool result_writer_has_explanation(const struct result_writer *writer, const char *name)
{
    return pool_named(writer, name)->explained;
}

bool result_writer_add_conditions(struct result_writer *writer, const struct run_context *context,
                                  GError **error)
{
    g_autoptr(json_object) item = conditions_into_json(context, json_object_new_object());
    g_autofree char *text = json_line(item), *line = journal_line(JOURNAL_CONDITIONS, text, NULL);
    return journal_append(writer->journal, line, error);
}

/* Takes the lock before reading, so that no other run can change the trials after they are read. */
static bool lock_and_load(struct result_writer *writer, enum resume_mode mode,
                          struct saved_run *saved, GError **error)
{
    const char *path = writer->path;
    g_autofree char *journal_path = g_strconcat(path, RESULT_JOURNAL_SUFFIX, NULL);
    saved->from_journal = (mode == RESUME_TO_EXTEND && g_file_test(path, G_FILE_TEST_EXISTS)) ||
                          g_file_test(journal_path, G_FILE_TEST_IS_REGULAR);
    if (mode == RESUME_TO_EXTEND && !saved->from_journal)
        return true; /* Neither file exists. */
    if (saved->from_journal && mode != RESUME_TO_READ) {
        /* This creates an empty journal if the run is finished. */
        writer->journal = journal_open(path, JOURNAL_CONTINUE, error);
        if (!writer->journal)
            return false;
        *saved = (struct saved_run){keep_entry, writer, .from_journal = true};
    }
    bool loaded = result_set_load_saved(path, saved, error);
    writer->keep_journal = saved->from_journal;
    if (!saved->set)
        return loaded;
    set_context(writer, g_steal_pointer(&saved->set->run));
    if (!writer->context->format)
        return input_error(error, "'%s' is not from poolbench; give -o another name", path);
    if (writer->context->unfinished && !saved->from_journal)
        return input_error(error,
                           "cannot resume without '%s'; put it back, or start again with --force",
                           journal_path);
    for (guint i = 0; i < writer->items->len; i++) {
        const struct saved_pool *pool = g_array_index(writer->items, struct item, i).pool;
        if (pool && !check_planned(pool, error)) {
            g_prefix_error(error, "cannot resume '%s': ", path);
            return false;
        }
    }
    if (writer->journal && saved->from_journal)
        journal_continue_at(writer->journal, saved->journal_length);
    return true;
}

struct result_writer *result_writer_resume(const char *path, enum resume_mode mode,
                                           struct result_set **set, GError **error)
{
    struct result_writer *writer = writer_new(path);
    struct saved_run saved = {0};
    if (!lock_and_load(writer, mode, &saved, error)) {
        g_clear_pointer(&saved.set, result_set_free);
        g_clear_pointer(&writer, result_writer_free);
    }
    *set = saved.set;
    return writer;
}

bool result_writer_reopen(struct result_writer *writer, GError **error)
{
    writer->context->unfinished = true;
    g_autofree char *context = context_line(writer);
    g_autoptr(GString) lines = g_string_append_c(g_string_new(context), '\n');
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < writer->items->len; i++) {
        const struct item *item = &g_array_index(writer->items, struct item, i);
        /* A pool's merged histograms go with its first row, so that they are counted once. */
        bool has_histograms = item->pool && g_hash_table_add(seen, item->pool) &&
                              json_object_object_length(item->pool->histograms) > 0;
        g_autofree char *line =
            journal_line(item->kind, item->text, has_histograms ? item->pool->histograms : NULL);
        g_string_append_printf(lines, "%s\n", line);
    }
    writer->keep_journal = journal_replace(writer->journal, lines, error);
    return writer->keep_journal;
}

/* Starts a new member of the array or object that is open at the end of `text`. */
static void start_member(GString *text)
{
    g_string_append(text, strchr("[{", text->str[text->len - 1]) ? "\n    " : ",\n    ");
}

static void append_items(GString *text, const struct result_writer *writer, const char *key,
                         enum journal_kind kind)
{
    g_string_append_printf(text, ",\n  \"%s\": [", key);
    for (guint i = 0; i < writer->items->len; i++) {
        const struct item *item = &g_array_index(writer->items, struct item, i);
        const struct saved_pool *pool = item->pool;
        if (item->kind != kind ||
            (pool && !g_hash_table_contains(pool->rounds, GINT_TO_POINTER(item->round))))
            continue;
        start_member(text);
        g_string_append(text, item->text);
        /* Insert these keys before the row's closing brace. The number of rounds is known only at
         * the end of the run. */
        if (pool)
            g_string_append_printf(
                g_string_truncate(text, text->len - 1), ",\"%s\":%u,\"%s\":%u,\"%s\":%u}",
                METRIC_FAMILY_INDEX, pool->case_index, METRIC_PER_FAMILY_INSTANCE_INDEX,
                pool->pool_index, METRIC_REPETITIONS, g_hash_table_size(pool->rounds));
    }
    g_string_append(text, "\n  ]");
}

static gboolean append_histograms(void *name, void *data, void *text)
{
    const struct saved_pool *pool = data;
    if (json_object_object_length(pool->histograms) == 0)
        return FALSE;
    g_autoptr(json_object) string = json_object_new_string(name);
    g_autofree char *key = json_line(string), *value = json_line(pool->histograms);
    start_member(text);
    g_string_append_printf(text, "%s: %s", key, value);
    return FALSE;
}

bool result_writer_finish(struct result_writer *writer, bool complete, GError **error)
{
    writer->context->unfinished = !complete;
    g_autofree char *context = context_line(writer);
    g_autoptr(GString) text = g_string_append(g_string_new("{\n  \"context\": "), context);
    append_items(text, writer, "benchmarks", JOURNAL_ROW);
    g_string_append(text, ",\n  \"histograms\": {");
    g_tree_foreach(writer->pools, append_histograms, text);
    g_string_append(text, "\n  }");
    append_items(text, writer, "failures", JOURNAL_FAILURE);
    if (writer->has_explanations)
        append_items(text, writer, "explanations", JOURNAL_EXPLANATION);
    g_string_append(text, "\n}\n");

    /* Write durably, because the only other copy, the journal, is removed next. */
    g_autoptr(GError) cause = NULL;
    if (!g_file_set_contents_full(writer->path, text->str, (gssize)text->len,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  0666, &cause))
        return input_error(error, "%s", cause->message);
    writer->keep_journal = true;
    if (complete)
        journal_remove(writer->journal);
    return true;
}
