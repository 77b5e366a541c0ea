#include "results/file/reopen.h"

#include "results/base/error.h"
#include "results/file/context_json.h"
#include "results/file/journal.h"
#include "results/file/values.h"

/* Appends each item as a journal line. A pool's merged histograms are written with its first row
 * and then removed from `histograms`, so that they appear only once. */
static void append_items(GString *journal, json_object *items, enum journal_kind kind,
                         json_object *histograms)
{
    for (size_t i = 0; i < json_count(items); i++) {
        json_object *item = json_object_array_get_idx(items, i);
        const char *name = field_text(item, "name");
        json_object *merged = name ? json_object_object_get(histograms, name) : NULL;
        g_autofree char *text = json_line(item), *line = journal_line(kind, text, merged);
        g_string_append_printf(journal, "%s\n", line);
        if (merged)
            json_object_object_del(histograms, name);
    }
}

bool reopen_as_journal(const char *path, const struct run_context *context, GError **error)
{
    g_autoptr(json_object) file = json_object_from_file(path);
    if (!file)
        return input_error(error, "cannot read '%s' again; resume the file as poolbench wrote it",
                           path);
    g_autoptr(json_object) object = context_to_json(context);
    g_autofree char *first_line = json_line(object);
    g_autoptr(GString) journal = g_string_append_c(g_string_new(first_line), '\n');
    append_items(journal, json_object_object_get(file, "benchmarks"), JOURNAL_ROW,
                 json_object_object_get(file, "histograms"));
    append_items(journal, json_object_object_get(file, "failures"), JOURNAL_FAILURE, NULL);
    append_items(journal, json_object_object_get(file, "explanations"), JOURNAL_EXPLANATION, NULL);

    /* Write atomically and durably: the result file is removed as soon as the journal has a new
     * trial. */
    g_autofree char *journal_path = g_strconcat(path, RESULT_JOURNAL_SUFFIX, NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(journal_path, journal->str, (gssize)journal->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                    0666, &cause) ||
           input_error(error, "%s", cause->message);
}
