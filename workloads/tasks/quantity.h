/* A number and its unit, as a numeric key takes them. */
#ifndef WORKLOADS_TASKS_QUANTITY_H
#define WORKLOADS_TASKS_QUANTITY_H

#include "pools/key.h"

#include <glib.h>
#include <stdbool.h>

/* What such a value looks like, such as "DURATION". */
const char *quantity_syntax(const struct key *key);
/* Parses the number into the field's unit, and checks it against the key's limits. */
bool quantity_parse(const struct key *key, const char *text, double *value, GError **error);

#endif
