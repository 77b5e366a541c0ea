#include "results/file/context_text.h"

#include "results/file/context_json.h"
#include "results/file/values.h"

struct run_context *context_from_report(const char *report)
{
    g_autoptr(json_object) object = json_tokener_parse(report);
    struct run_context *context = run_context_new();
    facts_from_json(&context->host, json_object_object_get(object, "context"), NULL);
    return context;
}

static const char *json_text(json_object *value)
{
    return value ? json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE) : "absent";
}

/* Describes the first difference between two JSON values, or returns NULL. Keys that only `now` has
 * are ignored, because a later release may record more keys. */
static char *first_difference(const char *place, json_object *then, json_object *now)
{
    char *difference = NULL;
    if (json_object_is_type(then, json_type_object) && json_object_is_type(now, json_type_object)) {
        struct json_object_iter field;
        json_object_object_foreachC(then, field)
        {
            g_autofree char *inner = g_strconcat(place, ".", field.key, NULL);
            if (!difference)
                difference =
                    first_difference(inner, field.val, json_object_object_get(now, field.key));
        }
    } else if (json_object_is_type(then, json_type_array) &&
               json_object_is_type(now, json_type_array) &&
               json_object_is_type(json_object_array_get_idx(now, 0), json_type_object)) {
        size_t length = MAX(json_object_array_length(then), json_object_array_length(now));
        for (size_t i = 0; i < length && !difference; i++) {
            g_autofree char *inner = g_strdup_printf("%s[%zu]", place, i);
            difference = first_difference(inner, json_object_array_get_idx(then, i),
                                          json_object_array_get_idx(now, i));
        }
    } else if (!json_object_equal(then, now)) {
        difference = g_strdup_printf("%s was %.200s and is now %.200s", place, json_text(then),
                                     json_text(now));
    }
    return difference;
}

static json_object *member_of(json_object *context, const char *key)
{
    json_object *ours = json_object_object_get(json_object_object_get(context, "poolbench"), key);
    return ours ? ours : json_object_object_get(context, key);
}

char *context_difference(const struct run_context *then, const struct run_context *now,
                         const char *const *keys, size_t *which)
{
    g_autoptr(json_object) before = context_to_json(then), after = context_to_json(now);
    for (*which = 0; keys[*which]; ++*which) {
        const char *key = keys[*which];
        char *difference = first_difference(key, member_of(before, key), member_of(after, key));
        if (difference)
            return difference;
    }
    return NULL;
}
