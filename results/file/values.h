/* Converts facts and string lists to and from JSON. The JSON to read may be NULL or of any type. */
#ifndef RESULTS_FILE_VALUES_H
#define RESULTS_FILE_VALUES_H

#include "results/base/json_fields.h"
#include "results/model/facts.h"

/* Fills empty `facts` with the object's members. It skips nulls and the keys in `except`, which is
 * NULL or ends with NULL. */
void facts_from_json(struct facts *facts, json_object *object, const char *const *except);
/* Adds the facts to the object, and returns it. */
json_object *facts_into_json(const struct facts *facts, json_object *object);
json_object *facts_to_json(const struct facts *facts);

/* Never returns NULL. A JSON null in the array becomes "". */
GStrv strings_from_json(json_object *array);
json_object *strings_to_json(GStrv strings);

/* Returns the array's length, or 0 if the value is not an array. */
size_t json_count(json_object *array);
/* Returns the value as one line of valid UTF-8. The caller frees it with g_free. */
char *json_line(json_object *value);

#endif
