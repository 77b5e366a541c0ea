/* The parts of the report. Each appends to its HTML. */
#ifndef PLOTS_REPORT_PARTS_H
#define PLOTS_REPORT_PARTS_H

#include "plots/figures/figure.h"
#include "plots/report/html.h"

struct report {
    const struct source *source;
    GString *html;
    size_t folded_bytes;
    GError *missing; /* Why the first figure that is missing could not be drawn. */
};

/* Charts (struct chart) of one figure, under a line on how to read them. */
void report_add_figure(struct report *report, const struct figure *figure, const GPtrArray *charts);

/* Pools against cases, coloured by verdict. */
void report_add_matrix(struct report *report);
/* The cases at these indexes (guint) of the source, pool by pool. */
void report_add_table(struct report *report, const GArray *cases);
/* The suggested causes of every difference. */
void report_add_causes(struct report *report);

/* What the closing sections list, as text. The caller unrefs each. */
GPtrArray *report_failures(const struct source *source);
GPtrArray *report_warnings(const struct source *source);
/* Failures, warnings, the machine, the method and the command. */
void report_add_closing(struct report *report);

#endif
