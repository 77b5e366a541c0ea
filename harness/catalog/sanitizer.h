/* A sanitizer's runtime cannot be loaded along with a plug-in: it must be there from the start. */
#ifndef HARNESS_CATALOG_SANITIZER_H
#define HARNESS_CATALOG_SANITIZER_H

/* How to load the plug-in at that path; NULL if it needs no sanitizer's runtime that the process
 * lacks. Free it with g_free. */
char *sanitizer_advice(const char *path);

#endif
