/* The range and the tics of an axis, chosen to fit a chart's data. */
#ifndef PLOTS_DRAW_SCALE_H
#define PLOTS_DRAW_SCALE_H

#include "plots/draw/chart.h"

struct scale {
    bool log;
    bool small; /* The axis is too short for minor tics. */
    double min, max;
    double zero;  /* Where a log axis draws the value 0; 0 if it has no such value. */
    GArray *tics; /* Of double. The caller frees it. */
};

/* The x axis is logarithmic, except in a chart of samples. Its tics are at as many of the measured
 * values as fit in a width of `ems`. */
struct scale scale_for_x(const struct chart *chart, double ems);
/* Linear from zero, unless that would flatten the lower curves. */
struct scale scale_for_y(const struct chart *chart, guint panel);

/* A horizontal axis over this range, with round tics. It is logarithmic if least is above zero. */
struct scale scale_for_range(enum unit unit, double least, double most, double ems);

/* Drops tics until neighbours are at least `gap` apart, as a share of the axis's length. */
void scale_thin_tics(struct scale *scale, double gap);

/* Where a value lies along the axis, from 0 to 1. */
double scale_fraction(const struct scale *scale, double value);
/* A value without needless zeros, such as "1.5 us" or "p99". The caller frees it. */
char *scale_format(enum unit unit, double value);
/* As a CSV file names it: "ns", "count" and so on. */
const char *scale_unit_name(enum unit unit);

#endif
