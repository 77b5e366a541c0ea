/* Quantities as a person writes and reads them. Each text is freed with g_free. */
#ifndef RESULTS_BASE_UNITS_H
#define RESULTS_BASE_UNITS_H

#include <stdint.h>

struct duration_unit {
    const char *name;
    int64_t ns;
};

/* By any usual spelling, in any letter case: "us", "µs", "msec", "Minutes". NULL if unknown. */
const struct duration_unit *units_find_duration(const char *spelling);

/* Three significant digits: "3.21 ns", "47.0 us", "1.50 s". */
char *units_duration(double ns);
/* Three significant digits: "950", "12.5 k", "3.10 M". */
char *units_count(double count);
/* Three significant digits, in powers of 1024: "512 B", "3.50 MiB". */
char *units_bytes(double bytes);
/* "0.0142", "0.50", "1.025", "12.5". */
char *units_ratio(double ratio);

#endif
