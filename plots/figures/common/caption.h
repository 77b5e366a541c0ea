/* The words that say what a sweep measured, and where. */
#ifndef PLOTS_FIGURES_COMMON_CAPTION_H
#define PLOTS_FIGURES_COMMON_CAPTION_H

#include "plots/data/source.h"
#include "plots/data/sweep.h"
#include "plots/draw/chart.h"

/* Sets the chart's case, subtitle and exact name. The two keys are left out of the names, and
 * either may be NULL. */
void caption_name(struct chart *chart, const struct result_case *each, const char *key,
                  const char *other_key);

/* Gives the chart its subtitle, its failed pools and a line for each file's machine. */
void caption_add(struct chart *chart, const struct swept_cases *sweep);

/* Adds only the line for one file, with its machine, workers, pinning and rounds. */
void caption_add_conditions(struct chart *chart, const struct swept_cases *sweep, guint file,
                            bool with_workers);

/* Names the pools that turned tasks away. They look quick in a figure of latency. */
void caption_add_rejections(struct chart *chart, const struct swept_cases *sweep);

/* Names the pools of the case that have no join or loop of their own. */
void caption_add_stand_ins(struct chart *chart, const struct result_case *each);

void caption_add_machine(struct chart *chart, const struct source *source, guint file);

/* For a chart with no sweep, adds the pool's machine and a note for each doubt about its value. */
void caption_add_pool(struct chart *chart, const struct source *source,
                      const struct shown_pool *shown);

/* For a chart of one case, sets the subtitle and calls caption_add_pool for each pool. Returns the
 * pools (struct shown_pool) that have a value, and names the others in a note. The caller unrefs
 * the array. */
GArray *caption_add_case(struct chart *chart, const struct source *source,
                         const struct source_case *each);

#endif
