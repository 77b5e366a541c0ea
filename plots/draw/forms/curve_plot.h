/* Shared by the two layouts of a chart of curves: all the pools together (curves.c), or a small
 * plot for each pool (multiples.c). */
#ifndef PLOTS_DRAW_FORMS_CURVE_PLOT_H
#define PLOTS_DRAW_FORMS_CURVE_PLOT_H

#include "plots/draw/canvas.h"

bool curve_plot_has_several_files(const struct chart *chart);

/* Writes each curve's data blocks, and defines line style N + 1 for the curve of index N. */
void curve_plot_put_data(GString *out, const struct chart *chart);

/* Adds the plot clauses of one curve to `parts`, an array of strings. The curve's x values are
 * multiplied by `dodge`, which shifts it sideways. */
void curve_plot_add(GPtrArray *parts, const struct chart *chart, guint index, guint panel,
                    double dodge);

/* Joins `parts` into one plot command, and ends the canvas's panel. */
void curve_plot_end(struct canvas *canvas, GPtrArray *parts);

/* Returns whether the chart has too many pools to tell apart in one plot. */
bool multiples_are_needed(const struct chart *chart);
/* Draws a grid of plots for each of the chart's panels. Call curve_plot_put_data first. */
void multiples_draw(struct canvas *canvas, const struct chart *chart);

#endif
