/* Writes figures and reports into a folder that may also hold the user's own files. A list of
 * checksums in the folder records which files poolbench wrote. If a file of the user's, or one that
 * was edited, would be replaced, these functions fail and change nothing unless `force` is set. */
#ifndef PLOTS_DRAW_FILES_H
#define PLOTS_DRAW_FILES_H

#include "plots/draw/gnuplot.h"

/* Writes each chart's image, script and data. Removes the out-of-date files of the figures named in
 * `kinds`, or of all figures if `kinds` is NULL. Adds each image's path to `paths`.
 *
 * If gnuplot is missing or fails, the scripts and data are still written, `paths` gets the scripts'
 * paths, and the function returns an error. */
bool files_write_charts(const GPtrArray *charts, const char *const *kinds, enum image_format format,
                        const char *folder, bool force, GPtrArray *paths, GError **error);

/* Writes `html` to index.html, and frees `html`. */
bool files_write_page(char *html, const char *folder, bool force, GError **error);

#endif
