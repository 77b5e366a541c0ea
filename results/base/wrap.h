/* Word wrapping, for terminals and for figures. */
#ifndef RESULTS_BASE_WRAP_H
#define RESULTS_BASE_WRAP_H

#include <glib.h>
#include <stdio.h>

enum { WRAP_COLUMNS = 100 };

/* Where the first line of valid UTF-8 ends, if it may be `room` wide: after one of the `breaks`
 * characters if possible, else within a word. The line holds at least one character. */
const char *wrap_line_end(const char *text, double room, double (*width)(gunichar),
                          const char *breaks);

/* Prints text, made inert, in lines of WRAP_COLUMNS. The first line is indented by `indent`, of
 * which the caller has already filled `used` columns, and the others by `hang` more. */
void wrap_print(const char *text, int used, int indent, int hang, FILE *out);

#endif
