/* The range and the tics of an axis, chosen to fit a chart's data. */
#ifndef PLOTS_DRAW_SCALE_H
#define PLOTS_DRAW_SCALE_H

#include "plots/draw/chart.h"

enum { SCALE_MAX_TICS = 64 }; /* No page has room for more labels than this. */

struct scale {
    bool log;
    bool small; /* The axis is too short for minor tics. */
    double min, max;
    /* A log axis has no place for 0, so a value of 0 is drawn at this positive value instead. The
     * field is 0 if the data has no zeros. */
    double zero;
    double tics[SCALE_MAX_TICS];
    guint tic_count;
};

/* Returns the x axis, which is logarithmic except in a chart of samples. `ems` is the axis's length
 * in units of the font size. Each measured x value gets a tic if its label fits. */
struct scale scale_for_x(const struct chart *chart, double ems);
/* Returns a linear y axis that starts at zero, or a logarithmic one if the values span a wide
 * range. */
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
