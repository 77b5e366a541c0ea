/* A heat map. Each pool has a table whose rows and columns are the values of two keys, and all the
 * tables share one colour scale. */
#ifndef PLOTS_DRAW_FORMS_GRID_H
#define PLOTS_DRAW_FORMS_GRID_H

#include "plots/draw/chart.h"

/* The key along one axis of the table, with its values as the user typed them. */
struct grid_key {
    const char *name;
    GPtrArray *values; /* Each element is a string. */
};

struct grid_cell {
    struct quartiles value;    /* value.count is 0 if the cell has no value. */
    double ratio;              /* The ratio to the baseline, or NAN if there is no ratio. */
    const char *text, *remark; /* Both are NULL if the case did not run. */
};

/* `shade` describes the quantity that the colours show, and becomes the chart's x axis. `metric` is
 * the name of that quantity in the CSV file. The chart borrows all the strings. */
struct chart *grid_new(struct axis shade, const char *metric, struct grid_key rows,
                       struct grid_key columns);
/* Sets one cell in the table of the pool `label`, creating the table if needed. The chart borrows
 * the cell's strings. */
void grid_set(struct chart *chart, const char *label, guint file, guint row, guint column,
              struct grid_cell cell);

#endif
