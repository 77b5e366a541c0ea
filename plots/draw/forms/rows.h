/* A chart of labelled rows, each with a value along a horizontal axis. The rows are grouped under
 * headings. */
#ifndef PLOTS_DRAW_FORMS_ROWS_H
#define PLOTS_DRAW_FORMS_ROWS_H

#include "plots/draw/forms/row_group.h"

/* The title of `x` stands under the last group. */
struct chart *rows_new(const char *title, struct axis x, enum rows_kind kind);
void rows_add_group(struct chart *chart, const char *name, const char *heading, enum unit unit);
/* Adds the row to the last group, and takes ownership of the row's label, rounds and remark. */
void rows_add(struct chart *chart, struct chart_row row);
/* Returns the chart's height so far, counted in rows. */
guint rows_length(const struct chart *chart);

#endif
