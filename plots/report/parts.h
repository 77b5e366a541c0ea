/* Declares the functions that write the parts of the report. Each appends to report->html. */
#ifndef PLOTS_REPORT_PARTS_H
#define PLOTS_REPORT_PARTS_H

#include "plots/figures/figure.h"
#include "results/print/page.h"

struct report {
    const struct source *source;
    GPtrArray **charts; /* For each entry of `figures`, an array of its charts. */
    GString *html;
    GString *links;      /* The header's links to the sections that have been written. */
    size_t folded_bytes; /* The total size of the charts that are inside <details> elements. */
    GError *missing;     /* The error from the first figure that could not be drawn, or NULL. */
};

/* Adds the first screen: the scoreboard, the summary sentences and the ranking charts. */
void report_add_opening(struct report *report);

/* Adds a section for each chapter on how the two JDK designs differ. The charts that these sections
 * show are removed from report->charts, so that they do not appear twice. */
void report_add_story(struct report *report);

/* Adds a heading that names the result file, if there are several files. */
void report_add_file_heading(struct report *report, guint file);

/* `folded` says that the chart is inside a <details> element. */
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

/* Shrinks the SVG and returns it as a data URI, which is safe between double quotes in HTML. The
 * caller frees the URI. */
char *svg_to_uri(const char *svg);

#endif
