/* Chooses the colour and the marker of each pool. */
#ifndef PLOTS_DRAW_PALETTE_H
#define PLOTS_DRAW_PALETTE_H

#include <glib.h>

struct style {
    unsigned colour; /* 0xRRGGBB */
    int marker;      /* A gnuplot point type. */
};

/* Assigns a style to every pool in `sets`. Each element of `sets` is a struct result_set, and must
 * outlive the palette. */
GHashTable *palette_new(const GPtrArray *sets);
struct style palette_style(GHashTable *palette, const char *label);

/* Mixes the colour with white. `white` is the share of white, from 0 to 1. */
unsigned palette_tint(unsigned colour, double white);
/* Returns a shade from pale (share 0) to dark (share 1). The lightness falls steadily, so the order
 * also shows in greyscale. */
unsigned palette_shade(double share);

#endif
