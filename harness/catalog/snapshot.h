/* Private copies of the files that plug-ins are made of, so that a rebuild cannot reach a run.
 *
 * They are kept in a temporary folder that stands for the root of the file system: the copy of
 * /a/b.so is FOLDER/a/b.so, and all else in /a and / is there as a symbolic link. So whatever a
 * plug-in seeks relative to itself, as through $ORIGIN, is where it expects. */
#ifndef HARNESS_CATALOG_SNAPSHOT_H
#define HARNESS_CATALOG_SNAPSHOT_H

#include <glib.h>
#include <stdbool.h>

/* Copies the file at an absolute path, unless it has a copy already, and returns the copy's
 * SHA-256. Only the parent's one thread calls it. */
char *snapshot_add(const char *path, GError **error);
/* The same for a library that comes with a plug-in or a task. Adds "NAME CHECKSUM" to `builds`,
 * after
 * "; " unless that is empty. */
bool snapshot_add_library(const char *path, GString *builds, GError **error);

/* NULL until a file is added. It is removed at exit. */
const char *snapshot_folder(void);

#endif
