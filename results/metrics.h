/* Every numeric key of a row. */
#ifndef RESULTS_METRICS_H
#define RESULTS_METRICS_H

#include <stdbool.h>

enum metric_unit { METRIC_NS, METRIC_COUNT, METRIC_BYTES };

struct metric {
    const char *name;
    enum metric_unit unit;
    bool lower_is_better; /* False for a figure that describes a trial and does not rank it. */
    const char *help;
};

/* Ends with a NULL name. */
extern const struct metric metrics[];

/* NULL for a key that this release does not know. */
const struct metric *metric_find(const char *name);
/* "ns", "count" or "bytes". */
const char *metric_unit_name(enum metric_unit unit);
/* The value as a person reads it. The caller frees it with g_free. */
char *metric_format(enum metric_unit unit, double value);

#endif
