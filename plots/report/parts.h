/* The parts of the report. Each appends to its HTML. */
#ifndef PLOTS_REPORT_PARTS_H
#define PLOTS_REPORT_PARTS_H

#include "plots/figures/figure.h"
#include "results/print/page.h"

struct report {
    const struct source *source;
    GString *html;
    size_t folded_bytes;
    GError *missing; /* Why the first figure that is missing could not be drawn. */
};

/* The first screen: the scoreboard, the sentences, and the charts of the ranking. */
void report_add_opening(struct report *report, const GPtrArray *rankings);

/* Adds a section for each chapter of the answer's story, and a link to it. `charts` has an array
 * for each figure of the registry; those that the story shows are taken out. */
void report_add_story(struct report *report, GPtrArray *charts, GString *links);

void report_add_chart(struct report *report, struct chart *chart, bool folded);
/* Adds the charts (struct chart) of one figure, under its title. */
void report_add_figure(struct report *report, const struct figure *figure, const GPtrArray *charts);

/* The failures and the warnings, as text. The caller unrefs each array. */
GPtrArray *report_failures(const struct source *source);
GPtrArray *report_warnings(const struct source *source);

/* The closing sections, in the order of the page. */
void report_add_problems(struct report *report);
void report_add_machine(struct report *report);
void report_add_method(struct report *report);
void report_add_commands(struct report *report);

/* Appends markup, in which each %s becomes its argument, escaped, and each %u a number. There are
 * no other conversions. */
void html_add(GString *html, const char *markup, ...) G_GNUC_PRINTF(2, 3);

/* Appends the page, and frees it. */
void html_add_page(GString *html, struct page *page);

/* A list of texts, or nothing if there are none. */
void html_add_list(GString *html, const GPtrArray *texts);

#endif
