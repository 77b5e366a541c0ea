/* Parses and formats distributions of durations, in the syntax that users write. */
#include "results/base/error.h"
#include "workloads/tasks/distribution.h"
#include "workloads/tasks/value.h"

#include <math.h>
#include <string.h>

#define MIX_EXAMPLE "mix(short:95%:1ms,long:5%:exp(50ms))"
/* With a larger sigma, capping the longest draws would noticeably lower the mean. */
#define HIGHEST_SIGMA 2.5

const struct distribution_form distribution_forms[] = {
    {"exp(MEAN)", "Exponential, as in exp(5ms)"},
    {"uniform(LOW,HIGH)", "Even between two bounds, as in uniform(1ms,3ms)"},
    {"lognormal(MEAN,SPREAD)",
     "A long tail. The spread is the sigma of the logarithm, as in lognormal(5ms,1.2), or with a "
     "unit the standard deviation, as in lognormal(5ms,9ms)"},
    {"mix(NAME:SHARE:SIZE,...)",
     "Classes of tasks, each with its own latency in the results, as in " MIX_EXAMPLE},
    {0},
};

/* Splits "name(a,b(c,d))" into "name", "a" and "b(c,d)". Returns NULL if the text has another
 * form. */
static GStrv split_call(const char *text)
{
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    int depth = 0;
    for (const char *start = text, *at = text; *at; at++) {
        depth += (*at == '(') - (*at == ')');
        bool closes = *at == ')' && depth <= 0;
        if (closes || (depth == 1 && (*at == '(' || *at == ','))) {
            g_autofree char *part = g_strstrip(g_strndup(start, at - start));
            g_strv_builder_add(parts, part);
            start = at + 1;
        }
        if (closes)
            return depth == 0 && !start[strspn(start, " ")] ? g_strv_builder_end(parts) : NULL;
    }
    return NULL;
}

static bool is_call(GStrv parts, const char *name, guint arguments)
{
    return parts && g_ascii_strcasecmp(parts[0], name) == 0 &&
           g_strv_length(parts) == 1 + arguments;
}

static bool parse_uniform(const struct key *key, GStrv parts, struct key_law *into, GError **error)
{
    double low, high;
    if (!value_parse_number(key, parts[1], &low, error) ||
        !value_parse_number(key, parts[2], &high, error))
        return false;
    *into = (struct key_law){KEY_UNIFORM, (low + high) / 2, (high - low) / 2, 0};
    return low <= high ||
           input_error(error, "the bounds are in the wrong order; put the lower first");
}

static bool parse_lognormal(const struct key *key, GStrv parts, struct key_law *into,
                            GError **error)
{
    static const struct key plain = {.type = KEY_FACTOR, .max = INFINITY};
    into->shape = KEY_LOGNORMAL;
    if (!value_parse_number(key, parts[1], &into->mean_ns, error))
        return false;
    if (into->mean_ns == 0)
        return input_error(error, "a lognormal's mean must be above 0, as in lognormal(5ms,1.2)");
    if (!value_parse_number(&plain, parts[2], &into->sigma, NULL)) {
        double deviation_ns;
        if (!value_parse_number(key, parts[2], &deviation_ns, NULL))
            return input_error(error, "the spread is neither a sigma, such as 1.2, nor a standard "
                                      "deviation, such as 9ms");
        into->sigma = sqrt(log1p(pow(deviation_ns / into->mean_ns, 2)));
    }
    return into->sigma <= HIGHEST_SIGMA ||
           input_error(error, "sigma is %.3g, and the limit is %g; for rarer long tasks use a mix",
                       into->sigma, HIGHEST_SIGMA);
}

static bool parse_law(const struct key *key, const char *text, struct key_law *into, GError **error)
{
    *into = (struct key_law){.shape = KEY_CONSTANT};
    if (!strpbrk(text, "()"))
        return value_parse_number(key, text, &into->mean_ns, error);
    g_auto(GStrv) parts = split_call(text);
    if (is_call(parts, "exp", 1)) {
        into->shape = KEY_EXPONENTIAL;
        return value_parse_number(key, parts[1], &into->mean_ns, error);
    }
    if (is_call(parts, "uniform", 2))
        return parse_uniform(key, parts, into, error);
    if (is_call(parts, "lognormal", 2))
        return parse_lognormal(key, parts, into, error);
    return input_error(error,
                       "%s; write exp(5ms), uniform(1ms,3ms), lognormal(5ms,1.2) or one %s, with a "
                       "point for decimals",
                       parts ? "unknown distribution" : "the brackets do not match", MIX_EXAMPLE);
}

