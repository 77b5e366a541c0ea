/* Builds charts that have one row for each pool. */
#ifndef PLOTS_FIGURES_COMMON_POOL_ROW_H
#define PLOTS_FIGURES_COMMON_POOL_ROW_H

#include "plots/draw/forms/rows.h"
#include "plots/figures/common/sweep_chart.h"

/* Returns a row with the pool's label and style, but no value yet. */
struct chart_row pool_row(struct chart *chart, const struct shown_pool *shown);
bool pool_has_value(const struct compared_pool *pool);

/* Makes a chart of one case, adds it to `charts` and returns it. The chart has a row for each pool
 * that has a value, and a column for each quantity. `columns` ends with a NULL title. Returns NULL
 * if there is nothing to draw. */
struct chart *pool_columns_add(GPtrArray *charts, const char *title, const struct source *source,
                               const struct source_case *each, const struct quantity *columns);
/* Adds a column to the chart, unless it would be empty. `values` has one entry for each struct
 * shown_pool in `pools`. */
void pool_column_add(struct chart *chart, const GArray *pools, struct axis axis,
                     const struct quartiles *values);

#endif
