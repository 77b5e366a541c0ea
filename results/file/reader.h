/* Reads result files and journals. */
#ifndef RESULTS_FILE_READER_H
#define RESULTS_FILE_READER_H

#include "results/model/result_set.h"

/* Reads a result file, or a journal if path names one or if only PATH.journal exists.
 * NULL, with the cause and the cure in *error, for a file that cannot be used. */
struct result_set *result_set_load(const char *path, GError **error);

#endif
