#include "workloads/tasks/value.h"

#include "results/base/error.h"
#include "results/base/suggest.h"
#include "workloads/tasks/distribution_text.h"
#include "workloads/tasks/quantity.h"

#include <math.h>
#include <string.h>

static const size_t field_sizes[] = {
    [KEY_COUNT] = sizeof(int),        [KEY_BYTES] = sizeof(size_t),
    [KEY_DURATION] = sizeof(int64_t), [KEY_DISTRIBUTION] = sizeof(struct key_distribution),
    [KEY_RATE] = sizeof(double),      [KEY_PERCENT] = sizeof(double),
    [KEY_SWITCH] = sizeof(bool),      [KEY_CHOICE] = sizeof(int),
    [KEY_TEXT] = sizeof(char *),      [KEY_FACTOR] = sizeof(double),
};

const struct key *key_find(const struct key *table, const char *name)
{
    for (; table && table->name; table++)
        if (strcmp(table->name, name) == 0)
            return table;
    return NULL;
}

char *key_syntax(const struct key *key)
{
    if (key->type == KEY_CHOICE)
        return g_strjoinv("|", (char **)key->choices);
    if (key->type == KEY_SWITCH)
        return g_strdup("yes|no");
    return g_strdup(key->type == KEY_TEXT ? "TEXT" : quantity_syntax(key));
}

static bool parse_switch(const char *text, bool *into, GError **error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", NULL};
    int index = suggest_choice("switch", text, words, NULL);
    if (index < 0)
        return input_error(error, "not a switch; write yes or no");
    *into = index % 2;
    return true;
}

static bool parse_text(const struct key *key, const char *text, const char **into, GError **error)
{
    if ((double)strlen(text) < key->min || (double)strlen(text) > key->max)
        return input_error(error, "give between %g and %g bytes of text", key->min, key->max);
    *into = g_intern_string(text);
    return true;
}

static bool parse_number(const char *text, struct value *value, GError **error)
{
    const struct key *key = value->key;
    double number = key->max;
    bool unbounded = key->max == INT32_MAX && g_ascii_strcasecmp(text, "unbounded") == 0;
    if (!unbounded && !quantity_parse(key, text, &number, error))
        return false;
    if (key->type == KEY_COUNT)
        value->field.count = (int)number;
    else if (key->type == KEY_BYTES)
        value->field.bytes = (size_t)number;
    else if (key->type == KEY_DURATION)
        value->field.ns = llround(number);
    else
        value->field.real = number;
    return true;
}

static bool parse_field(const char *text, struct value *value, GError **error)
{
    const struct key *key = value->key;
    switch (key->type) {
    case KEY_DISTRIBUTION:
        return distribution_parse(key, text, &value->field.distribution, error);
    case KEY_SWITCH:
        return parse_switch(text, &value->field.on, error);
    case KEY_TEXT:
        return parse_text(key, text, &value->field.text, error);
    case KEY_CHOICE:
        value->field.count = suggest_choice(key->name, text, key->choices, error);
        return value->field.count >= 0;
    default:
        return parse_number(text, value, error);
    }
}

bool value_read(const struct key *key, const char *text, struct value *value, GError **error)
{
    *value = (struct value){.key = key};
    if (parse_field(text, value, error))
        return true;
    g_prefix_error(error, "%s=%.60s: ", key->name, text);
    return false;
}

void value_store(const struct value *value, void *target)
{
    memcpy((char *)target + value->key->offset, &value->field, field_sizes[value->key->type]);
}

struct value value_load(const struct key *key, const void *source)
{
    struct value value = {.key = key};
    memcpy(&value.field, (const char *)source + key->offset, field_sizes[key->type]);
    return value;
}

bool value_parse(const struct key *key, const char *text, void *target, GError **error)
{
    struct value value;
    if (!value_read(key, text, &value, error))
        return false;
    value_store(&value, target);
    return true;
}

void value_set_fallbacks(const struct key *table, void *target)
{
    for (; table && table->name; table++)
        if (table->fallback && !value_parse(table, table->fallback, target, NULL))
            g_error("the default of '%s' is invalid", table->name);
}

double value_number(const struct key *key, const void *source)
{
    struct value value = value_load(key, source);
    switch (key->type) {
    case KEY_COUNT:
    case KEY_CHOICE:
        return value.field.count;
    case KEY_BYTES:
        return (double)value.field.bytes;
    case KEY_DURATION:
        return (double)value.field.ns;
    case KEY_DISTRIBUTION:
        return value.field.distribution.mean_ns;
    case KEY_SWITCH:
        return value.field.on;
    case KEY_TEXT:
        return NAN;
    default:
        return value.field.real;
    }
}
