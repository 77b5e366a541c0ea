/* Reads result files and journals. This file parses the two levels of JSON above the rows, and
 * gives json-c one row at a time. json-c can only return a whole value, and the tree of a large
 * file would take over a gigabyte. */
#include "results/file/reader.h"

#include "results/base/error.h"
#include "results/base/json_fields.h"
#include "results/base/read_file.h"
#include "results/base/text.h"
#include "results/file/builder.h"
#include "results/file/context_json.h"

#include <errno.h>
#include <string.h>

struct reader {
    const char *at, *end;
    /* Points to the start of the latest token or value, so that an error can give its line. */
    const char *place;
    json_tokener *tokener;
    struct result_builder builder;
    bool has_benchmarks;
    const struct saved_run *saved;
};

typedef bool member_reader(struct reader *reader, const char *key, GError **error);

static bool at_end(struct reader *reader)
{
    while (reader->at < reader->end && g_ascii_isspace(*reader->at))
        reader->at++;
    reader->place = reader->at;
    return reader->at == reader->end;
}

static bool cut_short(struct reader *reader, GError **error)
{
    reader->place = reader->end - 1;
    return input_error(error, "the file ends too soon, so it was truncated");
}

static bool accept(struct reader *reader, char token)
{
    if (at_end(reader) || *reader->at != token)
        return false;
    reader->at++;
    return true;
}

static bool expect(struct reader *reader, char token, const char *what, GError **error)
{
    if (accept(reader, token))
        return true;
    return at_end(reader) ? cut_short(reader, error) : input_error(error, "expected %s", what);
}

/* Reads one JSON value. For a JSON null, sets *value to NULL and still returns true. */
static bool read_value(struct reader *reader, json_object **value, GError **error)
{
    *value = NULL;
    if (at_end(reader))
        return cut_short(reader, error);
    json_tokener_reset(reader->tokener);
    *value = json_tokener_parse_ex(reader->tokener, reader->at, (int)(reader->end - reader->at));
    enum json_tokener_error status = json_tokener_get_error(reader->tokener);
    reader->at += json_tokener_get_parse_end(reader->tokener);
    if (status == json_tokener_success)
        return true;
    if (status == json_tokener_continue)
        return cut_short(reader, error);
    reader->place = reader->at;
    return input_error(error, "this is not JSON (%s)", json_tokener_error_desc(status));
}

static bool read_member(struct reader *reader, member_reader *read, GError **error)
{
    g_autoptr(json_object) key = NULL;
    if (!read_value(reader, &key, error))
        return false;
    if (!json_object_is_type(key, json_type_string))
        return input_error(error, "expected a key in quotes");
    return expect(reader, ':', "':'", error) && read(reader, json_object_get_string(key), error);
}

static bool read_object(struct reader *reader, member_reader *read, GError **error)
{
    if (!expect(reader, '{', "a JSON object", error))
        return false;
    if (accept(reader, '}'))
        return true;
    do {
        if (!read_member(reader, read, error))
            return false;
    } while (accept(reader, ','));
    return expect(reader, '}', "',' or '}'", error);
}

/* Decides from the first row whether another program wrote the file. The context cannot decide
 * this, because it may come after the rows. */
static bool is_imported(struct result_set *set, json_object *row)
{
    if (set->cases->len == 0)
        set->imported = field_text(row, "name") && !field_text(row, "case") &&
                        !field_text(row, "pool") && !set->run->format;
    return set->imported;
}

static bool visit(struct reader *reader, const char *name, struct journal_entry entry,
                  GError **error)
{
    const struct saved_run *saved = reader->saved;
    return !saved->visit || saved->visit(saved->data, name, entry, error);
}

