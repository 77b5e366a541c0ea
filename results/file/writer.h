/* Writes a result file. Each trial goes at once to PATH.journal, as one line of JSON, so that a
 * run that dies loses nothing; PATH itself is only ever replaced whole. */
#ifndef RESULTS_FILE_WRITER_H
#define RESULTS_FILE_WRITER_H

#include "results/model/context.h"
#include "results/model/row.h"
#include "results/model/status.h"

struct result_writer;

/* Takes the context, also when it fails. Refuses, without harming what is there: an existing file
 * or journal unless force is set, a journal that another run holds, anything but a regular file,
 * and an unwritable place. */
struct result_writer *result_writer_open(const char *path, bool force, struct run_context *context,
                                         GError **error);

/* Given each trial of the journal: a row with its round and figures, a failure, or neither for an
 * explanation. `name` is CASE/POOL. */
typedef void (*result_replay_fn)(void *data, const char *name, const struct row *row,
                                 const struct failure *failure);
/* Goes on from the journal of an unfinished run. Nothing changes on disk until a trial is added. */
struct result_writer *result_writer_resume(const char *path, result_replay_fn replay, void *data,
                                           GError **error);

/* Borrowed. Changes reach the file, but not the journal. */
struct run_context *result_writer_context(struct result_writer *writer);

/* `name` is CASE/POOL, and in the context's plan. A row needs a real_time and a new round. */
bool result_writer_add_row(struct result_writer *writer, const char *name,
                           const struct row_settings *settings, const struct row *row,
                           GError **error);
/* Leaves a row that has no histograms out of the file. It stays in the journal. */
void result_writer_drop_row(struct result_writer *writer, const char *name, int round);
bool result_writer_add_failure(struct result_writer *writer, const char *name,
                               const struct failure *failure, GError **error);
bool result_writer_add_explanation(struct result_writer *writer, const char *name,
                                   const struct explanation *explanation, GError **error);

/* For the journal alone, in case the run never finishes. */
bool result_writer_add_conditions(struct result_writer *writer, const struct facts *fitness,
                                  const struct facts *warnings, GError **error);

/* Whether the file can take rounds beyond those that were planned. */
bool result_writer_has_room(const struct result_writer *writer);

/* Writes PATH, then removes the journal if the run is complete. */
bool result_writer_finish(struct result_writer *writer, bool complete, GError **error);
/* Without a finish, the journal stays unless it holds no trial. */
void result_writer_free(struct result_writer *writer);

#endif
