/* The colour and the marker of each pool. */
#ifndef PLOTS_DRAW_PALETTE_H
#define PLOTS_DRAW_PALETTE_H

#include <glib.h>

struct style {
    unsigned colour; /* 0xRRGGBB */
    int marker;      /* A gnuplot point type. */
};

/* Styles every pool in sets (of struct result_set), which must outlive the palette. */
GHashTable *palette_new(const GPtrArray *sets);
struct style palette_style(GHashTable *palette, const char *label);

/* The colour mixed with white, which has this share (0 to 1). */
unsigned palette_tint(unsigned colour, double white);
/* From pale (0) to dark (1). Its lightness only falls, so the order holds in grey. */
unsigned palette_shade(double share);

#endif
