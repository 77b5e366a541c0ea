/* The loader of plug-ins and users' tasks. Their code may do anything, so only child processes load
 * them. The parent copies the file into the snapshot, has one child describe the copy, and gives
 * every later child the same struct library_copy. */
#ifndef HARNESS_CATALOG_LIBRARY_H
#define HARNESS_CATALOG_LIBRARY_H

#include "harness/process/child.h"
#include "harness/process/request.h"

/* For the parent. */

/* Returns the absolute path of a file that the user named. Free it with g_free. */
char *library_locate(const char *name);
/* Copies the file into the snapshot, and notes in *copy where that is. Returns the file's SHA-256,
 * or NULL on failure. */
char *library_snapshot(const char *path, struct library_copy *copy, GError **error);
/* Runs a child that answers with library_report, and stamps *copy with the libraries that it loaded
 * from outside the snapshot. Unless `builds` is NULL, the libraries that are not the system's are
 * copied too, and listed there. Returns the child's details, or NULL with *failure set. */
GVariant *library_describe(const struct child_call *call, const char *details_type,
                           struct library_copy *copy, GString *builds, struct failure *failure);

/* For a child. */

/* A library stays loaded for as long as the process lives. */
struct library {
    void *handle;
    int root; /* The library was opened by a path through this descriptor of the snapshot. */
    /* The paths of the shared libraries that were loaded with it. A path may be in both lists. */
    GStrv own;     /* Those that are not the system's. */
    GStrv outside; /* Those not found relative to it, and so not loaded from the snapshot. */
};

/* Loads the copy of `path`. Refuses if a library outside the snapshot has changed. */
bool library_open(struct library *library, const char *path, const struct library_copy *copy,
                  GError **error);
/* Makes paths relative to the library lead to the real files, so that what it writes is kept. */
void library_leave_snapshot(const struct library *library);
/* Looks up a symbol. `function` is the address of the function pointer to set. */
bool library_find(void *handle, const char *name, void *function, GError **error);
/* Returns the body of the reply that library_describe expects. Consumes a floating `details`. */
GBytes *library_report(const struct library *library, GVariant *details);

#endif
