/* Writes the text round a chart: the subtitle, the notes, the machines and the finding. A finding
 * is a few sentences on what the chart shows in this run. The run's summary uses the same code for
 * its sentences, so the two always agree. */
#ifndef PLOTS_FIGURES_COMMON_CAPTION_H
#define PLOTS_FIGURES_COMMON_CAPTION_H

#include "plots/data/sweep.h"
#include "plots/draw/chart.h"

/* Sets chart->a_case, chart->subtitle and chart->exact from the case. `key` and `other_key` are
 * left out of both texts, and either key may be NULL. */
void caption_name(struct chart *chart, const struct result_case *each, const char *key,
                  const char *other_key);

/* Adds a line that gives the machine, workers, pinning and rounds of one file. */
void caption_add_conditions(struct chart *chart, const struct swept_cases *sweep, guint file,
                            bool with_workers);

/* Adds a note for each pool that rejected tasks, because rejecting makes a pool's latency look
 * better. */
void caption_add_rejections(struct chart *chart, const struct swept_cases *sweep);

/* Adds a note that names the pools that ran the case on poolbench's fallback join or loop, because
 * they have none of their own. */
void caption_add_stand_ins(struct chart *chart, const struct result_case *each);

/* Adds a line that describes the file's machine, unless the chart already has that line. */
void caption_add_machine(struct chart *chart, const struct source *source, guint file);

/* Adds a line for the pool's machine, and a note for each reason to doubt the pool's value. Use
 * this for a chart that has no sweep. */
void caption_add_pool(struct chart *chart, const struct source *source,
                      const struct shown_pool *shown);

/* Adds a sentence that says which of the shown pools is best. The sentence opens with `place`, or
 * with the title of the ranking's case if `place` is NULL. */
void finding_add_ranking(struct chart *chart, const struct source *source,
                         const struct ranking *ranking, const char *place);
/* Calls finding_add_ranking for each ranking of the case. Does nothing if `each` is NULL. */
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
