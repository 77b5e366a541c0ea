/* Builds a chart that has a curve for each line of a sweep. */
#ifndef PLOTS_FIGURES_COMMON_SWEEP_CHART_H
#define PLOTS_FIGURES_COMMON_SWEEP_CHART_H

#include "plots/data/sweep.h"
#include "plots/draw/chart.h"

/* The value that one panel or column of a chart shows for each pool. */
struct quantity {
    struct axis axis;
    const char *metric; /* If this is NULL, `derive` gives the value. */
    struct quartiles (*derive)(const struct compared_pool *pool);
};

struct quartiles quantity_of(const struct quantity *quantity, const struct compared_pool *pool);
/* Returns the quantity for the metric by which the case's pools are compared. */
struct quantity quantity_of_case(const struct compared_case *each);

/* Returns a chart with the sweep's subtitle, machines and failures. The chart has an empty curve
 * for each line of the sweep, in the same order. */
struct chart *sweep_chart(const struct swept_cases *sweep, const char *title, struct axis x);
/* Adds a panel for each quantity; the list ends with a NULL title. Panels of latency also show the
 * ideal queue. */
void sweep_chart_add_panels(struct chart *chart, const struct swept_cases *sweep,
                            const struct quantity *quantities);

/* Adds an empty guide curve for the ideal queue of the sweep's line `index`. An ideal queue has no
 * overhead, so it shows the wait that the load alone would cause. Returns NULL if the line has no
 * ideal queue, or if the guide would crowd the chart. */
struct curve *sweep_chart_add_ideal(struct chart *chart, const struct swept_cases *sweep,
                                    guint index);

/* Draws a ring round each point of the first panel whose step `is_ringed` accepts. If there is any
 * ring, adds `note` to explain it. */
void sweep_chart_add_rings(struct chart *chart, const struct swept_cases *sweep,
                           bool (*is_ringed)(const struct sweep_step *step), const char *note);

#endif
