/* Parses the text of a key's value into the key's field. */
#ifndef WORKLOADS_TASKS_VALUE_H
#define WORKLOADS_TASKS_VALUE_H

#include "pools/key.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct value {
    const struct key *key;
    union {
        int count; /* Also the index of a KEY_CHOICE. */
        size_t bytes;
        int64_t ns;
        double real;
        bool on;
        const char *text; /* Lasts as long as the process. */
        struct key_distribution distribution;
    } field;
};

/* The row of that name, or NULL. table may be NULL. */
const struct key *key_find(const struct key *table, const char *name);
/* What a value of this key looks like, such as "yes|no". Free it with g_free. */
char *key_syntax(const struct key *key);

bool value_read(const struct key *key, const char *text, struct value *value, GError **error);
/* `target` and `source` are the struct that the key's table describes. */
void value_store(const struct value *value, void *target);
struct value value_load(const struct key *key, const void *source);
/* Does value_read and then value_store. */
bool value_parse(const struct key *key, const char *text, void *target, GError **error);
/* Stores every fallback that the table has. table may be NULL. */
void value_set_fallbacks(const struct key *table, void *target);
/* The field as a number: the mean of a distribution, and NAN for text. */
double value_number(const struct key *key, const void *source);

#endif
