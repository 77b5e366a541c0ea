/* Turns a finished run back into an unfinished one, so that it can be given more rounds. */
#ifndef RESULTS_FILE_REOPEN_H
#define RESULTS_FILE_REOPEN_H

#include "results/model/context.h"

/* Writes a journal that holds `context` and all the trials in the result file at `path`. The result
 * file is not changed. */
bool reopen_as_journal(const char *path, const struct run_context *context, GError **error);

#endif
