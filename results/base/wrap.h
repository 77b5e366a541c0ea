/* Word wrapping, for terminals and for figures. */
#ifndef RESULTS_BASE_WRAP_H
#define RESULTS_BASE_WRAP_H

#include <glib.h>
#include <stdio.h>

enum { WRAP_COLUMNS = 100 };

/* Returns the end of the first line of `text` (valid UTF-8) that fits in `room`. The line ends
 * after one of the `breaks` characters if possible, and always holds at least one character. */
const char *wrap_line_end(const char *text, double room, double (*width)(gunichar),
                          const char *breaks);

/* Escapes the text and prints it in lines of WRAP_COLUMNS. The first line starts at column
 * `indent`, and later lines at `indent` + `hang`. `used` is the number of columns that the caller
 * has already printed on the first line. */
void wrap_print(const char *text, int used, int indent, int hang, FILE *out);

#endif
