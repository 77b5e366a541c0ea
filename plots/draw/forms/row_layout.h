/* Draws a chart of rows. */
#ifndef PLOTS_DRAW_FORMS_ROW_LAYOUT_H
#define PLOTS_DRAW_FORMS_ROW_LAYOUT_H

#include "plots/draw/canvas.h"

void row_layout_draw(struct canvas *canvas, const struct chart *chart);

#endif
