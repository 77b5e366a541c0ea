/* The journal is a file beside the result file, to which a run appends its trials. A run locks its
 * journal, so only one run at a time can write a result file. */
#ifndef RESULTS_FILE_JOURNAL_H
#define RESULTS_FILE_JOURNAL_H

#include <glib.h>
#include <json.h>
#include <stdbool.h>

#include "results/model/result_set.h"

struct journal;

/* A run plans for at most JOURNAL_PLANNED_MB, and appends fail past JOURNAL_LIMIT_MB. The margins
 * keep both the journal and the slightly larger result file within the reader's limit. */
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
    /* The histograms of the pool that `item` names, or NULL. Only a row has them. */
    json_object *histograms;
};

/* Returns the journal line for `item`, which is JSON text. `histograms` may be NULL. */
char *journal_line(enum journal_kind kind, const char *item, json_object *histograms);

enum journal_mode { JOURNAL_CREATE, JOURNAL_OVERWRITE, JOURNAL_CONTINUE };

/* Sets *path to the first free name among STEM.json, STEM-2.json and so on, and reserves it by
 * creating an empty journal. Returns false if that fails; journal_open then reports the reason. */
bool journal_reserve(const char *stem, char **path);
/* Opens and locks the journal of the result file at `path`, after checking that the result file may
 * be written too. The journal is emptied unless the mode is JOURNAL_CONTINUE. */
struct journal *journal_open(const char *path, enum journal_mode mode, GError **error);
/* Makes the next append start after the entry that ends at offset `length`. That append discards
 * the rest of the file. */
void journal_continue_at(struct journal *journal, size_t length);
/* Appends the line and a newline. A failure leaves at most one partial line, which readers
 * ignore. */
bool journal_append(struct journal *journal, const char *line, GError **error);
/* Replaces the journal's contents with `lines`, atomically and durably, and keeps the lock. */
bool journal_replace(struct journal *journal, const GString *lines, GError **error);
/* Whether the journal is still below JOURNAL_PLANNED_MB. */
bool journal_has_room(const struct journal *journal);
void journal_remove(struct journal *journal);
void journal_close(struct journal *journal);

#endif
