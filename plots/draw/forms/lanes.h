/* A timeline chart, with time on the x axis and a row for each thread. The pools are stacked
 * vertically. */
#ifndef PLOTS_DRAW_FORMS_LANES_H
#define PLOTS_DRAW_FORMS_LANES_H

#include "plots/draw/chart.h"

/* The chart shows `length_ns` of each pool's recording. Each excerpt starts at the time that the
 * pool's event window records as "part_from_ns". */
struct chart *lanes_new(const char *title, double length_ns);
/* Adds a pool to the chart. The chart borrows `window`. */
void lanes_add(struct chart *chart, const char *label, guint file,
               const struct event_window *window);

#endif
