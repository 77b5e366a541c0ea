/* A chart's curves as gnuplot data blocks, and as the parts of a plot command. */
#ifndef PLOTS_DRAW_FORMS_CURVE_PLOT_H
#define PLOTS_DRAW_FORMS_CURVE_PLOT_H

#include "plots/draw/canvas.h"

/* The blocks, and line style N + 1 for the curve of index N. */
void curve_plot_put_data(GString *out, const struct chart *chart);

/* Adds a curve to parts (of text), with its x multiplied by dodge. */
void curve_plot_add(GPtrArray *parts, const struct chart *chart, guint index, guint panel,
                    double dodge);
/* Adds it as a thin grey line. */
void curve_plot_add_pale(GPtrArray *parts, const struct chart *chart, guint index, guint panel);
/* Plots the parts, and ends the canvas's panel. */
void curve_plot_end(struct canvas *canvas, GPtrArray *parts);

#endif
