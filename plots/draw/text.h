/* Escapes, measures and wraps arbitrary text for use in a figure. */
#ifndef PLOTS_DRAW_TEXT_H
#define PLOTS_DRAW_TEXT_H

#include <glib.h>

/* Appends the text as a gnuplot string literal, escaped so that it cannot run a command. The script
 * must set the utf8 encoding and a noenhanced terminal. */
void text_append_quoted(GString *script, const char *text);

/* Estimates the width of a line in units of the font's size, erring on the wide side. */
double text_ems(const char *text);

/* Splits text into lines at most `ems` wide, after a space or a comma if possible. The result is
 * cut off after 16 lines. The caller frees the lines with g_strfreev. */
char **text_wrap(const char *text, double ems);

/* Appends a CSV row with a cell for each letter of `types`: 's' takes a string and 'g' a double. A
 * double that is not finite leaves its cell empty. */
void text_append_csv_row(GString *csv, const char *types, ...);

#endif
