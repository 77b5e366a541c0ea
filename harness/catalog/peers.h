/* The third-party pools. Each is a plug-in that is built only if its pool is found. */
#ifndef HARNESS_CATALOG_PEERS_H
#define HARNESS_CATALOG_PEERS_H

struct peer {
    const char *name;
    const char *file;    /* In the peers' folder. */
    const char *package; /* Debian's. */
    const char *summary; /* For when it is missing, and cannot describe itself. */
    const char *classes; /* NULL, or a file beside it that holds more of its code. */
};

/* Ends with a NULL name. */
extern const struct peer peers[];

/* Beside the program in a build tree, or under its prefix once installed. NULL if it is not there.
 * Free it with g_free. */
char *peers_locate(const char *file);

#endif