static bool parse_class(const struct key *key, const char *text, struct key_class *into,
                        GError **error)
{
    static const struct key share = {.type = KEY_PERCENT, .min = 1e-6, .max = 1};
    g_auto(GStrv) fields = g_strsplit(text, ":", 3);
    if (g_strv_length(fields) != 3)
        return input_error(error, "'%.60s' is not NAME:SHARE:SIZE; write %s", text, MIX_EXAMPLE);
    /* The name becomes part of a metric's name, so its characters are limited. */
    g_autofree char *name = g_strstrip(g_ascii_strdown(fields[0], -1));
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-")] ||
        g_strlcpy(into->name, name, sizeof into->name) >= sizeof into->name)
        return input_error(error, "'%.60s' cannot name a class; use 1 to %d of a-z, 0-9, _ and -",
                           name, KEY_CLASS_NAME_SIZE - 1);
    if (value_parse_number(&share, fields[1], &into->share, error) &&
        parse_law(key, fields[2], &into->law, error))
        return true;
    g_prefix_error(error, "class %s: ", name);
    return false;
}

static bool parse_mix(const struct key *key, GStrv classes, struct key_distribution *into,
                      GError **error)
{
    if (g_strv_length(classes) > KEY_MAX_CLASSES)
        return input_error(error, "a mix has at most %d classes; merge some", KEY_MAX_CLASSES);
    *into = (struct key_distribution){.shape = KEY_MIX, .class_count = (int)g_strv_length(classes)};
    double total = 0;
    for (int i = 0; i < into->class_count; i++) {
        struct key_class *each = &into->classes[i];
        if (!parse_class(key, classes[i], each, error))
            return false;
        for (int j = 0; j < i; j++)
            if (strcmp(into->classes[j].name, each->name) == 0)
                return input_error(error, "two classes are called %s; rename one", each->name);
        total += each->share;
        into->mean_ns += each->share * each->law.mean_ns;
    }
    return fabs(total - 1) < 1e-9 ||
           input_error(error, "the shares add up to %.9g%%; make them 100%%", 100 * total);
}

bool distribution_parse(const struct key *key, const char *text, struct key_distribution *into,
                        GError **error)
{
    g_auto(GStrv) parts = split_call(text);
    if (parts && g_ascii_strcasecmp(parts[0], "mix") == 0)
        return parse_mix(key, parts + 1, into, error);
    struct key_law law;
    if (!parse_law(key, text, &law, error))
        return false;
    *into = (struct key_distribution){.shape = law.shape,
                                      .mean_ns = law.mean_ns,
                                      .half_width_ns = law.half_width_ns,
                                      .sigma = law.sigma};
    return true;
}

static void append_law(GString *text, struct key_law law)
{
    if (law.shape == KEY_EXPONENTIAL)
        g_string_append_printf(text, "exp(%.0fns)", law.mean_ns);
    else if (law.shape == KEY_UNIFORM)
        g_string_append_printf(text, "uniform(%.0fns,%.0fns)", law.mean_ns - law.half_width_ns,
                               law.mean_ns + law.half_width_ns);
    else if (law.shape == KEY_LOGNORMAL)
        g_string_append_printf(text, "lognormal(%.0fns,%.9g)", law.mean_ns, law.sigma);
    else
        g_string_append_printf(text, "%.0fns", law.mean_ns);
}

char *distribution_text(const struct key_distribution *distribution)
{
    GString *text = g_string_new(NULL);
    if (distribution->shape != KEY_MIX)
        append_law(text, distribution_law(distribution, 0));
    for (int i = 0; i < distribution->class_count; i++) {
        const struct key_class *each = &distribution->classes[i];
        g_string_append_printf(text, "%s%s:%.12g%%:", i ? "," : "mix(", each->name,
                               100 * each->share);
        append_law(text, each->law);
        g_string_append(text, i + 1 == distribution->class_count ? ")" : "");
    }
    return g_string_free(text, false);
}
