/* Finds every pool that a spec can name: the built-in designs, the peers (third-party pools) and
 * the user's plug-ins. The parent process never loads a plug-in, and knows only what a child
 * reports. */
#ifndef HARNESS_CATALOG_CATALOG_H
#define HARNESS_CATALOG_CATALOG_H

#include "harness/catalog/assignments.h"
#include "harness/process/request.h"
#include "pools/managed.h"
#include "results/model/status.h"

#include <limits.h>

/* What the parent knows about one pool. It lives as long as the process. */
struct pool_source {
    union {
        /* For a plug-in this has no functions, so it cannot create a pool. */
        struct pool_design design;
        struct managed_pool managed; /* Lets managed_pool_of work in the parent too. */
    };
    /* The time that each trial spends starting and warming the pool; 0 if negligible. */
    double startup_ns;
    char *path;     /* The plug-in's file; NULL for a built-in design or an absent peer. */
    char *checksum; /* The SHA-256 of the copy that every child loads. */
    char *library;  /* NULL, or the versions and options of the libraries that it uses. */
    struct library_copy copy;
    /* The keys that a plug-in declares, as struct key of KEY_TEXT. Ends with a NULL name. */
    GArray *own_keys;
    int max_workers, capacity; /* 0 for no limit. */
    char *absent;              /* NULL, or what to install to get this peer. */
    char *broken;              /* NULL, or why it does not load. */
    enum trial_status broken_status;
};

/* The names of the designs and the peers; ends with NULL. */
const char *const *catalog_names(void);
/* Returns NULL for an unknown name. A plug-in that does not load is returned with `broken` set. */
const struct pool_source *catalog_find(const char *name, GError **error);
bool catalog_is_plugin_path(const char *name);

const struct key *catalog_own_keys(const struct pool_source *source);
/* Appends the name of each key that a plug-in found so far declares. `names` holds const char *. */
void catalog_add_own_key_names(GArray *names);

/* Fills in what a child needs to open the pool. Of `settings`, only the keys that the plug-in
 * declares are passed on. */
void catalog_address(const struct pool_source *source, const GArray *settings,
                     struct pool_address *address);
/* Asks the plug-in, in a child, whether it takes these settings. */
bool catalog_check_settings(const struct pool_source *source, const GArray *settings,
                            GError **error);

/* For a child: loads and configures the pool. On failure, sets *status to the status that the trial
 * should report. */
const struct pool_design *catalog_open(const struct pool_address *address,
                                       enum trial_status *status, GError **error);
/* Like catalog_open, but also checks `config` and starts a managed pool's runtime. The runtime is
 * started through run_service, so that its threads are not counted as workers. status may be
 * NULL. */
const struct pool_design *catalog_prepare(const struct pool_address *address,
                                          const struct pool_config *config,
                                          void *(*run_service)(void *(*body)(void *), void *arg),
                                          enum trial_status *status, GError **error);

#endif
