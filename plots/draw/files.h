/* The files of a figure: its image, script, data and caption. */
#ifndef PLOTS_DRAW_FILES_H
#define PLOTS_DRAW_FILES_H

#include "plots/draw/gnuplot.h"

/* Writes each chart's files, as folder_write does, and removes what is left of earlier figures of
 * these kinds (NULL for all). If gnuplot is missing or fails, that is an error, but the scripts and
 * data are still written. Adds to paths each image's, or else its script's. */
bool files_write_charts(const GPtrArray *charts, const char *const *kinds, enum image_format format,
                        const char *folder, bool force, GPtrArray *paths, GError **error);

#endif
