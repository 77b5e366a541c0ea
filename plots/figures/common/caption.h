/* The words that say what a sweep measured, and where. */
#ifndef PLOTS_FIGURES_COMMON_CAPTION_H
#define PLOTS_FIGURES_COMMON_CAPTION_H

#include "plots/data/source.h"
#include "plots/data/sweep.h"
#include "plots/draw/chart.h"

/* Gives the chart its subtitle, its failed pools and a line for each file's machine. */
void caption_add(struct chart *chart, const struct swept_cases *sweep);

/* One file's line alone: its machine, workers, pinning and rounds. */
void caption_add_conditions(struct chart *chart, const struct swept_cases *sweep, guint file,
                            bool with_workers);

/* Names the pools that turned tasks away. They look quick in a figure of latency. */
void caption_add_rejections(struct chart *chart, const struct swept_cases *sweep);

void caption_add_machine(struct chart *chart, const struct source *source, guint file);

/* For a chart that is not of a sweep: the pool's machine, and what makes its value doubtful. */
void caption_add_pool(struct chart *chart, const struct source *source,
                      const struct shown_pool *shown);

#endif
