/* Adds a chart's finding: a few sentences on what the chart shows in this run. The sentences are
 * worded by the same code as the run's summary, so the two always agree. */
#ifndef PLOTS_FIGURES_COMMON_FINDING_H
#define PLOTS_FIGURES_COMMON_FINDING_H

#include "plots/data/sweep.h"
#include "plots/draw/chart.h"

/* Adds a sentence that says which of the shown pools is best. The sentence opens with `place`, or
 * with the title of the ranking's case if `place` is NULL. */
void finding_add_ranking(struct chart *chart, const struct source *source,
                         const struct ranking *ranking, const char *place);
/* Calls finding_add_ranking for each ranking of a case or a view. `each` may be NULL. */
void finding_add_case(struct chart *chart, const struct source *source,
                      const struct compared_case *each, const char *place);
/* Adds a sentence for each file that says which pool is best on the case. The pools are ranked by
 * `view`, or by the case's own metric if `view` is VIEWS. */
void finding_add_view(struct chart *chart, const struct source *source,
                      const struct source_case *each, enum view view);
/* Adds sentences that say which pool is best at each end of a sweep. `view` is as in
 * finding_add_view. */
void finding_add_sweep(struct chart *chart, const struct source *source,
                       const struct swept_cases *sweep, enum view view);
/* Adds text about one file to the chart's finding, and frees the text. */
void finding_add_text(struct chart *chart, const struct source *source, guint file, GString *text);

#endif
