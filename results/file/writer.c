#include "results/file/writer.h"

#include "results/base/error.h"
#include "results/file/context_json.h"
#include "results/file/document.h"
#include "results/file/reader.h"
#include "results/file/row_json.h"
#include "results/file/values.h"

#include <unistd.h>

struct result_writer {
    char *path;
    struct journal *journal;
    struct run_context *context;
    struct document *document;
    bool keep_journal;
};

static struct result_writer *writer_new(const char *path, struct journal *journal,
                                        struct run_context *context, struct document *document)
{
    struct result_writer *writer = g_new(struct result_writer, 1);
    *writer = (struct result_writer){g_strdup(path), journal, context,
                                     document ? document : document_new(context), false};
    context->format = RESULT_FORMAT;
    context->unfinished = true;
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
    struct result_writer *writer = writer_new(path, journal, context, NULL);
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

/* Takes ownership of `item`, and of `histograms`, which may be NULL. */
static bool add_line(struct result_writer *writer, enum journal_kind kind, json_object *item,
                     json_object *histograms, GError **error)
{
    g_autofree char *text = json_line(item), *line = journal_line(kind, text, histograms);
    bool added = document_add(writer->document, (struct journal_entry){kind, item, histograms},
                              text, error) &&
                 journal_append(writer->journal, line, error);
    json_object_put(item);
    json_object_put(histograms);
    /* Remove any old result file. If this run were killed, readers would load that file instead of
     * the journal. */
    if (added && kind != JOURNAL_CONDITIONS) {
        unlink(writer->path);
        writer->keep_journal = true;
    }
    return added;
}

/* Finds the planned case of `name` (CASE/POOL), and sets *label to the pool's label. Returns NULL
 * if the name is not in the plan. */
static const struct planned_case *find_case(struct result_writer *writer, const char *name,
                                            const char **label, GError **error)
{
    const struct plan_place *place = document_find(writer->document, name, error);
    if (!place)
        return NULL;
    const struct planned_case *planned =
        &g_array_index(writer->context->plan, struct planned_case, place->case_index);
    *label = planned->pools[place->pool_index];
    return planned;
}

bool result_writer_add_row(struct result_writer *writer, const char *name,
                           const struct row_settings *settings, const struct row *row,
                           GError **error)
{
    const char *label;
    const struct planned_case *planned = find_case(writer, name, &label, error);
    return planned &&
           add_line(writer, JOURNAL_ROW, row_to_json(planned, label, settings, row),
                    row->histograms.count ? facts_to_json(&row->histograms) : NULL, error);
}

void result_writer_drop_row(struct result_writer *writer, const char *name, int round)
{
    document_drop_row(writer->document, name, round);
}

bool result_writer_add_failure(struct result_writer *writer, const char *name,
                               const struct failure *failure, GError **error)
{
    const char *label;
    const struct planned_case *planned = find_case(writer, name, &label, error);
    return planned &&
           add_line(writer, JOURNAL_FAILURE, failure_to_json(planned, label, failure), NULL, error);
}

bool result_writer_add_explanation(struct result_writer *writer, const char *name,
                                   const struct explanation *explanation, GError **error)
{
    const char *label;
    const struct planned_case *planned = find_case(writer, name, &label, error);
    return planned && add_line(writer, JOURNAL_EXPLANATION,
                               explanation_to_json(planned, label, explanation), NULL, error);
}

bool result_writer_add_conditions(struct result_writer *writer, const struct facts *fitness,
                                  const struct facts *warnings, GError **error)
{
    return add_line(writer, JOURNAL_CONDITIONS,
                    conditions_into_json(fitness, warnings, json_object_new_object()), NULL, error);
}

struct resumption {
    struct document *document; /* The document is created when the first entry is read. */
    result_replay_fn replay;
    void *data;
};

static bool resume_entry(void *data, struct run_context *context, struct journal_entry entry,
                         GError **error)
{
    struct resumption *self = data;
    json_object *item = entry.item;
    self->document = self->document ? self->document : document_new(context);
    /* Rows from a reopened file already have these keys. Remove them, or they would be added
     * twice. */
    json_object_object_del(item, METRIC_FAMILY_INDEX);
    json_object_object_del(item, METRIC_PER_FAMILY_INSTANCE_INDEX);
    json_object_object_del(item, METRIC_REPETITIONS);
    g_autofree char *text = json_line(item);
    if (!document_add(self->document, entry, text, error))
        return false;
    if (entry.kind == JOURNAL_ROW) {
        struct row row = {.round = (int)field_number(item, METRIC_REPETITION_INDEX)};
        facts_from_json(&row.figures, item, NULL);
        self->replay(self->data, field_text(item, "name"), &row, NULL);
        row_clear(&row);
    } else if (entry.kind == JOURNAL_FAILURE) {
        struct failure failure = failure_from_json(item);
        g_autofree char *name =
            g_strjoin("/", field_text(item, "case"), field_text(item, "pool"), NULL);
        self->replay(self->data, name, NULL, &failure);
        failure_clear(&failure);
    } else if (entry.kind == JOURNAL_EXPLANATION) {
        self->replay(self->data, field_text(item, "name"), NULL, NULL);
    }
    return true;
}

struct result_writer *result_writer_resume(const char *path, result_replay_fn replay, void *data,
                                           GError **error)
{
    struct journal *journal = journal_open(path, JOURNAL_CONTINUE, error);
    struct resumption resumption = {NULL, replay, data};
    size_t length = 0;
    struct result_set *set =
        journal ? result_set_load_journal(path, resume_entry, &resumption, &length, error) : NULL;
    if (!set) {
        g_clear_pointer(&resumption.document, document_free);
        g_clear_pointer(&journal, journal_close);
        return NULL;
    }
    journal_continue_at(journal, length);
    struct result_writer *writer =
        writer_new(path, journal, g_steal_pointer(&set->run), resumption.document);
    writer->keep_journal = true;
    result_set_free(set);
    return writer;
}

bool result_writer_finish(struct result_writer *writer, bool complete, GError **error)
{
    writer->context->unfinished = !complete;
    g_autoptr(GString) text = document_text(writer->document, writer->context);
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

void result_writer_free(struct result_writer *writer)
{
    if (!writer)
        return;
    if (!writer->keep_journal)
        journal_remove(writer->journal);
    journal_close(writer->journal);
    document_free(writer->document);
    run_context_free(writer->context);
    g_free(writer->path);
    g_free(writer);
}
