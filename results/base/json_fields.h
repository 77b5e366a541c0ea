/* Typed access to JSON fields. A user may have edited the file, so each getter accepts an `object`
 * that is NULL or of any type. */
#ifndef RESULTS_BASE_JSON_FIELDS_H
#define RESULTS_BASE_JSON_FIELDS_H

#include <glib.h>
#include <json.h>
#include <math.h>
#include <stdbool.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* Returns NULL if the key is missing or holds another type. */
static inline json_object *field_of_type(json_object *object, const char *key, json_type type)
{
    json_object *value = json_object_object_get(object, key);
    return json_object_is_type(value, type) ? value : NULL;
}

static inline const char *field_text(json_object *object, const char *key)
{
    return json_object_get_string(field_of_type(object, key, json_type_string));
}

/* Returns false unless the key holds JSON's true. */
static inline bool field_switch(json_object *object, const char *key)
{
    return json_object_get_boolean(field_of_type(object, key, json_type_boolean));
}

/* Returns NAN if the value is not a number. */
static inline double field_as_number(json_object *value)
{
    json_type type = json_object_get_type(value);
    return type == json_type_int || type == json_type_double ? json_object_get_double(value) : NAN;
}

static inline double field_number(json_object *object, const char *key)
{
    return field_as_number(json_object_object_get(object, key));
}

/* Returns a JSON string with any invalid UTF-8 replaced, or null if `text` is NULL. */
static inline json_object *field_new_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_object_new_string(valid) : NULL;
}

static inline void field_put_text(json_object *object, const char *key, const char *text)
{
    json_object_object_add(object, key, field_new_text(text));
}

static inline void field_put_count(json_object *object, const char *key, int64_t count)
{
    json_object_object_add(object, key, json_object_new_int64(count));
}

static inline void field_put_number(json_object *object, const char *key, double number)
{
    json_object_object_add(object, key, json_object_new_double(number));
}

static inline void field_put_switch(json_object *object, const char *key, bool on)
{
    json_object_object_add(object, key, json_object_new_boolean(on));
}

/* Adds an empty object, and returns it to be filled. */
static inline json_object *field_put_object(json_object *object, const char *key)
{
    json_object *inner = json_object_new_object();
    json_object_object_add(object, key, inner);
    return inner;
}

#endif