static bool add_entry(struct reader *reader, struct journal_entry entry, GError **error)
{
    static bool (*const adders[])(struct result_builder *, json_object *, GError **) = {
        result_builder_add_row, result_builder_add_failure, result_builder_add_explanation};
    struct result_builder *builder = &reader->builder;
    if (entry.kind == JOURNAL_CONDITIONS) {
        conditions_from_json(builder->set->run, entry.item);
        return true;
    }
    if (entry.kind == JOURNAL_ROW && is_imported(builder->set, entry.item))
        return gbench_import_row(builder, entry.item, error);
    const char *name = field_text(entry.item, "name");
    return adders[entry.kind](builder, entry.item, error) &&
           (!entry.histograms ||
            result_builder_add_histograms(builder, name, entry.histograms, error)) &&
           visit(reader, name, entry, error);
}

static bool read_array(struct reader *reader, enum journal_kind kind, GError **error)
{
    if (!expect(reader, '[', "a JSON array", error))
        return false;
    if (accept(reader, ']'))
        return true;
    do {
        g_autoptr(json_object) item = NULL;
        if (!read_value(reader, &item, error) ||
            !add_entry(reader, (struct journal_entry){kind, item, NULL}, error))
            return false;
    } while (accept(reader, ','));
    return expect(reader, ']', "',' or ']'", error);
}

static bool read_context(struct reader *reader, GError **error)
{
    g_autoptr(json_object) context = NULL;
    return read_value(reader, &context, error) &&
           result_builder_add_context(&reader->builder, context, error);
}

static bool read_histograms(struct reader *reader, const char *name, GError **error)
{
    g_autoptr(json_object) histograms = NULL;
    return read_value(reader, &histograms, error) &&
           result_builder_add_histograms(&reader->builder, name, histograms, error) &&
           visit(reader, name, (struct journal_entry){JOURNAL_ROW, NULL, histograms}, error);
}

static bool read_section(struct reader *reader, const char *key, GError **error)
{
    if (strcmp(key, "context") == 0)
        return read_context(reader, error);
    if (strcmp(key, "benchmarks") == 0) {
        reader->has_benchmarks = true;
        return read_array(reader, JOURNAL_ROW, error);
    }
    if (strcmp(key, "failures") == 0)
        return read_array(reader, JOURNAL_FAILURE, error);
    if (strcmp(key, "explanations") == 0)
        return read_array(reader, JOURNAL_EXPLANATION, error);
    if (strcmp(key, "histograms") == 0)
        return read_object(reader, read_histograms, error);
    g_autoptr(json_object) unknown = NULL;
    return read_value(reader, &unknown, error);
}

static bool read_document(struct reader *reader, GError **error)
{
    if (!read_object(reader, read_section, error))
        return false;
    if (!at_end(reader))
        return input_error(error, "there is more text after the JSON object");
    reader->place = NULL;
    return reader->has_benchmarks || input_error(error, "there is no \"benchmarks\" array");
}

static bool read_entry(struct reader *reader, GError **error)
{
    g_autoptr(json_object) line = NULL;
    if (!read_value(reader, &line, error))
        return false;
    for (enum journal_kind kind = 0; kind < JOURNAL_KINDS; kind++) {
        struct journal_entry entry = {
            kind, field_of_type(line, journal_keys[kind], json_type_object),
            kind == JOURNAL_ROW ? json_object_object_get(line, "histograms") : NULL};
        if (entry.item)
            return add_entry(reader, entry, error);
    }
    return input_error(error, "this line holds no trial");
}

static bool read_journal(struct reader *reader, GError **error)
{
    if (!read_context(reader, error))
        return false;
    if (!reader->builder.set->run->format)
        return input_error(error, "the context has no \"poolbench\" object");
    reader->builder.set->run->unfinished = true;
    while (!at_end(reader))
        if (!read_entry(reader, error))
            return false;
    return true;
}

/* Ignores an incomplete last line, which a run leaves if it is killed in the middle of an
 * append. */
