/* Draws small multiples, a separate plot for each pool, when there are too many curves to tell
 * apart in one plot. */
#ifndef PLOTS_DRAW_FORMS_MULTIPLES_H
#define PLOTS_DRAW_FORMS_MULTIPLES_H

#include "plots/draw/canvas.h"

bool multiples_are_needed(const struct chart *chart);
/* Draws a grid of plots for each of the chart's panels. Call curve_plot_put_data first. */
void multiples_draw(struct canvas *canvas, const struct chart *chart);

#endif
