#include "harness/plan/pool_keys.h"

#include "harness/machine/placement.h"
#include "harness/plan/spec.h"

#include <string.h>

const struct key pool_option_keys[] = {
    {"label", KEY_TEXT, offsetof(struct pool_options, label), NULL, 1, 200, NULL,
     "Its name in results; by default the spec as typed"},
    {"workers", KEY_COUNT, offsetof(struct pool_options, workers), NULL, 1, MAX_WORKERS, NULL,
     "Sets core and max; by default the allowed CPUs less the producers, at least 1"},
    {"handicap", KEY_PERCENT, offsetof(struct pool_options, handicap), "0", 0, 100, NULL,
     "That much more computation in each task, to test a comparison"},
    {0},
};

const struct key *builtin_pool_key(const char *name)
{
    const struct key *key = key_find(pool_option_keys, name);
    return key ? key : key_find(pool_keys, name);
}

bool source_has_own_key(const struct pool_source *source, const char *name)
{
    return key_find(catalog_own_keys(source), name) != NULL;
}

bool source_has_builtin_key(const struct pool_source *source, const char *name)
{
    if (strcmp(name, "workers") == 0)
        return source->design.abilities & POOL_SIZED;
    return !source_has_own_key(source, name) &&
           (key_find(pool_option_keys, name) || g_strv_contains(source->design.keys, name));
}

bool source_has_key(const struct pool_source *source, const char *name)
{
    return source_has_own_key(source, name) || source_has_builtin_key(source, name);
}

GArray *pool_values_new(void)
{
    return g_array_new(false, false, sizeof(struct value));
}

GArray *pool_values_of_defaults(const char *text)
{
    g_autoptr(GArray) defaults = assignments_new();
    bool sound = !text || assignments_parse(defaults, text, NULL);
    GArray *values = g_array_set_size(pool_values_new(), defaults->len);
    for (guint i = 0; sound && i < defaults->len; i++) {
        const struct assignment *one = assignment_at(defaults, i);
        const struct key *key = builtin_pool_key(one->key);
        sound = key && value_read(key, one->value, &g_array_index(values, struct value, i), NULL);
    }
    if (!sound)
        g_error("the defaults '%s' are invalid", text);
    return values;
}

bool pool_values_have(const GArray *values, const char *name)
{
    for (guint i = 0; i < values->len; i++)
        if (strcmp(g_array_index(values, struct value, i).key->name, name) == 0)
            return true;
    return false;
}

void pool_values_store(const GArray *values, const struct pool_source *source,
                       struct pool_config *config, struct pool_options *options)
{
    for (guint i = 0; i < values->len; i++) {
        const struct value *value = &g_array_index(values, struct value, i);
        bool is_option = key_find(pool_option_keys, value->key->name) != NULL;
        if (source_has_builtin_key(source, value->key->name))
            value_store(value, is_option ? (void *)options : config);
    }
}
