/* Writes a result file. Each trial goes at once to PATH.journal, as one line of JSON, so that a
 * run that dies loses nothing; PATH itself is only ever replaced whole. */
#ifndef RESULTS_FILE_WRITER_H
#define RESULTS_FILE_WRITER_H

#include <glib.h>
#include <json.h>
#include <stdbool.h>

struct result_writer;

/* Each function takes the JSON objects that it is given, also when it fails. Numbers that are not
 * finite are left out. */

/* Refuses, without harming what is there: an existing file or journal unless force is set, a
 * journal that another run holds, anything but a regular file, and an unwritable place. */
struct result_writer *result_writer_open(const char *path, bool force, json_object *context,
                                         GError **error);

/* Given each line of the journal after the first, once the writer has accepted it. */
typedef void (*result_replay_fn)(void *data, json_object *line);
/* Goes on from the journal of an unfinished run. Nothing changes on disk until a trial is added. */
struct result_writer *result_writer_resume(const char *path, result_replay_fn replay, void *data,
                                           GError **error);

/* Borrowed. Changes reach the file, but not the journal. */
json_object *result_writer_context(struct result_writer *writer);

/* The row needs case, pool, name (CASE/POOL), a finite real_time, and a repetition_index new to
 * that name. histograms is NULL or {"wait": base64, ...} for this trial. */
bool result_writer_add_row(struct result_writer *writer, json_object *row, json_object *histograms,
                           GError **error);
/* The failure needs case, pool and status. */
bool result_writer_add_failure(struct result_writer *writer, json_object *failure, GError **error);
bool result_writer_add_explanation(struct result_writer *writer, json_object *explanation,
                                   GError **error);

/* {"fitness", "warnings"} so far, for the journal alone, in case the run never finishes. */
bool result_writer_add_conditions(struct result_writer *writer, json_object *conditions,
                                  GError **error);

/* Whether the file can take rounds beyond those that were planned. */
bool result_writer_has_room(const struct result_writer *writer);

/* Writes PATH, then removes the journal if the run is complete. */
bool result_writer_finish(struct result_writer *writer, bool complete, GError **error);
/* Without a finish, the journal stays unless it holds no trial. */
void result_writer_free(struct result_writer *writer);

#endif
