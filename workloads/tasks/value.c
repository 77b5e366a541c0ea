#include "harness/plan/value.h"

#include "harness/cli/command.h"
#include "results/base/error.h"
#include "results/base/units.h"
#include "workloads/tasks/distribution_text.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

struct unit {
    const char *name;
    double factor;
};

/* What may follow the number, and what to say if something else does. */
struct quantity {
    const struct unit *units;
    const char *syntax;
    const char *cure;
};

static const struct unit plain_units[] = {{"", 1}, {0}};
static const struct unit byte_units[] = {{"", 1},        {"b", 1},        {"k", 0x1p10},
                                         {"kb", 0x1p10}, {"kib", 0x1p10}, {"m", 0x1p20},
                                         {"mb", 0x1p20}, {"mib", 0x1p20}, {0}};
static const struct unit duration_units[] = {{"ns", 1},     {"us", 1e3}, {"µs", 1e3}, {"μs", 1e3},
                                             {"ms", 1e6},   {"s", 1e9},  {"m", 60e9}, {"min", 60e9},
                                             {"h", 3600e9}, {0}};
static const struct unit rate_units[] = {{"", 1}, {"/s", 1}, {"k", 1e3}, {"k/s", 1e3}, {0}};
static const struct unit factor_units[] = {{"", 1}, {"x", 1}, {0}};
static const struct unit percent_units[] = {{"%", 0.01}, {0}};

#define DURATION_CURE "write a number and a unit, such as 500ns, 10us, 1.5ms or 2s"

static const struct quantity quantities[] = {
    [KEY_COUNT] = {plain_units, "N", "write a whole number, such as 8"},
    [KEY_BYTES] = {byte_units, "SIZE", "write a size, such as 65536, 256k or 8m"},
    [KEY_DURATION] = {duration_units, "DURATION", DURATION_CURE},
    [KEY_DISTRIBUTION] = {duration_units, "DURATION|DISTRIBUTION",
                          DURATION_CURE ", or a distribution, such as exp(5ms)"},
    [KEY_FACTOR] = {factor_units, "FACTOR", "write a plain number, such as 0.5 or 10"},
    [KEY_RATE] = {rate_units, "RATE", "write a number per second, such as 700 or 20k"},
    [KEY_PERCENT] = {percent_units, "N%", "write a percentage, such as 5%"},
    [KEY_SWITCH] = {NULL, "yes|no", "write yes or no"},
    [KEY_TEXT] = {NULL, "TEXT", NULL},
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
    return key->type == KEY_CHOICE ? g_strjoinv("|", (char **)key->choices)
                                   : g_strdup(quantities[key->type].syntax);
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
    const struct quantity *quantity = &quantities[key->type];
    text += strspn(text, " ");
    char *end;
    double number = g_ascii_strtod(text, &end);
    /* strtod would also take hexadecimal, "inf" and "nan". */
    if (end == text || strspn(text, "0123456789.eE+-") < (size_t)(end - text))
        return input_error(error, "not a number; %s", quantity->cure);

    g_autofree char *suffix = g_strstrip(g_ascii_strdown(end, -1));
    const struct unit *unit = quantity->units;
    while (unit->name && strcmp(unit->name, suffix) != 0)
        unit++;
    if (!unit->name && *suffix)
        return input_error(error, "'%.40s' is no unit here; %s", suffix, quantity->cure);
    if (!unit->name && number != 0)
        return input_error(error, "the number has no unit; %s", quantity->cure);
    *value = number * unit->factor;
    if (key->type == KEY_COUNT && *value != floor(*value))
        return input_error(error, "not a whole number; %s", quantity->cure);
    return check_range(key, *value, error);
}

static bool parse_switch(const char *text, bool *into, GError **error)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", NULL};
    int index = command_choose("switch", text, words, NULL);
    if (index < 0)
        return input_error(error, "not a switch; %s", quantities[KEY_SWITCH].cure);
    *into = index % 2;
    return true;
}

static bool parse_text(const struct key *key, const char *text, const char **into, GError **error)
{
    if ((double)strlen(text) < key->min || (double)strlen(text) > key->max)
        return input_error(error, "give between %g and %g bytes of text", key->min, key->max);
    *into = text;
    return true;
}

static bool parse_field(const struct key *key, const char *text, void *field, GError **error)
{
    double number = key->max;
    switch (key->type) {
    case KEY_DISTRIBUTION:
        return distribution_parse(key, text, field, error);
    case KEY_SWITCH:
        return parse_switch(text, field, error);
    case KEY_TEXT:
        return parse_text(key, text, field, error);
    case KEY_CHOICE:
        *(int *)field = command_choose(key->name, text, key->choices, error);
        return *(int *)field >= 0;
    default:
        break;
    }
    bool unbounded = key->max == INT32_MAX && g_ascii_strcasecmp(text, "unbounded") == 0;
    if (!unbounded && !value_parse_number(key, text, &number, error))
        return false;
    if (key->type == KEY_COUNT)
        *(int *)field = (int)number;
    else if (key->type == KEY_BYTES)
        *(size_t *)field = (size_t)number;
    else if (key->type == KEY_DURATION)
        *(int64_t *)field = llround(number);
    else
        *(double *)field = number;
    return true;
}

bool value_parse(const struct key *key, const char *text, void *target, GError **error)
{
    if (parse_field(key, text, (char *)target + key->offset, error))
        return true;
    g_prefix_error(error, "%s=%.60s: ", key->name, text);
    return false;
}

void value_set_fallbacks(const struct key *table, void *target)
{
    for (; table && table->name; table++)
        if (table->fallback && !value_parse(table, table->fallback, target, NULL))
            g_error("the default of '%s' is invalid", table->name);
}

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
