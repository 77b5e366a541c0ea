/* Reads result files and journals. */
#ifndef RESULTS_FILE_READER_H
#define RESULTS_FILE_READER_H

#include "results/file/journal.h"

/* Reads a result file. Reads a journal instead if `path` names one, or if only PATH.journal exists.
 * If the file cannot be used, returns NULL and sets *error to the reason and the remedy. */
struct result_set *result_set_load(const char *path, GError **error);

/* The arguments and results of result_set_load_saved. */
struct saved_run {
    /* Called for each trial, after the trial has been validated. A result file keeps a pool's
     * histograms apart from its rows, so they come in an entry whose `item` is NULL. `name` is
     * CASE/POOL; it may be NULL for a failure. `visit` may be NULL. */
    bool (*visit)(void *data, const char *name, struct journal_entry entry, GError **error);
    void *data;
    /* On entry, says whether to try the journal. On return, says whether the journal was used. */
    bool from_journal;
    size_t journal_length;  /* The offset at which the journal's last complete entry ends. */
    struct result_set *set; /* NULL if no run was saved. */
};

/* Reads the journal of the result file at `path`. If the journal has no whole line, its run died
 * before saving anything, so this reads the result file instead. */
bool result_set_load_saved(const char *path, struct saved_run *saved, GError **error);

#endif
