/* Typed look-ups in JSON that a user may have edited. The object may be NULL or of any type. */
#ifndef RESULTS_JSON_FIELDS_H
#define RESULTS_JSON_FIELDS_H

#include <json.h>
#include <math.h>

/* NULL if the key is missing or holds another type. */
static inline json_object *field_of_type(json_object *object, const char *key, json_type type)
{
    json_object *value = json_object_object_get(object, key);
    return json_object_is_type(value, type) ? value : NULL;
}

static inline const char *field_text(json_object *object, const char *key)
{
    return json_object_get_string(field_of_type(object, key, json_type_string));
}

/* NAN for anything but a number. */
static inline double field_as_number(json_object *value)
{
    json_type type = json_object_get_type(value);
    return type == json_type_int || type == json_type_double ? json_object_get_double(value) : NAN;
}

static inline double field_number(json_object *object, const char *key)
{
    return field_as_number(json_object_object_get(object, key));
}

#endif
