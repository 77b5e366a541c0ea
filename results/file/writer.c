#include "results/file/writer.h"

#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/file/builder.h"
#include "results/file/journal.h"

#include <string.h>
#include <unistd.h>

/* The rows of one name. */
struct family_member {
    size_t family, instance; /* The case's place in the plan, and the pool's in the case. */
    GHashTable *rounds;      /* The set of rounds written. */
    json_object *histograms; /* From a metric to the rounds so far, merged, in base64. */
};

/* Rows are kept as text, which takes a fraction of the memory of their trees. */
struct written_row {
    const struct family_member *member;
    char *text;
};

struct result_writer {
    char *path;
    struct journal *journal;
    json_object *context;
    GArray *rows;            /* Of struct written_row. */
    GPtrArray *failures;     /* Of JSON text. */
    GPtrArray *explanations; /* Of JSON text. */
    GTree *members;          /* By name. */
    size_t families;
    bool replaying; /* What is added is in the journal already. */
    bool keep_journal;
};

static bool is_not_finite(json_object *value)
{
    return json_object_is_type(value, json_type_double) && !isfinite(json_object_get_double(value));
}

static void drop_non_finite(json_object *value)
{
    if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < json_object_array_length(value); i++) {
            if (is_not_finite(json_object_array_get_idx(value, i)))
                json_object_array_put_idx(value, i, NULL);
            drop_non_finite(json_object_array_get_idx(value, i));
        }
    } else if (json_object_is_type(value, json_type_object)) {
        for (struct lh_entry *field = json_object_get_object(value)->head, *next; field;
             field = next) {
            next = field->next;
            if (is_not_finite(lh_entry_v(field)))
                json_object_object_del(value, lh_entry_k(field));
            else
                drop_non_finite(lh_entry_v(field));
        }
    }
}

static char *strict_json(json_object *value)
{
    drop_non_finite(value);
    return g_utf8_make_valid(json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE),
                             -1);
}

static void member_free(void *data)
{
    struct family_member *member = data;
    g_hash_table_unref(member->rounds);
    json_object_put(member->histograms);
    g_free(member);
}

static int by_name(const void *left, const void *right, G_GNUC_UNUSED void *unused)
{
    return strcmp(left, right);
}

static struct family_member *add_member(struct result_writer *writer, const char *name,
                                        size_t family, size_t instance)
{
    struct family_member *member = g_new(struct family_member, 1);
    *member = (struct family_member){family, instance, g_hash_table_new(NULL, NULL), NULL};
    g_tree_insert(writer->members, g_strdup(name), member);
    return member;
}

/* Numbers follow the plan, since the order of the trials differs from seed to seed. */
static void add_planned_members(struct result_writer *writer, json_object *plan)
{
    writer->families = plan ? json_object_array_length(plan) : 0;
    for (size_t family = 0; family < writer->families; family++) {
        json_object *entry = json_object_array_get_idx(plan, family);
        json_object *pools = field_of_type(entry, "pools", json_type_array);
        for (size_t i = 0; pools && i < json_object_array_length(pools); i++) {
            const char *pool = json_object_get_string(json_object_array_get_idx(pools, i));
            g_autofree char *name = g_strjoin("/", field_text(entry, "case"), pool, NULL);
            add_member(writer, name, family, i);
        }
    }
}

static json_object *our_context(json_object *context)
{
    if (!field_of_type(context, "poolbench", json_type_object))
        json_object_object_add(context, "poolbench", json_object_new_object());
    return json_object_object_get(context, "poolbench");
}

static struct result_writer *writer_new(const char *path, struct journal *journal,
                                        json_object *context)
{
    struct result_writer *writer = g_new(struct result_writer, 1);
    *writer = (struct result_writer){
        .path = g_strdup(path),
        .journal = journal,
        .context = context,
        .rows = g_array_new(FALSE, FALSE, sizeof(struct written_row)),
        .failures = g_ptr_array_new_with_free_func(g_free),
        .explanations = g_ptr_array_new_with_free_func(g_free),
        .members = g_tree_new_full(by_name, NULL, g_free, member_free),
    };
    json_object *ours = our_context(context);
    json_object_object_add(ours, "format", json_object_new_int(RESULT_FORMAT));
    json_object_object_add(ours, "complete", json_object_new_boolean(false));
    add_planned_members(writer, field_of_type(ours, "plan", json_type_array));
    return writer;
}

