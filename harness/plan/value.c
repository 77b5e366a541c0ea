#include "harness/plan/value.h"
#include "workloads/tasks/distribution_text.h"

#include <math.h>

static json_object *describe_distribution(const struct key *key,
                                          const struct key_distribution *value, json_object *object)
{
    if (value->shape != KEY_CONSTANT) {
        g_autofree char *name = g_strconcat(key->name, "_distribution", NULL);
        g_autofree char *text = distribution_text(value);
        json_object_object_add(object, name, json_object_new_string(text));
    }
    return json_object_new_int64(llround(value->mean_ns));
}

void value_describe(const struct key *key, const void *source, json_object *object)
{
    const void *field = (const char *)source + key->offset;
    json_object *value = NULL;
    switch (key->type) {
    case KEY_COUNT:
        value = json_object_new_int(*(const int *)field);
        break;
    case KEY_BYTES:
        value = json_object_new_uint64(*(const size_t *)field);
        break;
    case KEY_DURATION:
        value = json_object_new_int64(*(const int64_t *)field);
        break;
    case KEY_DISTRIBUTION:
        value = describe_distribution(key, field, object);
        break;
    case KEY_RATE:
    case KEY_FACTOR:
    case KEY_PERCENT:
        value = json_object_new_double(*(const double *)field);
        break;
    case KEY_SWITCH:
        value = json_object_new_boolean(*(const bool *)field);
        break;
    case KEY_CHOICE:
        value = json_object_new_string(key->choices[*(const int *)field]);
        break;
    case KEY_TEXT:
        value = json_object_new_string(*(const char *const *)field);
        break;
    }
    json_object_object_add(object, key->name, value);
}
