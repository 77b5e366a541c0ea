#include "results/file/writer.h"

#include "results/base/error.h"
#include "results/file/context_json.h"
#include "results/file/journal.h"
#include "results/file/row_json.h"
#include "results/file/values.h"

#include <printbuf.h>
#include <string.h>
#include <unistd.h>

struct written_pool {
    guint case_index, pool_index; /* In the plan as the run began. */
    GHashTable *rounds;           /* The set of rounds written. */
    json_object *histograms;      /* From a metric to the rounds so far, merged, in base64. */
};

struct result_writer {
    char *path;
    struct journal *journal;
    struct run_context *context;
    GTree *pools;                                /* Of struct written_pool, by name. */
    json_object *rows, *failures, *explanations; /* Arrays of what one_line makes. */
    bool keep_journal;
};

/* An item is kept as text, which takes a fraction of the memory of its tree. */
struct kept_item {
    char *text;
    const struct written_pool *pool; /* NULL unless it is a row. */
    int round;
};

/* A row gets its place in the plan here, with the number of rounds, which is known only now. */
static int print_item(json_object *placeholder, struct printbuf *out, G_GNUC_UNUSED int level,
                      G_GNUC_UNUSED int flags)
{
    const struct kept_item *item = json_object_get_userdata(placeholder);
    if (!item->pool)
        return printbuf_memappend(out, item->text, (int)strlen(item->text));
    g_autoptr(json_object) row = json_tokener_parse(item->text);
    field_put_count(row, METRIC_FAMILY_INDEX, item->pool->case_index);
    field_put_count(row, METRIC_PER_FAMILY_INSTANCE_INDEX, item->pool->pool_index);
    field_put_count(row, METRIC_REPETITIONS, g_hash_table_size(item->pool->rounds));
    g_autofree char *text = json_line(row);
    return printbuf_memappend(out, text, (int)strlen(text));
}

static void free_item(G_GNUC_UNUSED json_object *placeholder, void *item)
{
    g_free(((struct kept_item *)item)->text);
    g_free(item);
}

/* A placeholder for the value, which prints it on one line even inside an indented document. */
static json_object *one_line(json_object *value, const struct written_pool *pool)
{
    struct kept_item *item = g_new(struct kept_item, 1);
    *item = (struct kept_item){json_line(value), pool,
                               pool ? (int)field_number(value, METRIC_REPETITION_INDEX) : 0};
    json_object *placeholder = json_object_new_int(0);
    json_object_set_serializer(placeholder, print_item, item, free_item);
    return placeholder;
}

static void pool_free(void *data)
{
    struct written_pool *pool = data;
    g_hash_table_unref(pool->rounds);
    json_object_put(pool->histograms);
    g_free(pool);
}

static int by_name(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    return strcmp(left, right);
}

static struct result_writer *writer_new(const char *path, struct journal *journal,
                                        struct run_context *context)
{
    struct result_writer *writer = g_new(struct result_writer, 1);
    *writer = (struct result_writer){
        .path = g_strdup(path),
        .journal = journal,
        .context = context,
        .pools = g_tree_new_full(by_name, NULL, g_free, pool_free),
        .rows = json_object_new_array(),
        .failures = json_object_new_array(),
        .explanations = json_object_new_array(),
    };
    context->format = RESULT_FORMAT;
    context->unfinished = true;
    for (guint i = 0; i < context->plan->len; i++) {
        const struct planned_case *planned = &g_array_index(context->plan, struct planned_case, i);
        for (guint j = 0; planned->pools[j]; j++) {
            struct written_pool *pool = g_new(struct written_pool, 1);
            *pool =
                (struct written_pool){i, j, g_hash_table_new(NULL, NULL), json_object_new_object()};
            g_autofree char *name = g_strconcat(planned->name, "/", planned->pools[j], NULL);
            g_tree_insert(writer->pools, g_utf8_make_valid(name, -1), pool);
        }
    }
    return writer;
}

struct result_writer *result_writer_open(const char *path, bool force, struct run_context *context,
                                         GError **error)
{
    struct journal *journal = journal_open(path, force ? JOURNAL_OVERWRITE : JOURNAL_CREATE, error);
    if (!journal) {
        run_context_free(context);
        return NULL;
    }
    struct result_writer *writer = writer_new(path, journal, context);
    g_autoptr(json_object) object = context_to_json(context);
    g_autofree char *line = json_line(object);
    if (journal_append(journal, line, error))
        return writer;
    result_writer_free(writer);
    return NULL;
}

struct run_context *result_writer_context(struct result_writer *writer)
{
    return writer->context;
}

bool result_writer_has_room(const struct result_writer *writer)
{
    return journal_has_room(writer->journal);
}

/* Adds each histogram of a trial to the same metric's in merged. */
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

