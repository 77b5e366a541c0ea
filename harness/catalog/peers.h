/* The third-party pools, as the folders of pools/peers declare them. Each is a plug-in that is
 * built only if its pool is found. */
#ifndef HARNESS_CATALOG_PEERS_H
#define HARNESS_CATALOG_PEERS_H

#include <stdbool.h>

/* pools/peers/CMakeLists.txt explains the fields. */
struct peer {
    const char *name;
    const char *folder;   /* Of its sources, in pools/peers. */
    const char *packages; /* What to install: as a rule Debian's, with spaces between. */
    const char *summary;
    const char *code_file; /* Or NULL. */
    double startup_ns;
    bool has_own_needs; /* Its folder's list of packages, if there is one, is not enough for it. */
};

/* Ends with a NULL name. */
extern const struct peer peers[];
/* False in a sanitizer build, which leaves them all out. */
extern const bool peers_enabled;

/* NULL if no peer has that name. */
const struct peer *peers_find(const char *name);
/* Its plug-in: beside the program in a build tree, or under its prefix once installed. NULL if it
 * is not there. Free it with g_free. */
char *peers_locate(const struct peer *peer);

#endif