struct result_writer *result_writer_open(const char *path, bool force, json_object *context,
                                         GError **error)
{
    struct journal *journal = journal_open(path, force ? JOURNAL_OVERWRITE : JOURNAL_CREATE, error);
    if (!journal) {
        json_object_put(context);
        return NULL;
    }
    struct result_writer *writer = writer_new(path, journal, context);
    g_autofree char *line = strict_json(context);
    if (journal_append(journal, line, error))
        return writer;
    result_writer_free(writer);
    return NULL;
}

json_object *result_writer_context(struct result_writer *writer)
{
    return writer->context;
}

bool result_writer_has_room(const struct result_writer *writer)
{
    return journal_has_room(writer->journal);
}

static bool write_line(struct result_writer *writer, const char *line, GError **error)
{
    if (writer->replaying)
        return true;
    if (!journal_append(writer->journal, line, error))
        return false;
    /* The file is now older than the journal, and would be read in its place after a kill. */
    unlink(writer->path);
    return writer->keep_journal = true;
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

static char *row_text(json_object *row)
{
    json_object_object_add(row, "run_name", json_object_new_string(field_text(row, "name")));
    json_object_object_add(row, "run_type", json_object_new_string("iteration"));
    json_object_object_add(row, "threads", json_object_new_int(1));
    json_object_object_add(row, "time_unit", json_object_new_string("ns"));
    /* append_rows adds these, once the number of rounds is known. */
    json_object_object_del(row, "family_index");
    json_object_object_del(row, "per_family_instance_index");
    json_object_object_del(row, "repetitions");
    return strict_json(row);
}

static bool record_row(struct result_writer *writer, json_object *row, json_object *histograms,
                       GError **error)
{
    const char *name = field_text(row, "name");
    struct family_member *member = g_tree_lookup(writer->members, name);
    if (!member)
        member = add_member(writer, name, writer->families++, 0);
    int round = (int)field_number(row, "repetition_index");
    if (g_hash_table_contains(member->rounds, GINT_TO_POINTER(round)))
        return input_error(error, "round %d of '%s' is already written", round, name);

    g_autofree char *text = row_text(row);
    g_autofree char *encoded = strict_json(histograms);
    g_autofree char *line = g_strdup_printf("{\"row\":%s,\"histograms\":%s}", text, encoded);
    if (!write_line(writer, line, error))
        return false;
    g_hash_table_add(member->rounds, GINT_TO_POINTER(round));
    g_array_append_vals(writer->rows, &(struct written_row){member, g_steal_pointer(&text)}, 1);
    if (!histograms)
        return true;
    if (!member->histograms)
        member->histograms = json_object_new_object();
    return merge_histograms(member->histograms, histograms, error);
}

bool result_writer_add_row(struct result_writer *writer, json_object *row, json_object *histograms,
                           GError **error)
{
    bool ok = result_row_check(row, error) && record_row(writer, row, histograms, error);
    json_object_put(row);
    json_object_put(histograms);
    return ok;
}

static bool add_to_list(struct result_writer *writer, const char *kind, json_object *item,
                        GPtrArray *list, GError **error)
{
    g_autofree char *text = strict_json(item);
    g_autofree char *line = g_strdup_printf("{\"%s\":%s}", kind, text);
    if (!write_line(writer, line, error))
        return false;
    g_ptr_array_add(list, g_steal_pointer(&text));
    return true;
}

bool result_writer_add_failure(struct result_writer *writer, json_object *failure, GError **error)
{
    bool ok = result_failure_check(failure, error) &&
              add_to_list(writer, "failure", failure, writer->failures, error);
    json_object_put(failure);
    return ok;
}

bool result_writer_add_explanation(struct result_writer *writer, json_object *explanation,
                                   GError **error)
{
    bool ok = add_to_list(writer, "explanation", explanation, writer->explanations, error);
    json_object_put(explanation);
    return ok;
}

bool result_writer_add_conditions(struct result_writer *writer, json_object *conditions,
                                  GError **error)
{
    g_autofree char *text = strict_json(conditions);
    g_autofree char *line = g_strdup_printf("{\"conditions\":%s}", text);
    json_object_put(conditions);
    return write_line(writer, line, error);
}

static json_object *take_field(json_object *line, const char *key)
{
    return json_object_get(field_of_type(line, key, json_type_object));
}

static bool replay_line(struct result_writer *writer, json_object *line, GError **error)
{
    json_object *item;
    if ((item = take_field(line, "row")))
        return result_writer_add_row(writer, item, take_field(line, "histograms"), error);
    if ((item = take_field(line, "failure")))
        return result_writer_add_failure(writer, item, error);
    if ((item = take_field(line, "explanation")))
        return result_writer_add_explanation(writer, item, error);
    return result_context_update(writer->context, line) || input_error(error, "this is no trial");
}

struct result_writer *result_writer_resume(const char *path, result_replay_fn replay, void *data,
                                           GError **error)
{
    struct journal *journal = journal_open(path, JOURNAL_CONTINUE, error);
    g_auto(GStrv) lines = journal ? journal_read(journal, error) : NULL;
    json_object *context = lines && lines[0] ? json_tokener_parse(lines[0]) : NULL;
    if (!lines || !field_of_type(context, "poolbench", json_type_object)) {
        if (lines)
            g_set_error(error, INPUT_ERROR, 0,
                        "'%s" RESULT_JOURNAL_SUFFIX "' does not begin with a run's context; start "
                        "again with --force",
                        path);
        json_object_put(context);
        g_clear_pointer(&journal, journal_close);
        return NULL;
    }
    struct result_writer *writer = writer_new(path, journal, context);
    writer->keep_journal = writer->replaying = true;
    for (size_t i = 1; lines[i]; i++) {
        json_object *line = json_tokener_parse(lines[i]);
        bool sound = replay_line(writer, line, error);
        if (sound)
            replay(data, line);
        json_object_put(line);
        if (!sound) {
            g_prefix_error(error,
                           "cannot resume until line %zu of '%s" RESULT_JOURNAL_SUFFIX
                           "' and those after it are removed: ",
                           i + 1, path);
            result_writer_free(writer);
            return NULL;
        }
    }
    writer->replaying = false;
    return writer;
}

/* Starts a line for the next item of an array or object. */
static void next_item(GString *out)
{
    g_string_append(out, strchr("[{", out->str[out->len - 1]) ? "\n" : ",\n");
}

static void append_rows(GString *out, const GArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        const struct written_row *row = &g_array_index(rows, struct written_row, i);
        next_item(out);
        g_string_append_len(out, row->text, (gssize)strlen(row->text) - 1); /* Up to its '}'. */
        g_string_append_printf(
            out, ",\"family_index\":%zu,\"per_family_instance_index\":%zu,\"repetitions\":%u}",
            row->member->family, row->member->instance, g_hash_table_size(row->member->rounds));
    }
}

