#include "workloads/tasks/value.h"

#include "results/base/error.h"
#include "results/base/suggest.h"
#include "results/base/units.h"

#include <math.h>
#include <string.h>

struct unit {
    const char *name;
    double factor;
};

static const struct unit plain_units[] = {{"", 1}, {0}};
static const struct unit byte_units[] = {{"", 1},        {"b", 1},        {"k", 0x1p10},
                                         {"kb", 0x1p10}, {"kib", 0x1p10}, {"m", 0x1p20},
                                         {"mb", 0x1p20}, {"mib", 0x1p20}, {0}};
static const struct unit rate_units[] = {{"", 1}, {"/s", 1}, {"k", 1e3}, {"k/s", 1e3}, {0}};
static const struct unit factor_units[] = {{"", 1}, {"x", 1}, {0}};
static const struct unit percent_units[] = {{"%", 0.01}, {0}};

#define DURATION_ADVICE "write a number and a unit, such as 500ns, 10us, 1.5ms or 2s"

/* Describes each type of key. Only the numeric types have units and advice. */
static const struct type {
    size_t field_size;
    const char *syntax; /* The placeholder that help text shows for the value. */
    /* The units that may follow the number. A duration uses units_find_duration instead. */
    const struct unit *units;
    const char *advice; /* What to tell a user whose text is invalid. */
} types[] = {
    [KEY_COUNT] = {sizeof(int), "N", plain_units, "write a whole number, such as 8"},
    [KEY_BYTES] = {sizeof(size_t), "SIZE", byte_units, "write a size, such as 65536, 256k or 8m"},
    [KEY_DURATION] = {sizeof(int64_t), "DURATION", NULL, DURATION_ADVICE},
    [KEY_DISTRIBUTION] = {sizeof(struct key_distribution), "DURATION|DISTRIBUTION", NULL,
                          DURATION_ADVICE ", or a distribution, such as exp(5ms)"},
    [KEY_FACTOR] = {sizeof(double), "FACTOR", factor_units,
                    "write a plain number, such as 0.5 or 10"},
    [KEY_RATE] = {sizeof(double), "RATE", rate_units,
                  "write a number per second, such as 700 or 20k"},
    [KEY_PERCENT] = {sizeof(double), "N%", percent_units, "write a percentage, such as 5%"},
    [KEY_SWITCH] = {sizeof(bool), .syntax = "yes|no"},
    [KEY_CHOICE] = {.field_size = sizeof(int)},
    [KEY_TEXT] = {sizeof(char *), .syntax = "TEXT"},
};

/* Returns the multiplier of the named unit, or 0 if the type has no such unit. */
static double unit_factor(const struct type *type, const char *name)
{
    if (!type->units) {
        const struct duration_unit *unit = units_find_duration(name);
        return unit ? (double)unit->ns : 0;
    }
    const struct unit *unit = type->units;
    while (unit->name && strcmp(unit->name, name) != 0)
        unit++;
    return unit->factor;
}

static char *limit_text(const struct key *key, double limit)
{
    if (key->type == KEY_DURATION || key->type == KEY_DISTRIBUTION)
        return units_duration(limit);
    if (key->type == KEY_PERCENT)
        return g_strdup_printf("%g%%", limit * 100);
    return g_strdup_printf("%.12g", limit);
}

static bool check_range(const struct key *key, double value, GError **error)
{
    if (value >= key->min && value <= key->max)
        return true;
    g_autofree char *min = limit_text(key, key->min);
    g_autofree char *max = limit_text(key, key->max);
    return input_error(error, "out of range; the limits are %s and %s", min, max);
}

bool value_parse_number(const struct key *key, const char *text, double *value, GError **error)
{
    const struct type *type = &types[key->type];
    text += strspn(text, " ");
    char *end;
    double number = g_ascii_strtod(text, &end);
    /* Check the characters, because strtod also accepts hexadecimal, "inf" and "nan". */
    if (end == text || strspn(text, "0123456789.eE+-") < (size_t)(end - text))
        return input_error(error, "not a number; %s", type->advice);

    g_autofree char *suffix = g_strstrip(g_ascii_strdown(end, -1));
    double factor = unit_factor(type, suffix);
    if (factor == 0 && *suffix)
        return input_error(error, "'%.40s' is no unit here; %s", suffix, type->advice);
    if (factor == 0 && number != 0)
        return input_error(error, "the number has no unit; %s", type->advice);
    *value = number * factor;
    if (key->type == KEY_COUNT && *value != floor(*value))
        return input_error(error, "not a whole number; %s", type->advice);
    return check_range(key, *value, error);
}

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
    return g_strdup(types[key->type].syntax);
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

static bool parse_numeric_field(const char *text, struct value *value, GError **error)
{
    const struct key *key = value->key;
    double number = key->max;
    bool unbounded = key->max == INT32_MAX && g_ascii_strcasecmp(text, "unbounded") == 0;
    if (!unbounded && !value_parse_number(key, text, &number, error))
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
        return parse_numeric_field(text, value, error);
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
    memcpy((char *)target + value->key->offset, &value->field, types[value->key->type].field_size);
}

struct value value_load(const struct key *key, const void *source)
{
    struct value value = {.key = key};
    memcpy(&value.field, (const char *)source + key->offset, types[key->type].field_size);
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
