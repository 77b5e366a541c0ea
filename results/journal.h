/* The file beside a result file to which a run appends its trials, and which only one run holds. */
#ifndef RESULTS_JOURNAL_H
#define RESULTS_JOURNAL_H

#include <glib.h>
#include <stdbool.h>

struct journal;

enum journal_mode { JOURNAL_CREATE, JOURNAL_OVERWRITE, JOURNAL_CONTINUE };

/* The locked journal for the result file at path, if that file may be written too. It is empty
 * unless it is continued. */
struct journal *journal_open(const char *path, enum journal_mode mode, GError **error);
/* The whole lines of a continued journal, or NULL. The next append overwrites a torn one. */
GStrv journal_read(struct journal *journal, GError **error);
/* Appends the line and a newline in full, or leaves at most a torn line, which readers ignore. */
bool journal_append(struct journal *journal, const char *line, GError **error);
void journal_remove(struct journal *journal);
void journal_close(struct journal *journal);

#endif
