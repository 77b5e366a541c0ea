/* Builds a figure's page as gnuplot commands. Positions are in pixels from the top left corner, and
 * the page grows to hold its legend and notes. We lay it out ourselves, because gnuplot's legend
 * would shrink the plot or cover the data. */
#ifndef PLOTS_DRAW_CANVAS_H
#define PLOTS_DRAW_CANVAS_H

#include "plots/draw/scale.h"

struct paper {
    int width, margin;
    double pixels_per_inch; /* In a PDF. */
    int png_zoom;
    double marker;
    int title_size;
    int lone_panel_height, stacked_panel_height;
};

/* The names that --size accepts, indexed by enum chart_size and ending with NULL. */
extern const char *const canvas_sizes[];

struct font {
    int size;
    unsigned colour;
};
extern const struct font FONT_BODY, FONT_NOTE, FONT_SMALL;

struct canvas {
    const struct paper *paper;
    int left, right; /* Inside the margins. */
    int y;           /* The top of what is still free. */
    /* The script's three parts. `data` has the styles and data blocks. `surroundings` has the text
     * and shapes outside the plots. `panels` has the plots, and needs at least one, because gnuplot
     * draws the surroundings with the first. */
    GString *data, *surroundings, *panels;
};

struct box {
    int left, top, right, bottom;
};

enum align { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT };

/* Draws the whole chart. The result's y is the height of the page. */
struct canvas canvas_draw(const struct chart *chart);
void canvas_clear(struct canvas *canvas);

bool canvas_is_narrow(const struct canvas *canvas);
int canvas_text_width(const char *text, struct font font);
int canvas_tics_width(enum unit unit, const struct scale *scale);
int canvas_line_height(struct font font);
int canvas_text_height(const char *text, int width, struct font font);

/* Wraps text between the box's sides, from its top down. Returns the bottom of the last line. */
int canvas_text(struct canvas *canvas, const char *text, struct box box, enum align align,
                struct font font);
/* Writes text across the page at canvas->y, and moves y below it. */
void canvas_paragraph(struct canvas *canvas, const char *text, enum align align, struct font font);
/* Text that reads upwards, along the left side of the box. */
void canvas_upright_text(struct canvas *canvas, const char *text, struct box box);
void canvas_fill(struct canvas *canvas, struct box box, unsigned colour);

void canvas_start_panel(struct canvas *canvas, struct box box);
/* name is 'x' or 'y'. */
void canvas_axis(struct canvas *canvas, char name, enum unit unit, const struct scale *scale,
                 bool labelled);
/* Call this after writing the panel's plot command. */
void canvas_end_panel(struct canvas *canvas);

#endif
