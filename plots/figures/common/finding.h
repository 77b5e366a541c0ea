/* Who leads in a chart, from the ranking of its cases, so that a tie is told as a tie. */
#ifndef PLOTS_FIGURES_COMMON_FINDING_H
#define PLOTS_FIGURES_COMMON_FINDING_H

#include "plots/data/sweep.h"
#include "plots/draw/chart.h"

/* Each adds a sentence for each file; a sweep gets one for each of its two ends. */
void finding_add_case(struct chart *chart, const struct source *source,
                      const struct source_case *each, const char *opening);
void finding_add_sweep(struct chart *chart, const struct source *source,
                       const struct swept_cases *sweep);

/* Short enough for a cell: "1.04", "12.5". The caller frees it. */
char *finding_ratio(double ratio);
/* "a, b and c", from an array of text. The caller frees it. */
char *finding_list(const GPtrArray *names);

#endif
