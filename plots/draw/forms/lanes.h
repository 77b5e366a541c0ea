/* A chart with time across and a row for each thread. Pools stand one above another. */
#ifndef PLOTS_DRAW_FORMS_LANES_H
#define PLOTS_DRAW_FORMS_LANES_H

#include "plots/draw/chart.h"

/* Each pool is shown for length_ns from the start of its window's telling part. */
struct chart *lanes_new(const char *title, double length_ns);
/* Takes the label, and borrows the window. */
void lanes_add(struct chart *chart, char *label, guint file, const struct event_window *window);

#endif
