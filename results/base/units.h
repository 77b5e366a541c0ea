/* Parses units and formats quantities for people to read. Free each formatted string with
 * g_free. */
#ifndef RESULTS_BASE_UNITS_H
#define RESULTS_BASE_UNITS_H

#include <stdint.h>

struct duration_unit {
    const char *name;
    int64_t ns;
};

/* Finds a unit by any usual spelling and in any letter case, such as "us", "µs", "msec" or
 * "Minutes". Returns NULL if the spelling is unknown. */
const struct duration_unit *units_find_duration(const char *spelling);

/* Formats a duration to three significant digits: "3.21 ns", "47.0 us", "1.50 s". */
char *units_duration(double ns);
/* Formats a count to three significant digits: "950", "12.5 k", "3.10 M". */
char *units_count(double count);
/* Formats a size to three significant digits, in powers of 1024: "512 B", "3.50 MiB". */
char *units_bytes(double bytes);
/* Formats a ratio, with extra digits near 1: "0.0142", "0.50", "1.025", "12.5". */
char *units_ratio(double ratio);
/* Formats a ratio with few digits, for a sentence: "1.04", "2.4", "13". */
char *units_short_ratio(double ratio);

#endif
