/* Shorthand for filling JSON objects. */
#ifndef HARNESS_JSON_FIELDS_H
#define HARNESS_JSON_FIELDS_H

#include <glib.h>
#include <json.h>
#include <stdbool.h>

static inline void json_put_text(json_object *object, const char *key, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object_object_add(object, key, json_object_new_string(valid));
}

static inline void json_put_count(json_object *object, const char *key, int64_t count)
{
    json_object_object_add(object, key, json_object_new_int64(count));
}

static inline void json_put_number(json_object *object, const char *key, double number)
{
    json_object_object_add(object, key, json_object_new_double(number));
}

static inline void json_put_switch(json_object *object, const char *key, bool on)
{
    json_object_object_add(object, key, json_object_new_boolean(on));
}

/* Adds an empty object, and returns it to be filled. */
static inline json_object *json_put_object(json_object *object, const char *key)
{
    json_object *inner = json_object_new_object();
    json_object_object_add(object, key, inner);
    return inner;
}

static inline const char *json_text_at(const json_object *object, const char *key)
{
    return json_object_get_string(json_object_object_get(object, key));
}

/* 0 if it is missing. */
static inline double json_number_at(const json_object *object, const char *key)
{
    return json_object_get_double(json_object_object_get(object, key));
}

#endif
