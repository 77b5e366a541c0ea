/* Parses the value of a numeric key: a number and its unit. */
#ifndef WORKLOADS_TASKS_QUANTITY_H
#define WORKLOADS_TASKS_QUANTITY_H

#include "pools/key.h"

#include <glib.h>
#include <stdbool.h>

/* Returns the placeholder that help text shows for the key's value, such as "DURATION". */
const char *quantity_syntax(const struct key *key);
/* Parses the number into the field's unit, and checks it against the key's limits. */
bool quantity_parse(const struct key *key, const char *text, double *value, GError **error);

#endif
