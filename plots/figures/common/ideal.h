/* Draws the latency of an ideal queue, which has no overhead, to show the wait that the load alone
 * would cause. */
#ifndef PLOTS_FIGURES_COMMON_IDEAL_H
#define PLOTS_FIGURES_COMMON_IDEAL_H

#include "plots/data/sweep.h"
#include "plots/draw/chart.h"

/* Adds an empty guide curve for the ideal queue of the sweep's line `index`. Returns NULL if that
 * line has no ideal queue, or if the guide would crowd the chart. */
struct curve *ideal_add_guide(struct chart *chart, const struct swept_cases *sweep, guint index);

#endif
