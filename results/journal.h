/* The file beside a result file to which a run appends its trials, and which only one run holds. */
#ifndef RESULTS_JOURNAL_H
#define RESULTS_JOURNAL_H

#include <glib.h>
#include <stdbool.h>

struct journal;

/* An empty, locked journal for the result file at path, if that file may be written too. */
struct journal *journal_open(const char *path, bool force, GError **error);
/* Appends the line and a newline in full, or leaves the journal as it was. */
bool journal_append(struct journal *journal, const char *line, GError **error);
void journal_remove(struct journal *journal);
void journal_close(struct journal *journal);

#endif
