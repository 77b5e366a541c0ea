/* The loader of plug-ins and users' tasks. Their code may do anything, so only child processes load
 * them. The parent copies the file into the snapshot, has one child describe the copy, and gives
 * every later child the same struct library_copy. */
#ifndef HARNESS_CATALOG_LIBRARY_H
#define HARNESS_CATALOG_LIBRARY_H

#include "harness/process/child.h"
#include "harness/process/request.h"

/* The parent process calls the following functions. */

/* Returns the absolute path of a file that the user named. Free it with g_free. */
char *library_locate(const char *name);
/* Copies the file into the snapshot, and records the snapshot's folder in *copy. Returns the file's
 * SHA-256, or NULL on failure. */
char *library_snapshot(const char *path, struct library_copy *copy, GError **error);
/* Runs a child process that answers with library_report. Records in *copy the libraries that the
 * child loaded from outside the snapshot. If `builds` is not NULL, also copies the non-system
 * libraries and lists them in `builds`. Returns the `details` that the child reported, or NULL with
 * *failure set. */
GVariant *library_describe(const struct child_call *call, const char *details_type,
                           struct library_copy *copy, GString *builds, struct failure *failure);

/* A child process uses the following declarations. */

/* A library stays loaded for as long as the process lives. */
struct library {
    void *handle;
    int root; /* A file descriptor of the snapshot folder. The library's path goes through it. */
    /* The paths of the shared libraries that were loaded with this one. A path may be in both
     * lists. */
    GStrv own;     /* The libraries that are not part of the system. */
    GStrv outside; /* The libraries that were loaded from outside the snapshot. */
};

/* Loads the copy of `path`. Refuses if a library outside the snapshot has changed. */
bool library_open(struct library *library, const char *path, const struct library_copy *copy,
                  GError **error);
/* Redirects paths relative to the library from the snapshot to the real file system, so that files
 * which the library writes are kept. */
void library_leave_snapshot(const struct library *library);
/* Looks up a symbol. `function` is the address of the function pointer to set. */
bool library_find(void *handle, const char *name, void *function, GError **error);
/* Returns the body of the reply that library_describe expects. Consumes a floating `details`. */
GBytes *library_report(const struct library *library, GVariant *details);

#endif
