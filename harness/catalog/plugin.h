/* Wraps a plug-in as a pool design. Only child processes use this, since a plug-in may do
 * anything. */
#ifndef HARNESS_CATALOG_PLUGIN_H
#define HARNESS_CATALOG_PLUGIN_H

#include "harness/catalog/library.h"
#include "pools/plugin.h"
#include "pools/pool.h"

#include <glib.h>

enum { MAX_PLUGIN_COUNTERS = 16 };

struct plugin {
    const struct pool_design *design;
    /* The description is all zero if the plug-in does not provide one. */
    struct poolbench_description description;
    void *(*create)(int workers);
    int (*execute)(void *pool, void (*task)(void *), void *arg);
    void (*destroy)(void *pool);
    /* join and loop may each be NULL. */
    void (*join)(void *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg);
    void (*loop)(void *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg);
    struct library library;
};

/* Loads the copy of `path`. A process loads one plug-in, and keeps it. */
const struct plugin *plugin_load(const char *path, const struct library_copy *copy, GError **error);
/* Passes the settings to the plug-in. `settings` holds lines of key=value, and a key that is
 * missing from them gets its default. */
bool plugin_configure(const struct plugin *plugin, const char *settings, GError **error);
/* Returns NULL if the design is not a plug-in. */
const struct plugin *plugin_of(const struct pool_design *design);

#endif
