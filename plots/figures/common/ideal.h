/* The ideal queue in figures of latency: what the load alone would make tasks wait. */
#ifndef PLOTS_FIGURES_COMMON_IDEAL_H
#define PLOTS_FIGURES_COMMON_IDEAL_H

#include "plots/data/sweep.h"
#include "plots/draw/chart.h"

/* Adds an empty guide for the ideal queue of the sweep's line of this index. NULL if that line has
 * none, or if it would crowd the chart. */
struct curve *ideal_add_guide(struct chart *chart, const struct swept_cases *sweep, guint index);

#endif
