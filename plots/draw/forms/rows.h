/* A chart of labelled rows, each with a value along a horizontal axis, in groups under headings. */
#ifndef PLOTS_DRAW_FORMS_ROWS_H
#define PLOTS_DRAW_FORMS_ROWS_H

#include "plots/draw/chart.h"

enum rows_kind {
    ROWS_RATIOS, /* A marker and an interval, on one log axis through 1. */
    ROWS_ROUNDS, /* A dot for each round over the quartiles, on a log axis for each group. */
    ROWS_BARS,   /* A bar from zero, or a marker on a log axis if a group spans too much. */
};

struct row {
    char *label;
    guint file;
    struct style style;
    double value, low, high; /* NAN where there is none. */
    GArray *rounds;          /* NULL, or of struct round_value. */
    char *remark;            /* Stands beside the row. */
};

/* The chart's x axis titles the last group's axis. */
struct chart *rows_new(const char *title, struct axis x, enum rows_kind kind);
void rows_add_group(struct chart *chart, const char *heading, enum unit unit);
/* Adds to the last group, and takes over the row's label, rounds and remark. */
void rows_add(struct chart *chart, struct row row);
/* Its height so far, counted in rows. */
guint rows_length(const struct chart *chart);

#endif
