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

/* What the parent process knows about one pool. The struct lives as long as the process. */
struct pool_source {
    union {
        /* A plug-in's design has no function pointers here, so it cannot create a pool. */
        struct pool_design design;
        /* `managed` begins with a design, so managed_pool_of works on `design` in the parent too.
         */
        struct managed_pool managed;
    };
    /* The time that each trial spends starting and warming the pool; 0 if negligible. */
    double startup_ns;
    char *path;     /* The plug-in's file; NULL for a built-in design or an absent peer. */
    char *checksum; /* The SHA-256 of the copy that every child loads. */
    char *library;  /* The versions and options of the libraries that the pool uses, or NULL. */
    struct library_copy copy;
    /* The keys that a plug-in declares. Each element is a struct key of type KEY_TEXT, and a NULL
     * name ends the array. */
    GArray *own_keys;
    int max_workers, capacity; /* In both fields, 0 means no limit. */
    /* If this peer is missing, a message that says what to install; otherwise NULL. */
    char *absent;
    char *broken; /* Why the plug-in failed to load, or NULL if it loaded. */
    enum trial_status broken_status;
};

/* Returns the names of the built-in designs and the peers, as a NULL-terminated array. */
const char *const *catalog_names(void);
/* Returns NULL for an unknown name. A plug-in that does not load is returned with `broken` set. */
const struct pool_source *catalog_find(const char *name, GError **error);
bool catalog_is_plugin_path(const char *name);

const struct key *catalog_own_keys(const struct pool_source *source);
/* Appends the key names declared by every plug-in found so far. Each element of `names` is a const
 * char *. */
void catalog_add_own_key_names(GArray *names);

/* Fills in what a child process needs to open the pool. A setting is passed on only if the plug-in
 * declares its key. */
void catalog_address(const struct pool_source *source, const GArray *settings,
                     struct pool_address *address);
/* Loads the plug-in in a child process, and returns whether the plug-in accepts these settings. */
bool catalog_check_settings(const struct pool_source *source, const GArray *settings,
                            GError **error);

/* Only a child process may call the functions below. */

/* Loads a plug-in, and replies with its description. Returns the child's exit status. */
int catalog_describe(const struct pool_address *address);
/* Loads and configures the pool, checks `config`, and starts a managed pool's runtime. The runtime
 * is started through run_service, so that its threads are not counted as workers. On failure, sets
 * *status to the status that the trial should report. `status` may be NULL. */
const struct pool_design *catalog_prepare(const struct pool_address *address,
                                          const struct pool_config *config,
                                          void *(*run_service)(void *(*body)(void *), void *arg),
                                          enum trial_status *status, GError **error);

#endif
