/* The text of a key's value, read into its field. */
#ifndef HARNESS_PLAN_VALUE_H
#define HARNESS_PLAN_VALUE_H

#include "pools/key.h"

#include <glib.h>
#include <json.h>
#include <stdbool.h>

/* The row of that name, or NULL. table may be NULL. */
const struct key *key_find(const struct key *table, const char *name);
/* What a value of this key looks like, such as "yes|no". Free it with g_free. */
char *key_syntax(const struct key *key);

/* Stores text in key's field of target. A KEY_TEXT field borrows text. */
bool value_parse(const struct key *key, const char *text, void *target, GError **error);
/* The number that text gives for a numeric key, in the field's unit and within the key's limits. */
bool value_parse_number(const struct key *key, const char *text, double *value, GError **error);
/* Stores every fallback that the table has. table may be NULL. */
void value_set_fallbacks(const struct key *table, void *target);
/* Adds the field to a JSON object, under the key's name. */
void value_describe(const struct key *key, const void *source, json_object *object);

#endif
