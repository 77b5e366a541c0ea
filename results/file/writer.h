/* Writes a result file. Each trial goes at once to PATH.journal, as one line of JSON, so that a
 * run that dies loses nothing; PATH itself is only ever replaced whole. */
#ifndef RESULTS_FILE_WRITER_H
#define RESULTS_FILE_WRITER_H

#include "results/model/result_set.h"
#include "results/model/row.h"

struct result_writer;

/* Takes ownership of the context, even on failure. Fails if the path is not writable, is not a
 * regular file, or has a journal that another run holds. Unless `force` is set, also fails if the
 * file or its journal exists. These refusals leave existing files untouched. */
struct result_writer *result_writer_open(const char *path, bool force, struct run_context *context,
                                         GError **error);

enum resume_mode {
    RESUME_TO_READ,   /* Takes no lock and writes nothing. */
    RESUME_TO_FINISH, /* Takes the lock if the run is unfinished. */
    RESUME_TO_EXTEND, /* Takes the lock even if the run is finished. */
};

/* Opens the run that is saved at `path` or in its journal, and sets *set to its trials. The writer
 * takes over the set's context, so (*set)->run is NULL. If no run is saved there, *set and the
 * writer's context are NULL. Fails if another run holds the lock.
 *
 * Only a writer that holds the lock may write. The saved trials do not change on disk until a trial
 * is added. */
struct result_writer *result_writer_resume(const char *path, enum resume_mode mode,
                                           struct result_set **set, GError **error);
/* Turns a finished run back into an unfinished one, by writing its context and trials as a journal.
 * The writer must come from RESUME_TO_EXTEND. */
bool result_writer_reopen(struct result_writer *writer, GError **error);

/* Returns the context, which the writer still owns. Changes to the context are saved in the result
 * file, but not in the journal. */
struct run_context *result_writer_context(struct result_writer *writer);

/* `name` is CASE/POOL, and must be in the plan. The row must have a real_time, and a round that the
 * pool has not had yet. */
bool result_writer_add_row(struct result_writer *writer, const char *name,
                           const struct row_settings *settings, const struct row *row,
                           GError **error);
/* Leaves a row out of the result file, though the row stays in the journal. The row must have no
 * histograms, because they would already have been merged with the others. */
void result_writer_drop_row(struct result_writer *writer, const char *name, int round);
bool result_writer_add_failure(struct result_writer *writer, const char *name,
                               const struct failure *failure, GError **error);
bool result_writer_add_explanation(struct result_writer *writer, const char *name,
                                   const struct explanation *explanation, GError **error);

bool result_writer_has_explanation(const struct result_writer *writer, const char *name);

/* Appends the context's `fitness` and `warnings` to the journal, in case the run never finishes. */
bool result_writer_add_conditions(struct result_writer *writer, const struct run_context *context,
                                  GError **error);

/* Whether the journal has room for more rounds than were planned. */
bool result_writer_has_room(const struct result_writer *writer);

/* Writes PATH, then removes the journal if the run is complete. */
bool result_writer_finish(struct result_writer *writer, bool complete, GError **error);
/* If result_writer_finish was not called, the journal stays on disk unless it holds no trial. */
void result_writer_free(struct result_writer *writer);

#endif
