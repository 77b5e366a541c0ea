#include "workloads/tasks/quantity.h"

#include "results/base/error.h"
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
    const char *cure;
};

static const struct unit plain_units[] = {{"", 1}, {0}};
static const struct unit byte_units[] = {{"", 1},        {"b", 1},        {"k", 0x1p10},
                                         {"kb", 0x1p10}, {"kib", 0x1p10}, {"m", 0x1p20},
                                         {"mb", 0x1p20}, {"mib", 0x1p20}, {0}};
static const struct unit rate_units[] = {{"", 1}, {"/s", 1}, {"k", 1e3}, {"k/s", 1e3}, {0}};
static const struct unit factor_units[] = {{"", 1}, {"x", 1}, {0}};
static const struct unit percent_units[] = {{"%", 0.01}, {0}};

#define DURATION_CURE "write a number and a unit, such as 500ns, 10us, 1.5ms or 2s"

static const struct quantity quantities[] = {
    [KEY_COUNT] = {plain_units, "N", "write a whole number, such as 8"},
    [KEY_BYTES] = {byte_units, "SIZE", "write a size, such as 65536, 256k or 8m"},
    [KEY_DURATION] = {NULL, "DURATION", DURATION_CURE},
    [KEY_DISTRIBUTION] = {NULL, "DURATION|DISTRIBUTION",
                          DURATION_CURE ", or a distribution, such as exp(5ms)"},
    [KEY_FACTOR] = {factor_units, "FACTOR", "write a plain number, such as 0.5 or 10"},
    [KEY_RATE] = {rate_units, "RATE", "write a number per second, such as 700 or 20k"},
    [KEY_PERCENT] = {percent_units, "N%", "write a percentage, such as 5%"},
};

const char *quantity_syntax(const struct key *key)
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
        return input_error(error, "not a number; %s", quantity->cure);

    g_autofree char *suffix = g_strstrip(g_ascii_strdown(end, -1));
    double factor = unit_factor(quantity, suffix);
    if (factor == 0 && *suffix)
        return input_error(error, "'%.40s' is no unit here; %s", suffix, quantity->cure);
    if (factor == 0 && number != 0)
        return input_error(error, "the number has no unit; %s", quantity->cure);
    *value = number * factor;
    if (key->type == KEY_COUNT && *value != floor(*value))
        return input_error(error, "not a whole number; %s", quantity->cure);
    return check_range(key, *value, error);
}
