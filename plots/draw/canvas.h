/* Builds a figure's page as gnuplot commands. Positions are in pixels from the top left corner, and
 * the page grows to hold its legend and notes. We lay out the page ourselves, because gnuplot's
 * legend would shrink the plot or cover the data. */
#ifndef PLOTS_DRAW_CANVAS_H
#define PLOTS_DRAW_CANVAS_H

#include "plots/draw/scale.h"

/* The dimensions for one choice of --size. */
struct paper {
    int width, margin;
    double pixels_per_inch; /* Sets the physical size of a PDF. */
    int png_zoom;           /* The number of PNG pixels to one pixel of the canvas. */
    double marker;          /* The size of a marker, relative to its size on screen. */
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
    int left, right; /* The x coordinates of the edges of the area inside the margins. */
    int y;           /* The y coordinate at which the unused part of the page begins. */
    /* These are the three parts of the script. `data` has the styles and data blocks.
     * `surroundings` has the text and shapes outside the plots. `panels` has the plots. There must
     * be at least one plot, because gnuplot draws the surroundings along with the first plot. */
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
/* Writes text rotated to read upwards, along the left side of the box. */
void canvas_upright_text(struct canvas *canvas, const char *text, struct box box);
void canvas_fill(struct canvas *canvas, struct box box, unsigned colour);

/* A panel is one gnuplot plot, which fills the box. */
void canvas_start_panel(struct canvas *canvas, struct box box);
/* Starts a panel that has only an x axis. Its y coordinates are the canvas's pixels. */
void canvas_start_strip(struct canvas *canvas, struct box box, enum unit unit,
                        const struct scale *scale, bool labelled);
/* Sets the range and tics of one axis of the current panel. `name` is 'x' or 'y'. */
void canvas_axis(struct canvas *canvas, char name, enum unit unit, const struct scale *scale,
                 bool labelled);
/* Appends the panel's plot command, and ends the panel. gnuplot draws labels and shapes only as
 * part of a plot, so a panel with no data uses "plot -1", which lies outside the y range. */
void canvas_end_panel(struct canvas *canvas, const char *command);

#endif
