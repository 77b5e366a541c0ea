/* What a chart shows in this run. The sentences are those of the answer, so they agree with it. */
#ifndef PLOTS_FIGURES_COMMON_FINDING_H
#define PLOTS_FIGURES_COMMON_FINDING_H

#include "plots/data/sweep.h"
#include "plots/draw/chart.h"

/* Who leads among the shown pools. `place` opens the sentence; NULL names the ranking's case. */
void finding_add_ranking(struct chart *chart, const struct source *source,
                         const struct ranking *ranking, const char *place);
/* The same for the rankings of a case or a view, which may be NULL. */
void finding_add_case(struct chart *chart, const struct source *source,
                      const struct compared_case *each, const char *place);
/* For a chart of one case: a sentence for each file, by a view or, given VIEWS, by its metric. */
void finding_add_view(struct chart *chart, const struct source *source,
                      const struct source_case *each, enum view view);
/* Likewise for each of a sweep's two ends. */
void finding_add_sweep(struct chart *chart, const struct source *source,
                       const struct swept_cases *sweep, enum view view);
/* Adds sentences about one file, and frees them. */
void finding_add_text(struct chart *chart, const struct source *source, guint file, GString *text);

#endif
