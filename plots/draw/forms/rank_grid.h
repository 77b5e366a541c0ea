/* Draws a chart of ranks: a cell for each pool and topic, shaded by how far the pool is behind. */
#ifndef PLOTS_DRAW_FORMS_RANK_GRID_H
#define PLOTS_DRAW_FORMS_RANK_GRID_H

#include "plots/draw/canvas.h"

void rank_grid_draw(struct canvas *canvas, const struct chart *chart);

#endif
