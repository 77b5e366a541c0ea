/* A list of key=value pairs, with both parts kept as text. */
#ifndef HARNESS_CATALOG_ASSIGNMENTS_H
#define HARNESS_CATALOG_ASSIGNMENTS_H

#include <glib.h>
#include <stdbool.h>

enum { MAX_SPEC_BYTES = 8192 };

struct assignment {
    char *key; /* The key is stored in lower case. */
    char *value;
};

/* Returns an empty array of struct assignment. The array owns its strings. */
GArray *assignments_new(void);
void assignments_add(GArray *assignments, const char *key, const char *value);
/* Returns the key's value, or NULL if the key is not in the list. */
const char *assignments_get(const GArray *assignments, const char *key);

#define assignment_at(assignments, i) (&g_array_index((assignments), struct assignment, (i)))

#endif
