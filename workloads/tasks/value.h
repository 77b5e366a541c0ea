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
        int count; /* For a KEY_CHOICE, this holds the index of the choice. */
        size_t bytes;
        int64_t ns;
        double real;
        bool on;
        const char *text; /* The string lasts as long as the process. */
        struct key_distribution distribution;
    } field;
};

/* Returns the table's key of that name, or NULL if there is none. `table` may be NULL. */
const struct key *key_find(const struct key *table, const char *name);
/* Returns the syntax that help text shows for the key's value, such as "yes|no". Free the result
 * with g_free. */
char *key_syntax(const struct key *key);

bool value_read(const struct key *key, const char *text, struct value *value, GError **error);
/* `target` and `source` point to the struct whose fields the key's table describes. */
void value_store(const struct value *value, void *target);
struct value value_load(const struct key *key, const void *source);
/* Does value_read and then value_store. */
bool value_parse(const struct key *key, const char *text, void *target, GError **error);
/* Stores the default value of every key in the table that has one. `table` may be NULL. */
void value_set_fallbacks(const struct key *table, void *target);
/* Returns the key's field as a number. A distribution gives its mean, and text gives NAN. */
double value_number(const struct key *key, const void *source);

/* Parses a number and its unit, converts it to the field's unit, and checks the key's limits. */
bool value_parse_number(const struct key *key, const char *text, double *value, GError **error);

struct distribution_form {
    const char *syntax;
    const char *help;
};

/* The forms of distribution, for help text. An entry with a NULL syntax ends this array. */
extern const struct distribution_form distribution_forms[];

/* Parses a duration or a distribution. Every duration in the text must be within the key's
 * limits. */
bool distribution_parse(const struct key *key, const char *text, struct key_distribution *into,
                        GError **error);
/* Formats in nanoseconds, in a form that distribution_parse reads. Free the result with g_free. */
char *distribution_text(const struct key_distribution *distribution);

#endif
