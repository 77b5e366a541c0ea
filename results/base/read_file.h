/* Reads a user's file up to a size limit, because the path may name an endless pipe or device. */
#ifndef RESULTS_BASE_READ_FILE_H
#define RESULTS_BASE_READ_FILE_H

#include <glib.h>

/* Reads the file into `text`, which must be empty. Returns 0 or an errno. The errno is EFBIG if the
 * file has more than `limit` bytes. */
int read_file_up_to(const char *path, size_t limit, GString *text);

#endif
