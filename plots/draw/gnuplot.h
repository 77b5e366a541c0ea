/* Turns a chart into a gnuplot script, and runs it. */
#ifndef PLOTS_DRAW_GNUPLOT_H
#define PLOTS_DRAW_GNUPLOT_H

#include "plots/draw/chart.h"

enum image_format { IMAGE_SVG, IMAGE_PNG, IMAGE_PDF };
/* The file extensions, indexed by format and ending with NULL. */
extern const char *const image_formats[];

/* Returns a script that contains its own data and draws NAME.FORMAT in the current folder. A chart
 * of curves must have passed chart_keep_or_free. The caller frees the script. */
char *gnuplot_script(const struct chart *chart, enum image_format format);

bool gnuplot_is_installed(void);
/* Runs gnuplot and returns the chart's image. We take the image from a pipe and save it ourselves,
 * because gnuplot does not report a full disk. */
GBytes *gnuplot_draw(const struct chart *chart, enum image_format format, GError **error);

#endif
