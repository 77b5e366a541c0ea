/* Turns a chart into a gnuplot script, and runs it. */
#ifndef PLOTS_DRAW_GNUPLOT_H
#define PLOTS_DRAW_GNUPLOT_H

#include "plots/draw/chart.h"

enum image_format { IMAGE_SVG, IMAGE_PNG, IMAGE_PDF };
/* The file extensions, indexed by format and ending with NULL. */
extern const char *const image_formats[];

/* Returns a script that contains its own data and draws NAME.FORMAT in the current folder. A chart
 * of curves must have passed chart_prune. The caller frees the script. */
char *gnuplot_script(const struct chart *chart, enum image_format format);

bool gnuplot_is_installed(void);
/* Returns the chart's image. The image is read from a pipe, because gnuplot would not notice a full
 * disk if it wrote the file itself. */
GBytes *gnuplot_draw(const struct chart *chart, enum image_format format, GError **error);

#endif
