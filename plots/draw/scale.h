/* The range and the tics of an axis, chosen to fit a chart's data. */
#ifndef PLOTS_DRAW_SCALE_H
#define PLOTS_DRAW_SCALE_H

#include "plots/draw/chart.h"

struct scale {
    bool log;
    bool small; /* The axis is too short for minor tics. */
    double min, max;
    /* The position at which a log axis draws the value 0. It is 0 if the data has no such value. */
    double zero;
    GArray *tics; /* Each element is a double. The caller frees the array. */
};

/* The x axis is logarithmic, except in a chart of samples. Its tics are at as many of the measured
 * values as fit in a width of `ems`. */
struct scale scale_for_x(const struct chart *chart, double ems);
/* The y axis is linear and starts at zero, unless that would flatten the lower curves. Then it is
 * logarithmic. */
struct scale scale_for_y(const struct chart *chart, guint panel);

/* Returns a horizontal axis from `least` to `most`, with round tics. The axis is logarithmic if
 * `least` is above zero. */
struct scale scale_for_range(enum unit unit, double least, double most, double ems);

/* Drops tics until neighbours are at least `gap` apart, as a share of the axis's length. */
void scale_thin_tics(struct scale *scale, double gap);

/* Returns the value's position along the axis, from 0 to 1. */
double scale_fraction(const struct scale *scale, double value);
/* Formats a value without needless zeros, as in "1.5 us" or "p99". The caller frees the text. */
char *scale_format(enum unit unit, double value);
/* Returns the unit's name for a CSV file, such as "ns" or "count". */
const char *scale_unit_name(enum unit unit);

#endif
