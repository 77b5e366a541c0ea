/* Every pool that a spec can name: the library's designs, the peers and the user's plug-ins.
 * The parent knows a plug-in only by what a child reports of it. */
#ifndef HARNESS_CATALOG_CATALOG_H
#define HARNESS_CATALOG_CATALOG_H

#include "harness/catalog/assignments.h"
#include "harness/process/request.h"
#include "pools/managed.h"
#include "results/model/status.h"

#include <limits.h>

/* Lives as long as the process. */
struct pool_source {
    union {
        struct pool_design design;   /* Of a plug-in, it cannot create a pool here. */
        struct managed_pool managed; /* So that managed_pool_of works in the parent too. */
    };
    double
        startup_ns; /* What each trial spends on starting and warming it; 0 if next to nothing. */
    char *path;     /* NULL for a design of the library. */
    char *checksum; /* Of the copy of that file which every child loads. */
    char *library;  /* NULL, or the versions and options of what it is made of. */
    struct library_copy copy;
    GArray *own_keys;          /* Of struct key, all KEY_TEXT; ends with a NULL name. */
    int max_workers, capacity; /* 0 for no limit. */
    char *absent;              /* NULL, or what to install to get this peer. */
    char *broken;              /* NULL, or why it does not load. */
    enum trial_status broken_status;
};

/* The names of the designs and the peers; ends with NULL. */
const char *const *catalog_names(void);
/* NULL for an unknown name. A plug-in that does not load is still found, as broken. */
const struct pool_source *catalog_find(const char *name, GError **error);
bool catalog_is_plugin_path(const char *name);

const struct key *catalog_own_keys(const struct pool_source *source);
/* Adds the names of the own keys of every plug-in found so far, to an array of const char *. */
void catalog_add_own_key_names(GArray *names);

/* `settings` may hold other keys than the source's own, which are left out. */
void catalog_address(const struct pool_source *source, const GArray *settings,
                     struct pool_address *address);
/* Asks the plug-in, in a child, whether it takes these settings. */
bool catalog_check_settings(const struct pool_source *source, const GArray *settings,
                            GError **error);

/* For a child. On failure *status is that of a failed trial. */
const struct pool_design *catalog_open(const struct pool_address *address,
                                       enum trial_status *status, GError **error);
/* The same, and makes it ready to create pools of that configuration. A managed pool's runtime is
 * started through run_service, so that its threads are not taken for workers. status may be NULL.
 */
const struct pool_design *catalog_prepare(const struct pool_address *address,
                                          const struct pool_config *config,
                                          void *(*run_service)(void *(*body)(void *), void *arg),
                                          enum trial_status *status, GError **error);

#endif
