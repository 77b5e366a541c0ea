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

/* The units that may follow a number, and the advice to give if the text is invalid. */
struct quantity {
    /* This is NULL for a duration, whose units come from units_find_duration. */
    const struct unit *units;
    const char *syntax;
    const char *advice;
};

static const struct unit plain_units[] = {{"", 1}, {0}};
static const struct unit byte_units[] = {{"", 1},        {"b", 1},        {"k", 0x1p10},
                                         {"kb", 0x1p10}, {"kib", 0x1p10}, {"m", 0x1p20},
                                         {"mb", 0x1p20}, {"mib", 0x1p20}, {0}};
static const struct unit rate_units[] = {{"", 1}, {"/s", 1}, {"k", 1e3}, {"k/s", 1e3}, {0}};
static const struct unit factor_units[] = {{"", 1}, {"x", 1}, {0}};
static const struct unit percent_units[] = {{"%", 0.01}, {0}};

#define DURATION_ADVICE "write a number and a unit, such as 500ns, 10us, 1.5ms or 2s"

static const struct quantity quantities[] = {
    [KEY_COUNT] = {plain_units, "N", "write a whole number, such as 8"},
    [KEY_BYTES] = {byte_units, "SIZE", "write a size, such as 65536, 256k or 8m"},
    [KEY_DURATION] = {NULL, "DURATION", DURATION_ADVICE},
    [KEY_DISTRIBUTION] = {NULL, "DURATION|DISTRIBUTION",
                          DURATION_ADVICE ", or a distribution, such as exp(5ms)"},
    [KEY_FACTOR] = {factor_units, "FACTOR", "write a plain number, such as 0.5 or 10"},
    [KEY_RATE] = {rate_units, "RATE", "write a number per second, such as 700 or 20k"},
    [KEY_PERCENT] = {percent_units, "N%", "write a percentage, such as 5%"},
};

static const char *quantity_syntax(const struct key *key)
{
    return quantities[key->type].syntax;
}

/* Returns the multiplier of the named unit, or 0 if the quantity has no such unit. */
static double unit_factor(const struct quantity *quantity, const char *name)
{
    if (!quantity->units) {
        const struct duration_unit *unit = units_find_duration(name);
        return unit ? (double)unit->ns : 0;
    }
    const struct unit *unit = quantity->units;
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

bool quantity_parse(const struct key *key, const char *text, double *value, GError **error)
{
    const struct quantity *quantity = &quantities[key->type];
    text += strspn(text, " ");
    char *end;
    double number = g_ascii_strtod(text, &end);
    /* Check the characters, because strtod also accepts hexadecimal, "inf" and "nan". */
    if (end == text || strspn(text, "0123456789.eE+-") < (size_t)(end - text))
        return input_error(error, "not a number; %s", quantity->advice);

    g_autofree char *suffix = g_strstrip(g_ascii_strdown(end, -1));
    double factor = unit_factor(quantity, suffix);
    if (factor == 0 && *suffix)
        return input_error(error, "'%.40s' is no unit here; %s", suffix, quantity->advice);
    if (factor == 0 && number != 0)
        return input_error(error, "the number has no unit; %s", quantity->advice);
    *value = number * factor;
    if (key->type == KEY_COUNT && *value != floor(*value))
        return input_error(error, "not a whole number; %s", quantity->advice);
    return check_range(key, *value, error);
}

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
