/* A chart of shaded cells: a table over two keys for each pool, all on one scale of shades. */
#ifndef PLOTS_DRAW_FORMS_GRID_H
#define PLOTS_DRAW_FORMS_GRID_H

#include "plots/draw/chart.h"

/* A key, and its values as they were typed. */
struct grid_key {
    const char *name;  /* Interned. */
    GPtrArray *values; /* Of text. */
};

struct grid_cell {
    struct quartiles value; /* Empty where there is none. */
    double ratio;           /* NAN where there is none. */
    char *text, *remark;    /* NULL for a case that did not run. */
};

/* The chart's x axis says what the shades show, and `metric` is its name in the CSV file. */
struct chart *grid_new(const char *title, struct axis shade, const char *metric,
                       struct grid_key rows, struct grid_key columns);
/* Adds the pool's table if it has none, and takes over the cell's texts. */
void grid_set(struct chart *chart, const char *label, guint file, guint row, guint column,
              struct grid_cell cell);

#endif
