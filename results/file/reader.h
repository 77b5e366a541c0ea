/* Reads result files and journals. */
#ifndef RESULTS_FILE_READER_H
#define RESULTS_FILE_READER_H

#include "results/file/journal.h"

/* Reads a result file, or a journal if path names one or if only PATH.journal exists.
 * NULL, with the cause and the cure in *error, for a file that cannot be used. */
struct result_set *result_set_load(const char *path, GError **error);

/* Given each trial of a journal, once it has been checked. `context` is from the first line. */
typedef bool journal_visitor(void *data, struct run_context *context, struct journal_entry entry,
                             GError **error);
/* Loads the journal of the file at path, and shows `visit` its trials. *length becomes the offset
 * at which its last whole entry ends. */
struct result_set *result_set_load_journal(const char *path, journal_visitor *visit, void *data,
                                           size_t *length, GError **error);

#endif