static gboolean append_histograms(void *name, void *data, void *out)
{
    const struct family_member *member = data;
    if (member->histograms) {
        json_object *key = json_object_new_string(name);
        g_autofree char *key_text = strict_json(key);
        g_autofree char *text = strict_json(member->histograms);
        json_object_put(key);
        next_item(out);
        g_string_append_printf(out, "%s:%s", key_text, text);
    }
    return FALSE;
}

static void append_list(GString *out, const char *key, const GPtrArray *items)
{
    g_string_append_printf(out, ",\n\"%s\": [", key);
    for (guint i = 0; i < items->len; i++) {
        next_item(out);
        g_string_append(out, items->pdata[i]);
    }
    g_string_append(out, "\n]");
}

bool result_writer_finish(struct result_writer *writer, bool complete, GError **error)
{
    json_object_object_add(our_context(writer->context), "complete",
                           json_object_new_boolean(complete));
    g_autofree char *context = strict_json(writer->context);
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "{\n\"context\": %s,\n\"benchmarks\": [", context);
    append_rows(out, writer->rows);
    g_string_append(out, "\n],\n\"histograms\": {");
    g_tree_foreach(writer->members, append_histograms, out);
    g_string_append(out, "\n}");
    append_list(out, "failures", writer->failures);
    if (writer->explanations->len > 0)
        append_list(out, "explanations", writer->explanations);
    g_string_append(out, "\n}\n");

    /* Durable, because the journal, which is the only other copy, goes next. */
    g_autoptr(GError) cause = NULL;
    if (!g_file_set_contents_full(writer->path, out->str, (gssize)out->len,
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
    for (guint i = 0; i < writer->rows->len; i++)
        g_free(g_array_index(writer->rows, struct written_row, i).text);
    g_array_unref(writer->rows);
    g_ptr_array_unref(writer->failures);
    g_ptr_array_unref(writer->explanations);
    g_tree_unref(writer->members);
    json_object_put(writer->context);
    g_free(writer->path);
    g_free(writer);
}
