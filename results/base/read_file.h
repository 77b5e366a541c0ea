/* Reads a user's file, which may be a pipe or a device without end. */
#ifndef RESULTS_BASE_READ_FILE_H
#define RESULTS_BASE_READ_FILE_H

#include <glib.h>

/* Fills the empty `text`. Returns 0 or an errno, which is EFBIG past `limit` bytes. */
int read_file_up_to(const char *path, size_t limit, GString *text);

#endif
