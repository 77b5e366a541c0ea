/* What a chart shows in this run. The sentences are those of the answer, so they agree with it. */
#ifndef PLOTS_FIGURES_COMMON_FINDING_H
#define PLOTS_FIGURES_COMMON_FINDING_H

#include "plots/data/sweep.h"
#include "plots/draw/chart.h"

/* Says who leads among the shown pools. `place` opens the sentence; if it is NULL, the title of the
 * ranking's case does. */
void finding_add_ranking(struct chart *chart, const struct source *source,
                         const struct ranking *ranking, const char *place);
/* Calls finding_add_ranking for each ranking of a case or a view. `each` may be NULL. */
void finding_add_case(struct chart *chart, const struct source *source,
                      const struct compared_case *each, const char *place);
/* Says who leads on one case in each file, by `view` or, if that is VIEWS, by the case's metric. */
void finding_add_view(struct chart *chart, const struct source *source,
                      const struct source_case *each, enum view view);
/* Says who leads at each end of a sweep, with `view` as in finding_add_view. */
void finding_add_sweep(struct chart *chart, const struct source *source,
                       const struct swept_cases *sweep, enum view view);
/* Adds text about one file to the chart's finding, and frees the text. */
void finding_add_text(struct chart *chart, const struct source *source, guint file, GString *text);

#endif
