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

/* Cases under one heading. */
struct case_group {
    const char *title;
    GArray *cases; /* Their indexes (guint) in the source. */
};

/* The first screen: the sentences, what qualifies them, and the charts of the ranking. */
void report_add_answer(struct report *report, const GPtrArray *rankings);

void report_add_chart(struct report *report, struct chart *chart, bool folded);
/* Charts (struct chart) of one figure. */
void report_add_figure(struct report *report, const struct figure *figure, const GPtrArray *charts);

/* Pools against cases, in one table. */
void report_add_matrix(struct report *report, const struct case_group *groups, size_t count);
/* Each case, pool by pool. */
void report_add_table(struct report *report, const struct case_group *group);
/* The suggested causes of every difference. */
void report_add_causes(struct report *report);

/* What the closing sections list, as text. The caller unrefs each. */
GPtrArray *report_failures(const struct source *source);
GPtrArray *report_warnings(const struct source *source);
/* Failures, warnings, the machine, the method and the command. */
void report_add_closing(struct report *report);

#endif
