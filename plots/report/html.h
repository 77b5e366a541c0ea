/* Builds HTML in which users' text stays text. */
#ifndef PLOTS_REPORT_HTML_H
#define PLOTS_REPORT_HTML_H

#include "results/print/page.h"

/* Appends markup, in which each %s becomes its argument, escaped, and each %u a number. There are
 * no other conversions. */
void html_add(GString *html, const char *markup, ...) G_GNUC_PRINTF(2, 3);

/* Appends the page, and frees it. */
void html_add_page(GString *html, struct page *page);

/* A list of texts, or nothing if there are none. */
void html_add_list(GString *html, const GPtrArray *texts);

#endif
