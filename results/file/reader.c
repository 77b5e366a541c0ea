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
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

struct reader {
    const char *at, *end;
    /* Points to the start of the latest token or value, so that an error can give its line. */
    const char *place;
    json_tokener *tokener;
    struct result_builder builder;
    bool has_benchmarks;
    journal_visitor *visit; /* The visitor is NULL unless a run is being resumed. */
    void *data;
    const char *entries_end; /* Points to the end of a journal's last complete entry. */
};

typedef bool member_reader(struct reader *reader, const char *key, GError **error);
typedef bool part_adder(struct result_builder *builder, json_object *part, GError **error);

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

/* Reads one value and passes it to `add`, or skips it if `add` is NULL. */
static bool read_part(struct reader *reader, part_adder *add, GError **error)
{
    json_object *part = NULL;
    bool ok = read_value(reader, &part, error) && (!add || add(&reader->builder, part, error));
    json_object_put(part);
    return ok;
}

static bool read_array(struct reader *reader, part_adder *add, GError **error)
{
    if (!expect(reader, '[', "a JSON array", error))
        return false;
    if (accept(reader, ']'))
        return true;
    do {
        if (!read_part(reader, add, error))
            return false;
    } while (accept(reader, ','));
    return expect(reader, ']', "',' or ']'", error);
}

static bool read_member(struct reader *reader, member_reader *read, GError **error)
{
    json_object *key = NULL;
    bool ok = read_value(reader, &key, error);
    if (ok && !json_object_is_type(key, json_type_string))
        ok = input_error(error, "expected a key in quotes");
    ok =
        ok && expect(reader, ':', "':'", error) && read(reader, json_object_get_string(key), error);
    json_object_put(key);
    return ok;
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

static bool add_row(struct result_builder *builder, json_object *row, GError **error)
{
    return is_imported(builder->set, row) ? gbench_import_row(builder, row, error)
                                          : result_builder_add_row(builder, row, error);
}

static bool read_histograms(struct reader *reader, const char *name, GError **error)
{
    json_object *histograms = NULL;
    bool ok = read_value(reader, &histograms, error) &&
              result_builder_add_histograms(&reader->builder, name, histograms, error);
    json_object_put(histograms);
    return ok;
}

static bool read_section(struct reader *reader, const char *key, GError **error)
{
    if (strcmp(key, "context") == 0)
        return read_part(reader, result_builder_add_context, error);
    if (strcmp(key, "benchmarks") == 0) {
        reader->has_benchmarks = true;
        return read_array(reader, add_row, error);
    }
    if (strcmp(key, "failures") == 0)
        return read_array(reader, result_builder_add_failure, error);
    if (strcmp(key, "explanations") == 0)
        return read_array(reader, result_builder_add_explanation, error);
    if (strcmp(key, "histograms") == 0)
        return read_object(reader, read_histograms, error);
    return read_part(reader, NULL, error);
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

static bool add_conditions(struct result_builder *builder, json_object *conditions, GError **error)
{
    (void)error;
    conditions_from_json(builder->set->run, conditions);
    return true;
}

static bool read_entry(struct reader *reader, GError **error)
{
    static part_adder *const adders[] = {add_row, result_builder_add_failure,
                                         result_builder_add_explanation, add_conditions};
    g_autoptr(json_object) line = NULL;
    if (!read_value(reader, &line, error))
        return false;
    struct journal_entry entry = {.histograms = json_object_object_get(line, "histograms")};
    for (int kind = 0; kind < JOURNAL_KINDS && !entry.item; kind++) {
        entry.kind = kind;
        entry.item = field_of_type(line, journal_keys[kind], json_type_object);
    }
    struct result_builder *builder = &reader->builder;
    if (!entry.item)
        return input_error(error, "this line holds no trial");
    return adders[entry.kind](builder, entry.item, error) &&
           (entry.kind != JOURNAL_ROW || !entry.histograms ||
            result_builder_add_histograms(builder, field_text(entry.item, "name"), entry.histograms,
                                          error)) &&
           (!reader->visit || reader->visit(reader->data, builder->set->run, entry, error));
}

static bool read_journal(struct reader *reader, GError **error)
{
    if (!read_part(reader, result_builder_add_context, error))
        return false;
    if (!reader->builder.set->run->format)
        return input_error(error, "the context has no \"poolbench\" object");
    reader->builder.set->run->unfinished = true;
    while (!at_end(reader))
        if (!read_entry(reader, error))
            return false;
    for (reader->entries_end = reader->end; g_ascii_isspace(reader->entries_end[-1]);)
        reader->entries_end--;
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

static bool read_file(const char *path, GString *text, GError **error)
{
    int failure = read_file_up_to(path, (size_t)RESULT_FILE_LIMIT_MB << 20, text);
    if (failure == EFBIG)
        return input_error(error, "the file is past the limit of %d MB", RESULT_FILE_LIMIT_MB);
    return !failure || input_error(error, "cannot read it: %s", g_strerror(failure));
}

static void explain(const char *path, const char *text, const char *place, const GError *cause,
                    GError **error)
{
    g_autoptr(GString) message = g_string_new(path);
    if (place) {
        size_t line = 1;
        for (; text < place; text++)
            line += *text == '\n';
        g_string_append_printf(message, ", line %zu", line);
    }
    g_string_append_printf(
        message, ": %s; give a whole file as 'poolbench run' or Google Benchmark wrote it",
        cause->message);
    g_autofree char *safe = text_for_terminal(message->str);
    g_set_error_literal(error, INPUT_ERROR, 0, safe);
}

static struct result_set *load(const char *path, journal_visitor *visit, void *data, size_t *length,
                               GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) cause = NULL;
    if (!read_file(path, text, &cause)) {
        explain(path, NULL, NULL, cause, error);
        return NULL;
    }

    struct reader reader = {.at = text->str,
                            .end = text->str + text->len,
                            .tokener = json_tokener_new(),
                            .visit = visit,
                            .data = data};
    result_builder_start(&reader.builder, path);
    bool ok = read_text(&reader, g_str_has_suffix(path, RESULT_JOURNAL_SUFFIX), &cause);
    json_tokener_free(reader.tokener);
    struct result_set *set = result_builder_finish(&reader.builder);
    if (ok && length)
        *length = (size_t)(reader.entries_end - text->str);
    if (ok)
        return set;
    explain(path, text->str, reader.place, cause, error);
    result_set_free(set);
    return NULL;
}

struct result_set *result_set_load(const char *path, GError **error)
{
    g_autofree char *journal = g_strconcat(path, RESULT_JOURNAL_SUFFIX, NULL);
    bool only_journal =
        !g_file_test(path, G_FILE_TEST_EXISTS) && g_file_test(journal, G_FILE_TEST_EXISTS);
    return load(only_journal ? journal : path, NULL, NULL, NULL, error);
}

struct result_set *result_set_load_journal(const char *path, journal_visitor *visit, void *data,
                                           size_t *length, GError **error)
{
    g_autofree char *journal = g_strconcat(path, RESULT_JOURNAL_SUFFIX, NULL);
    return load(journal, visit, data, length, error);
}
