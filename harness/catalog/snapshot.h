/* The snapshot holds private copies of plug-ins, tasks and their libraries, so that rebuilding them
 * cannot affect a run in progress.
 *
 * It is a temporary folder that mirrors the root of the file system. The copy of /a/b.so is
 * FOLDER/a/b.so, and everything else in /a and / appears as a symbolic link. So a plug-in still
 * finds the files that it locates relative to itself, such as through $ORIGIN. */
#ifndef HARNESS_CATALOG_SNAPSHOT_H
#define HARNESS_CATALOG_SNAPSHOT_H

#include <glib.h>
#include <stdbool.h>

/* Copies the file at an absolute path, unless it is already copied, and returns the copy's SHA-256.
 * Only the parent calls this, from its one thread. */
char *snapshot_add(const char *path, GError **error);
/* Copies a library that a plug-in or a task needs, and appends "NAME CHECKSUM" to `builds`, a list
 * separated by semicolons. */
bool snapshot_add_library(const char *path, GString *builds, GError **error);

/* Returns NULL until a file is added. The folder is removed at exit. */
const char *snapshot_folder(void);

#endif
