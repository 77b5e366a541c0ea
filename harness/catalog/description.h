/* What a child that has loaded a plug-in tells its parent about it. */
#ifndef HARNESS_CATALOG_DESCRIPTION_H
#define HARNESS_CATALOG_DESCRIPTION_H

#include "harness/catalog/plugin.h"
#include "pools/managed.h"

/* The plug-in's own words are safe for terminals and files. */
struct description {
    char *name, *summary, *library; /* NULL if it gives none. */
    char *dependencies_stamp;
    unsigned abilities;
    int max_workers, capacity;
    struct managed_traits traits; /* All zero unless it is managed. */
    GStrv pool_keys;              /* Those of the library's that it honours. */
    GStrv own_libraries;
    GArray *own_keys; /* Of struct key, all KEY_TEXT; ends with a NULL name. */
};

/* For the child. It starts a managed pool's runtime, to learn its version. */
GBytes *description_pack(const struct plugin *plugin);
/* For the parent. */
struct description *description_unpack(GBytes *bytes);

void description_free(struct description *self);

#endif
