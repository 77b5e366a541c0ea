/* Writes the files of a figure: its image, script, data and caption. */
#ifndef PLOTS_DRAW_FILES_H
#define PLOTS_DRAW_FILES_H

#include "plots/draw/gnuplot.h"

/* Writes each chart's files with folder_write, and removes stale files of the figures named in
 * `kinds` (NULL for all). If gnuplot is missing or fails, returns an error but still writes the
 * scripts and data. Adds each image's path to `paths`, or the script's path if there is no
 * image. */
bool files_write_charts(const GPtrArray *charts, const char *const *kinds, enum image_format format,
                        const char *folder, bool force, GPtrArray *paths, GError **error);

#endif
