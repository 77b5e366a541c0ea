/* Draws curves of one point each, with each label in the margin, at the end of a leader line. */
#ifndef PLOTS_DRAW_FORMS_SCATTER_H
#define PLOTS_DRAW_FORMS_SCATTER_H

#include "plots/draw/canvas.h"

void scatter_draw(struct canvas *canvas, const struct chart *chart);

#endif
