/* Loads a shared library from the snapshot. For child processes only: its code may do anything. */
#ifndef HARNESS_CATALOG_LIBRARY_H
#define HARNESS_CATALOG_LIBRARY_H

#include <glib.h>
#include <stdbool.h>

/* It stays loaded for as long as the process lives. */
struct library {
    void *handle;
    int root; /* The descriptor through which it knows its own path. */
    /* Paths of shared libraries that came with it; one may be of both kinds. */
    GPtrArray *own; /* Not the system's. */
    GPtrArray *far; /* Not found relative to it, and so not loaded from the snapshot. */
};

/* Loads the copy of `path` in the snapshot's folder. */
bool library_open(struct library *library, const char *snapshot, const char *path, GError **error);
/* From now on the files beside it are the real ones, so that what it writes is kept. */
void library_leave_snapshot(const struct library *library);
/* `function` is the address of a function pointer. */
bool library_find(void *handle, const char *name, void *function, GError **error);
/* A digest that changes if one of the files does. It loads nothing. */
char *library_stamp(char *const *paths, guint count);

#endif
