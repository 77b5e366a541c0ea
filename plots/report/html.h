/* Builds HTML in which users' text stays text. */
#ifndef PLOTS_REPORT_HTML_H
#define PLOTS_REPORT_HTML_H

#include <glib.h>

/* Appends markup, in which each %s becomes its argument, escaped, and each %u a number. There are
 * no other conversions. */
void html_add(GString *html, const char *markup, ...) G_GNUC_PRINTF(2, 3);

/* A case's name or a spec, which may wrap after each slash, comma and colon. */
void html_add_name(GString *html, const char *name);

/* A list of texts, or nothing if there are none. */
void html_add_list(GString *html, const GPtrArray *texts);

#endif