static struct written_pool *find_pool(struct result_writer *writer, const char *name,
                                      GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    struct written_pool *pool = g_tree_lookup(writer->pools, valid);
    if (!pool)
        g_set_error(error, INPUT_ERROR, 0, "'%.200s' is not in the run's plan", name);
    return pool;
}

static bool keep_row(struct result_writer *writer, json_object *row, json_object *histograms,
                     GError **error)
{
    const char *name = field_text(row, "name");
    struct written_pool *pool = row_json_check(row, error) ? find_pool(writer, name, error) : NULL;
    if (!pool)
        return false;
    int round = (int)field_number(row, METRIC_REPETITION_INDEX);
    if (!g_hash_table_add(pool->rounds, GINT_TO_POINTER(round)))
        return input_error(error, "round %d of '%s' is already written", round, name);
    json_object_array_add(writer->rows, one_line(row, pool));
    return !histograms || merge_histograms(pool->histograms, histograms, error);
}

/* Keeps what a line of the journal holds, for the result file. */
static bool keep_line(struct result_writer *writer, json_object *line, GError **error)
{
    json_object *item;
    if ((item = field_of_type(line, "row", json_type_object)))
        return keep_row(writer, item, field_of_type(line, "histograms", json_type_object), error);
    if ((item = field_of_type(line, "failure", json_type_object)))
        return failure_json_check(item, error) &&
               json_object_array_add(writer->failures, one_line(item, NULL)) == 0;
    if ((item = field_of_type(line, "explanation", json_type_object)))
        return explanation_json_check(item, error) &&
               json_object_array_add(writer->explanations, one_line(item, NULL)) == 0;
    return field_of_type(line, "conditions", json_type_object) ||
           input_error(error, "this is no trial");
}

/* Takes the item, and the histograms if there are any. */
static bool add_line(struct result_writer *writer, const char *kind, json_object *item,
                     json_object *histograms, GError **error)
{
    g_autoptr(json_object) line = json_object_new_object();
    json_object_object_add(line, kind, item);
    if (histograms)
        json_object_object_add(line, "histograms", histograms);
    g_autofree char *text = json_line(line);
    if (!keep_line(writer, line, error) || !journal_append(writer->journal, text, error))
        return false;
    /* The file is now older than the journal, and would be read in its place after a kill. */
    unlink(writer->path);
    return writer->keep_journal = true;
}

/* NULL if the name is not in the plan. */
static const struct planned_case *find_case(struct result_writer *writer, const char *name,
                                            const char **label, GError **error)
{
    const struct written_pool *pool = find_pool(writer, name, error);
    if (!pool)
        return NULL;
    const struct planned_case *planned =
        &g_array_index(writer->context->plan, struct planned_case, pool->case_index);
    *label = planned->pools[pool->pool_index];
    return planned;
}

bool result_writer_add_row(struct result_writer *writer, const char *name,
                           const struct row_settings *settings, const struct row *row,
                           GError **error)
{
    const char *label;
    const struct planned_case *planned = find_case(writer, name, &label, error);
    return planned &&
           add_line(writer, "row", row_to_json(planned, label, settings, row),
                    row->histograms.count ? facts_to_json(&row->histograms) : NULL, error);
}

void result_writer_drop_row(struct result_writer *writer, const char *name, int round)
{
    g_hash_table_remove(find_pool(writer, name, NULL)->rounds, GINT_TO_POINTER(round));
}

bool result_writer_add_failure(struct result_writer *writer, const char *name,
                               const struct failure *failure, GError **error)
{
    const char *label;
    const struct planned_case *planned = find_case(writer, name, &label, error);
    return planned &&
           add_line(writer, "failure", failure_to_json(planned, label, failure), NULL, error);
}

bool result_writer_add_explanation(struct result_writer *writer, const char *name,
                                   const struct explanation *explanation, GError **error)
{
    const char *label;
    const struct planned_case *planned = find_case(writer, name, &label, error);
    return planned && add_line(writer, "explanation",
                               explanation_to_json(planned, label, explanation), NULL, error);
}

bool result_writer_add_conditions(struct result_writer *writer, const struct facts *fitness,
                                  const struct facts *warnings, GError **error)
{
    return add_line(writer, "conditions",
                    conditions_into_json(fitness, warnings, json_object_new_object()), NULL, error);
}

