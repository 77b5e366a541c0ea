/* Pools as the rows of a chart. */
#ifndef PLOTS_FIGURES_COMMON_POOL_ROW_H
#define PLOTS_FIGURES_COMMON_POOL_ROW_H

#include "plots/data/source.h"
#include "plots/draw/forms/rows.h"
#include "plots/figures/common/sweep_chart.h"

/* A row with the pool's label and style, and no value yet. */
struct chart_row pool_row(const struct source *source, GHashTable *palette,
                          const struct shown_pool *shown);

struct pool_column {
    struct axis axis;
    const char *metric;     /* Or else NULL, and: */
    sweep_measure *measure; /* For what is worked out from the rows. */
};

/* Adds and returns a chart of one case's pools, unless none has a value. The case's own metric and
 * the columns, which end with a NULL title, stand side by side. A column that no pool has is left
 * out. */
struct chart *pool_columns_add(GPtrArray *charts, const char *title, const struct source *source,
                               const struct source_case *each, const struct pool_column *columns);

#endif
