/* Writes into a folder that may also hold the user's own files. A list of checksums in the folder
 * tells which files poolbench wrote, and whether they have been changed since. */
#ifndef PLOTS_DRAW_FOLDER_H
#define PLOTS_DRAW_FOLDER_H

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

#endif
