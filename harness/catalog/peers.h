/* Peers are third-party pools, each declared by a folder of pools/peers. A peer is a plug-in that
 * is built only if the library that it wraps is installed. */
#ifndef HARNESS_CATALOG_PEERS_H
#define HARNESS_CATALOG_PEERS_H

#include <stdbool.h>

/* pools/peers/CMakeLists.txt explains the fields. */
struct peer {
    const char *name;
    const char *folder;   /* The subfolder of pools/peers that holds the peer's sources. */
    const char *packages; /* What to install: usually Debian packages, separated by spaces. */
    const char *summary;
    const char *code_file; /* A file of code that the plug-in needs beside it, or NULL. */
    double startup_ns;
    bool has_own_needs; /* The peer needs more than the packages listed for its folder. */
};

/* An entry with a NULL name ends this array. */
extern const struct peer peers[];
/* This is false in a sanitizer build, which builds no peers. */
extern const bool peers_enabled;

#endif
