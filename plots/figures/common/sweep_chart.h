/* A chart with a curve for each line of a sweep. */
#ifndef PLOTS_FIGURES_COMMON_SWEEP_CHART_H
#define PLOTS_FIGURES_COMMON_SWEEP_CHART_H

#include "plots/data/sweep.h"
#include "plots/draw/chart.h"

/* A chart with the sweep's subtitle, machines and failures, and an empty curve for each line, in
 * the same order. */
struct chart *sweep_chart(const struct swept_cases *sweep, GHashTable *palette, const char *title,
                          struct axis x);

typedef struct quartiles sweep_measure(const struct result_set *set,
                                       const struct result_pool *result);
/* The measure that is the rows' real_time. */
sweep_measure sweep_real_time;

/* Adds a panel that shows the measure at every step. */
void sweep_add_panel(const struct swept_cases *sweep, struct chart *chart, struct axis y,
                     sweep_measure *measure);

/* Adds a panel of the figure that the cases are compared on. It suits a figure's `fill`. */
bool sweep_add_headline(struct chart *chart, const struct swept_cases *sweep);

#endif
