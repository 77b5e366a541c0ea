/* Any text, made safe and made to fit in a figure. */
#ifndef PLOTS_TEXT_H
#define PLOTS_TEXT_H

#include <glib.h>

/* Appends a gnuplot string literal that shows the text and can do nothing else. The script must
 * set the utf8 encoding and a noenhanced terminal. */
void text_append_quoted(GString *script, const char *text);

/* Lines of at most width columns, broken after a space or a comma where there is one. A text of
 * more than a few lines is cut short. The caller frees them with g_strfreev. */
char **text_wrap(const char *text, size_t width);

#endif
