#include "results/base/units.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

static const struct {
    struct duration_unit unit;
    const char *other_spellings[7];
} durations[] = {
    {{"ns", 1}, {"nsec", "nanos", "nanosecond", "nanoseconds"}},
    {{"us", 1000}, {"µs", "μs", "usec", "micros", "microsecond", "microseconds"}},
    {{"ms", 1000000}, {"msec", "msecs", "millis", "millisecond", "milliseconds"}},
    {{"s", 1000000000}, {"sec", "secs", "second", "seconds"}},
    {{"min", 60000000000}, {"m", "mins", "minute", "minutes"}},
    {{"h", 3600000000000}, {"hour", "hours"}},
};

const struct duration_unit *units_find_duration(const char *spelling)
{
    /* Try the short names first, because a trace may have a unit in each of millions of cells. */
    for (size_t i = 0; i < G_N_ELEMENTS(durations); i++)
        if (g_ascii_strcasecmp(durations[i].unit.name, spelling) == 0)
            return &durations[i].unit;
    for (size_t i = 0; i < G_N_ELEMENTS(durations); i++)
        for (const char *const *other = durations[i].other_spellings; *other; other++)
            if (g_ascii_strcasecmp(*other, spelling) == 0)
                return &durations[i].unit;
    return NULL;
}

/* Formats `value` to three significant digits in the best of `units`, each of which is `step` times
 * the one before. The thresholds end in 995 to allow for rounding: 999.7 ns prints as 1.00 us,
 * never as 1000 ns. */
static char *scale(double value, double step, const char *const *units, bool whole_stays_whole)
{
    if (!isfinite(value))
        return g_strdup("-");
    size_t unit = 0;
    for (; fabs(value) >= 999.5 && units[unit + 1]; unit++)
        value /= step;
    double size = fabs(value);
    if (size == 0 || (whole_stays_whole && unit == 0 && size == floor(size)))
        return g_strdup_printf("%.0f%s", value, units[unit]);
    if (size < 0.9995 || size >= 1e6)
        return g_strdup_printf("%#.3g%s", value, units[unit]);
    int decimals = size < 9.995 ? 2 : size < 99.95 ? 1 : 0;
    return g_strdup_printf("%.*f%s", decimals, value, units[unit]);
}

char *units_duration(double ns)
{
    return scale(ns, 1000, (const char *[]){" ns", " us", " ms", " s", NULL}, false);
}

char *units_count(double count)
{
    return scale(count, 1000, (const char *[]){"", " k", " M", " G", " T", NULL}, true);
}

char *units_bytes(double bytes)
{
    return scale(bytes, 1024, (const char *[]){" B", " KiB", " MiB", " GiB", " TiB", NULL}, true);
}

char *units_ratio(double ratio)
{
    if (fabs(ratio) < 0.1 || fabs(ratio) >= 1e6)
        return g_strdup_printf("%.3g", ratio);
    int decimals = fabs(ratio - 1) < 0.1 ? 3 : ratio < 9.995 ? 2 : ratio < 99.95 ? 1 : 0;
    /* A ratio that rounds to 1, 1.05 or 1/1.05 (the ends of the default margin) could seem to
     * contradict its verdict. Add digits until the ratio does not round to that value. */
    double past_bound = fmin(fabs(ratio - 1), fmin(fabs(ratio - 1.05), fabs(ratio - 1 / 1.05)));
    while (decimals < 6 && past_bound > 1e-12 && past_bound < pow(10, -decimals) / 2)
        decimals++;
    return g_strdup_printf("%.*f", decimals, ratio);
}

char *units_short_ratio(double ratio)
{
    if (ratio < 0.01 || ratio >= 1e6)
        return isinf(ratio) ? g_strdup("∞") : units_ratio(ratio);
    return g_strdup_printf("%.*f", ratio < 1.295 ? 2 : ratio < 9.95 ? 1 : 0, ratio);
}
