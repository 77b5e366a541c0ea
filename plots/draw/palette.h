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

/* Mixes the colour with white. `white` is the share of white, from 0 to 1. */
unsigned palette_tint(unsigned colour, double white);
/* A shade from pale (0) to dark (1). The lightness only falls, so the order shows in greyscale. */
unsigned palette_shade(double share);

#endif
