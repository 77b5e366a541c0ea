/* Writes a result file. Each trial goes at once to PATH.journal, as one line of JSON, so that a
 * run that dies loses nothing; PATH itself is only ever replaced whole. */
#ifndef RESULTS_FILE_WRITER_H
#define RESULTS_FILE_WRITER_H

#include "results/model/context.h"
#include "results/model/row.h"
#include "results/model/status.h"

struct result_writer;

/* Takes ownership of the context, even on failure. Fails if the path is not writable, is not a
 * regular file, or has a journal that another run holds. Unless `force` is set, also fails if the
 * file or its journal exists. These refusals leave existing files untouched. */
struct result_writer *result_writer_open(const char *path, bool force, struct run_context *context,
                                         GError **error);

/* Called for each trial in the journal. For a timed trial, `row` has the round and figures; for a
 * failed trial, `failure` is set. Both are NULL for an explanation. `name` is CASE/POOL. */
typedef void (*result_replay_fn)(void *data, const char *name, const struct row *row,
                                 const struct failure *failure);
/* Continues an unfinished run from its journal. Nothing changes on disk until a trial is added. */
struct result_writer *result_writer_resume(const char *path, result_replay_fn replay, void *data,
                                           GError **error);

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

/* Saves the machine's conditions in the journal only, in case the run never finishes. */
bool result_writer_add_conditions(struct result_writer *writer, const struct facts *fitness,
                                  const struct facts *warnings, GError **error);

/* Whether the file is small enough to take more rounds than were planned. */
bool result_writer_has_room(const struct result_writer *writer);

/* Writes PATH, then removes the journal if the run is complete. */
bool result_writer_finish(struct result_writer *writer, bool complete, GError **error);
/* If result_writer_finish was not called, the journal stays on disk unless it holds no trial. */
void result_writer_free(struct result_writer *writer);

#endif
