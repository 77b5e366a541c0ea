/* Writes the files of a figure: its image, script, data and caption. */
#ifndef PLOTS_DRAW_FILES_H
#define PLOTS_DRAW_FILES_H

#include "plots/draw/gnuplot.h"

#include <glib.h>
#include <stdbool.h>

/* Returns an empty table that maps a file's name to its contents (GBytes). The table owns both. */
GHashTable *folder_files_new(void);
/* Adds the file NAME.EXTENSION to `files`, and takes ownership of `text`. */
void folder_files_take_text(GHashTable *files, const char *name, const char *extension, char *text);

/* Decides whether to remove a file that poolbench wrote earlier and is not writing now. `unchanged`
 * is the set of the names whose new contents equal their old ones. */
typedef bool folder_is_stale(const char *name, GHashTable *unchanged, const void *data);

/* Creates the folder, removes stale files (is_stale may be NULL), and writes each file atomically.
 * If a file of the user's would be replaced and `force` is not set, fails without changing
 * anything. */
bool folder_write(const char *folder, GHashTable *files, bool force, folder_is_stale *is_stale,
                  const void *data, GError **error);

/* Writes each chart's files with folder_write, and removes stale files of the figures named in
 * `kinds` (NULL for all). If gnuplot is missing or fails, returns an error but still writes the
 * scripts and data. Adds each image's path to `paths`, or the script's path if there is no
 * image. */
bool files_write_charts(const GPtrArray *charts, const char *const *kinds, enum image_format format,
                        const char *folder, bool force, GPtrArray *paths, GError **error);

#endif