static void drop_torn_line(struct reader *reader)
{
    const char *newline = memrchr(reader->at, '\n', (size_t)(reader->end - reader->at));
    if (!newline)
        return;
    json_object *last = json_tokener_parse(newline + 1);
    if (!last)
        reader->end = newline + 1;
    json_object_put(last);
}

static bool read_text(struct reader *reader, bool journal, GError **error)
{
    if (g_str_has_prefix(reader->at, "\xef\xbb\xbf"))
        reader->at += 3;
    if (at_end(reader)) {
        reader->place = NULL;
        return input_error(error, "the file is empty");
    }
    if (journal)
        drop_torn_line(reader);
    if (!g_utf8_validate_len(reader->at, (size_t)(reader->end - reader->at), &reader->place))
        return input_error(error,
                           "this is not UTF-8 text (is it UTF-16, compressed or truncated?)");
    return journal ? read_journal(reader, error) : read_document(reader, error);
}

/* Reports `cause` with the file's name and the remedy. `line` is 0 if no line is at fault. */
static bool refuse(const char *path, size_t line, const char *cause, GError **error)
{
    g_autoptr(GString) message = g_string_new(path);
    if (line)
        g_string_append_printf(message, ", line %zu", line);
    g_string_append_printf(
        message, ": %s; give a whole file as 'poolbench run' or Google Benchmark wrote it", cause);
    g_autofree char *safe = text_for_terminal(message->str);
    return input_error(error, "%s", safe);
}

static bool read_file(const char *path, GString *text, GError **error)
{
    int failure = read_file_up_to(path, (size_t)RESULT_FILE_LIMIT_MB << 20, text);
    g_autofree char *cause =
        failure == EFBIG
            ? g_strdup_printf("the file is past the limit of %d MB", RESULT_FILE_LIMIT_MB)
            : g_strconcat("cannot read it: ", g_strerror(failure), NULL);
    return !failure || refuse(path, 0, cause, error);
}

static bool parse(const char *path, const GString *text, struct saved_run *saved, GError **error)
{
    g_autoptr(GError) cause = NULL;
    struct reader reader = {.at = text->str,
                            .end = text->str + text->len,
                            .tokener = json_tokener_new(),
                            .saved = saved};
    result_builder_start(&reader.builder, path);
    bool ok = read_text(&reader, g_str_has_suffix(path, RESULT_JOURNAL_SUFFIX), &cause);
    json_tokener_free(reader.tokener);
    saved->set = result_builder_finish(&reader.builder);
    if (ok) {
        while (g_ascii_isspace(reader.end[-1]))
            reader.end--;
        saved->journal_length = (size_t)(reader.end - text->str);
        return true;
    }
    g_clear_pointer(&saved->set, result_set_free);
    size_t line = reader.place ? 1 : 0;
    for (const char *c = text->str; reader.place && c < reader.place; c++)
        line += *c == '\n';
    return refuse(path, line, cause->message, error);
}

static bool load(const char *path, struct saved_run *saved, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    return read_file(path, text, error) && parse(path, text, saved, error);
}

struct result_set *result_set_load(const char *path, GError **error)
{
    g_autofree char *journal = g_strconcat(path, RESULT_JOURNAL_SUFFIX, NULL);
    bool only_journal =
        !g_file_test(path, G_FILE_TEST_EXISTS) && g_file_test(journal, G_FILE_TEST_EXISTS);
    struct saved_run saved = {0};
    load(only_journal ? journal : path, &saved, error);
    return saved.set;
}

bool result_set_load_saved(const char *path, struct saved_run *saved, GError **error)
{
    g_autofree char *journal = g_strconcat(path, RESULT_JOURNAL_SUFFIX, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    if (saved->from_journal && !read_file(journal, text, error))
        return false;
    saved->from_journal = memchr(text->str, '\n', text->len) != NULL;
    if (saved->from_journal)
        return parse(journal, text, saved, error);
    return !g_file_test(path, G_FILE_TEST_EXISTS) || load(path, saved, error);
}
