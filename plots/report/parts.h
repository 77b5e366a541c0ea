/* Declares the functions that write the parts of the report. Each appends to report->html. */
#ifndef PLOTS_REPORT_PARTS_H
#define PLOTS_REPORT_PARTS_H

#include "plots/figures/figure.h"
#include "results/print/page.h"

struct report {
    const struct source *source;
    GString *html;
    size_t folded_bytes;
    GError *missing; /* The error from the first figure that could not be drawn, or NULL. */
};

/* Adds the first screen: the scoreboard, the summary sentences and the ranking charts. */
void report_add_opening(struct report *report, const GPtrArray *rankings);

/* Adds a section for each chapter on how the two JDK designs differ, and appends a link to that
 * section to `links`. `charts` has an array of charts for each figure of the registry. The charts
 * that these sections show are removed from their arrays. */
void report_add_story(struct report *report, GPtrArray *charts, GString *links);

void report_add_chart(struct report *report, struct chart *chart, bool folded);
/* Adds the charts (struct chart) of one figure, under its title. */
void report_add_figure(struct report *report, const struct figure *figure, const GPtrArray *charts);

/* These return the failures and the warnings as arrays of strings. The caller unrefs each array. */
GPtrArray *report_failures(const struct source *source);
GPtrArray *report_warnings(const struct source *source);

/* These add the closing sections, and are listed in page order. */
void report_add_problems(struct report *report);
void report_add_machine(struct report *report);
void report_add_method(struct report *report);
void report_add_commands(struct report *report);

/* Appends `markup`, a printf-like format that supports only %s and %u. Each %s argument is escaped
 * for HTML. */
void html_add(GString *html, const char *markup, ...) G_GNUC_PRINTF(2, 3);

/* Appends `page` as HTML, and frees the page. */
void html_add_page(GString *html, struct page *page);

/* Appends the texts as a bulleted list. Appends nothing if there are no texts. */
void html_add_list(GString *html, const GPtrArray *texts);

/* Returns a data URI that is safe between double quotes in HTML. The caller frees it with
 * g_free. */
char *svg_to_uri(const char *svg);

#endif
