/* Builds charts that have one row for each pool. */
#ifndef PLOTS_FIGURES_COMMON_POOL_ROW_H
#define PLOTS_FIGURES_COMMON_POOL_ROW_H

#include "plots/data/source.h"
#include "plots/draw/forms/rows.h"
#include "plots/figures/common/sweep_chart.h"

/* Returns a row with the pool's label and style, but no value yet. */
struct chart_row pool_row(const struct source *source, GHashTable *palette,
                          const struct shown_pool *shown);

/* Makes a chart of one case, adds it to `charts` and returns it. The chart has a row for each pool,
 * and a column for each quantity that some pool has. `columns` ends with a NULL title. Returns NULL
 * if no pool has a value. */
struct chart *pool_columns_add(GPtrArray *charts, const char *title, const struct source *source,
                               const struct source_case *each, const struct quantity *columns);
/* Adds a column to the chart. `values` has one entry for each struct shown_pool in `pools`. */
void pool_column_add(struct chart *chart, const struct source *source, const GArray *pools,
                     struct axis axis, const struct quartiles *values);

#endif
