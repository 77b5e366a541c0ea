/* A pool's row in a chart of rows. */
#ifndef PLOTS_FIGURES_COMMON_POOL_ROW_H
#define PLOTS_FIGURES_COMMON_POOL_ROW_H

#include "plots/data/source.h"
#include "plots/draw/forms/rows.h"

#include <math.h>

/* A row with the pool's label and style, and no value yet. */
static inline struct row pool_row(const struct source *source, GHashTable *palette,
                                  const struct shown_pool *shown)
{
    return (struct row){.label = source_pool_label(source, shown),
                        .file = shown->file,
                        .style = palette_style(palette, shown->pool->label),
                        .value = NAN,
                        .low = NAN,
                        .high = NAN};
}

#endif
