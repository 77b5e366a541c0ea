/* Reads result files and journals. */
#ifndef RESULTS_FILE_READER_H
#define RESULTS_FILE_READER_H

#include "results/file/journal.h"

/* Reads a result file. Reads a journal instead if `path` names one, or if only PATH.journal exists.
 * If the file cannot be used, returns NULL and sets *error to the reason and the remedy. */
struct result_set *result_set_load(const char *path, GError **error);

/* The visitor is called for each entry of a journal, after the entry has been validated. `context`
 * comes from the journal's first line. */
typedef bool journal_visitor(void *data, struct run_context *context, struct journal_entry entry,
                             GError **error);
/* Loads the journal of the result file at `path`, and calls `visit` for each entry. Sets *length to
 * the offset at which the last complete entry ends. */
struct result_set *result_set_load_journal(const char *path, journal_visitor *visit, void *data,
                                           size_t *length, GError **error);

#endif
