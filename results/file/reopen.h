/* Turns a finished run back into an unfinished one, so that it can be given more rounds. */
#ifndef RESULTS_FILE_REOPEN_H
#define RESULTS_FILE_REOPEN_H

#include "results/model/context.h"

/* Writes a journal that holds `context` and all the trials in the file at `path`. The file
 * stays. */
bool reopen_as_journal(const char *path, const struct run_context *context, GError **error);

#endif
