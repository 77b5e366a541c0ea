/* The file beside a result file to which a run appends its trials, and which only one run holds. */
#ifndef RESULTS_FILE_JOURNAL_H
#define RESULTS_FILE_JOURNAL_H

#include <glib.h>
#include <json.h>
#include <stdbool.h>

#include "results/model/result_set.h"

struct journal;

/* A run plans for no more than the first, and a journal never passes the second, so that it and the
 * slightly larger result file can both be read again. */
enum {
    JOURNAL_PLANNED_MB = RESULT_FILE_LIMIT_MB - 64,
    JOURNAL_LIMIT_MB = RESULT_FILE_LIMIT_MB - 32,
};

/* Each line after the context is an object with one of these keys. */
enum journal_kind {
    JOURNAL_ROW,
    JOURNAL_FAILURE,
    JOURNAL_EXPLANATION,
    JOURNAL_CONDITIONS,
    JOURNAL_KINDS
};
extern const char *const journal_keys[JOURNAL_KINDS];

struct journal_entry {
    enum journal_kind kind;
    json_object *item;
    json_object *histograms; /* A row's, or NULL. */
};

/* The line for an item that is already text. `histograms` may be NULL. */
char *journal_line(enum journal_kind kind, const char *item, json_object *histograms);

enum journal_mode { JOURNAL_CREATE, JOURNAL_OVERWRITE, JOURNAL_CONTINUE };

/* Sets *path to the first of STEM.json, STEM-2.json and so on that is free, and keeps other runs
 * from it with an empty journal. False if none can be made there, for which journal_open has the
 * reason. */
bool journal_reserve(const char *stem, char **path);
/* The locked journal for the result file at path, if that file may be written too. It is empty
 * unless it is continued. */
struct journal *journal_open(const char *path, enum journal_mode mode, GError **error);
/* Makes appends follow the entry that ends at this offset, and overwrite whatever is after it. */
void journal_continue_at(struct journal *journal, size_t length);
/* Appends the line and a newline in full, or leaves at most a torn line, which readers ignore. */
bool journal_append(struct journal *journal, const char *line, GError **error);
/* Whether it is still below JOURNAL_PLANNED_MB. */
bool journal_has_room(const struct journal *journal);
void journal_remove(struct journal *journal);
void journal_close(struct journal *journal);

#endif
