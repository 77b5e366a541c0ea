/* Pools as the rows of a chart. */
#ifndef PLOTS_FIGURES_COMMON_POOL_ROW_H
#define PLOTS_FIGURES_COMMON_POOL_ROW_H

#include "plots/data/source.h"
#include "plots/draw/forms/rows.h"
#include "plots/figures/common/sweep_chart.h"

/* A row with the pool's label and style, and no value yet. */
struct chart_row pool_row(const struct source *source, GHashTable *palette,
                          const struct shown_pool *shown);

/* Adds and returns a chart of one case, with a row for each pool and a column for each quantity
 * that some pool has. `columns` ends with a NULL title. Returns NULL if no pool has a value. */
struct chart *pool_columns_add(GPtrArray *charts, const char *title, const struct source *source,
                               const struct source_case *each, const struct quantity *columns);
/* Adds a column with these values, one for each of the chart's pools (struct shown_pool). */
void pool_column_add(struct chart *chart, const struct source *source, const GArray *pools,
                     struct axis axis, const struct quartiles *values);

#endif
