/* OLD: going. */
#include "workloads/tasks/quantity.h"
#include "workloads/tasks/value.h"

#include <json.h>

void value_describe(const struct key *key, const void *source, json_object *object);