static void replay_line(struct result_writer *writer, json_object *line, result_replay_fn replay,
                        void *data)
{
    json_object *item;
    if ((item = field_of_type(line, "row", json_type_object))) {
        struct row row = {.round = (int)field_number(item, METRIC_REPETITION_INDEX)};
        facts_from_json(&row.figures, item, NULL);
        replay(data, field_text(item, "name"), &row, NULL);
        row_clear(&row);
    } else if ((item = field_of_type(line, "failure", json_type_object))) {
        struct failure failure = failure_from_json(item);
        g_autofree char *name =
            g_strjoin("/", field_text(item, "case"), field_text(item, "pool"), NULL);
        replay(data, name, NULL, &failure);
        failure_clear(&failure);
    } else if ((item = field_of_type(line, "explanation", json_type_object))) {
        replay(data, field_text(item, "name"), NULL, NULL);
    } else {
        conditions_from_json(writer->context, json_object_object_get(line, "conditions"));
    }
}

static struct run_context *first_line(GStrv lines, const char *path, GError **error)
{
    g_autoptr(json_object) object = lines[0] ? json_tokener_parse(lines[0]) : NULL;
    struct run_context *context = context_from_json(object, NULL);
    if (context && context->format)
        return context;
    run_context_free(context);
    g_set_error(error, INPUT_ERROR, 0,
                "'%s" RESULT_JOURNAL_SUFFIX
                "' does not begin with a run's context; start again with --force",
                path);
    return NULL;
}

struct result_writer *result_writer_resume(const char *path, result_replay_fn replay, void *data,
                                           GError **error)
{
    struct journal *journal = journal_open(path, JOURNAL_CONTINUE, error);
    g_auto(GStrv) lines = journal ? journal_read(journal, error) : NULL;
    struct run_context *context = lines ? first_line(lines, path, error) : NULL;
    if (!context) {
        g_clear_pointer(&journal, journal_close);
        return NULL;
    }
    struct result_writer *writer = writer_new(path, journal, context);
    writer->keep_journal = true;
    for (size_t i = 1; lines[i]; i++) {
        g_autoptr(json_object) line = json_tokener_parse(lines[i]);
        if (!keep_line(writer, line, error)) {
            g_prefix_error(error,
                           "cannot resume until line %zu of '%s" RESULT_JOURNAL_SUFFIX
                           "' and those after it are removed: ",
                           i + 1, path);
            result_writer_free(writer);
            return NULL;
        }
        replay_line(writer, line, replay, data);
    }
    return writer;
}

static gboolean add_histograms(void *name, void *data, void *all)
{
    const struct written_pool *pool = data;
    if (json_object_object_length(pool->histograms) > 0)
        json_object_object_add(all, name, one_line(pool->histograms, NULL));
    return FALSE;
}

static json_object *rows_not_dropped(const struct result_writer *writer)
{
    json_object *rows = json_object_new_array();
    for (size_t i = 0; i < json_count(writer->rows); i++) {
        json_object *row = json_object_array_get_idx(writer->rows, i);
        const struct kept_item *item = json_object_get_userdata(row);
        if (g_hash_table_contains(item->pool->rounds, GINT_TO_POINTER(item->round)))
            json_object_array_add(rows, json_object_get(row));
    }
    return rows;
}

static json_object *make_document(const struct result_writer *writer)
{
    json_object *document = json_object_new_object();
    g_autoptr(json_object) context = context_to_json(writer->context);
    json_object_object_add(document, "context", one_line(context, NULL));
    json_object_object_add(document, "benchmarks", rows_not_dropped(writer));
    g_tree_foreach(writer->pools, add_histograms, field_put_object(document, "histograms"));
    json_object_object_add(document, "failures", json_object_get(writer->failures));
    if (json_count(writer->explanations) > 0)
        json_object_object_add(document, "explanations", json_object_get(writer->explanations));
    return document;
}

bool result_writer_finish(struct result_writer *writer, bool complete, GError **error)
{
    writer->context->unfinished = !complete;
    g_autoptr(json_object) document = make_document(writer);
    size_t length = 0;
    char *text = (char *)json_object_to_json_string_length(
        document,
        JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE,
        &length);
    if (!text)
        return input_error(error, "there is too little memory to write '%s'", writer->path);
    text[length++] = '\n'; /* In the place of the NUL, which spares a copy of it all. */

    /* Durable, because the journal, which is the only other copy, goes next. */
    g_autoptr(GError) cause = NULL;
    if (!g_file_set_contents_full(writer->path, text, (gssize)length,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  0666, &cause))
        return input_error(error, "%s", cause->message);
    writer->keep_journal = true;
    if (complete)
        journal_remove(writer->journal);
    return true;
}

void result_writer_free(struct result_writer *writer)
{
    if (!writer)
        return;
    if (!writer->keep_journal)
        journal_remove(writer->journal);
    journal_close(writer->journal);
    json_object_put(writer->rows);
    json_object_put(writer->failures);
    json_object_put(writer->explanations);
    g_tree_unref(writer->pools);
    run_context_free(writer->context);
    g_free(writer->path);
    g_free(writer);
}
