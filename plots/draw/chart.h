/* What a figure shows, apart from how it is drawn. By default, a chart has curves in panels that
 * share an x axis. */
#ifndef PLOTS_DRAW_CHART_H
#define PLOTS_DRAW_CHART_H

#include "plots/draw/palette.h"
#include "results/model/metrics.h"
#include "results/model/result_set.h"

enum { CHART_MAX_PANELS = 6 };

enum unit {
    UNIT_COUNT,
    UNIT_DURATION,   /* In ns. */
    UNIT_PERCENT,    /* 0 to 100. */
    UNIT_PERCENTILE, /* As 1 / (1 - p), so that a log axis spreads out the tail. */
    UNIT_RATIO,
    UNIT_BYTES,
};

enum chart_size { SIZE_SCREEN, SIZE_ONE_COLUMN, SIZE_TWO_COLUMN };

struct axis {
    const char *title;
    enum unit unit;
};

struct point {
    double x, y;
    double low, high;
    bool ringed; /* The marker gets a ring, which a note of the chart explains. */
};

struct curve {
    char *label;
    struct style style;
    guint file; /* Chooses the dash pattern. */
    bool guide; /* A guide is not a pool. It is a pale band behind the pools, with no markers. */
    GArray *points[CHART_MAX_PANELS]; /* Of struct point, by rising x: a marker and a bar each. */
    GArray *path; /* Of struct point. If it has any, the line follows it and not the markers. */
};

/* A labelled vertical line. */
struct mark {
    double x;
    char *label;
};

/* A labelled horizontal line in one panel. */
struct limit {
    guint panel;
    double y;
    const char *label; /* Interned. */
};

struct canvas;
struct chart;

/* A way to draw: curves, rows or a heat map. */
struct chart_form {
    /* Draws everything between the subtitle and the notes. */
    void (*draw)(struct canvas *canvas, const struct chart *chart);
    /* What the marks mean, in a sentence or two. The caller frees it. */
    char *(*explain)(const struct chart *chart);
    /* Writes the numbers that are drawn, under a row of headings. */
    void (*write_csv)(GString *csv, const struct chart *chart);
    GDestroyNotify free_content;
};

extern const struct chart_form form_curves;
/* Curves whose points are single samples, over an even x axis from 0. */
extern const struct chart_form form_samples;
/* Curves that each trace one merged histogram, with markers at a few percentiles. */
extern const struct chart_form form_merged;

struct chart {
    const struct chart_form *form;
    void *content; /* The data of a form that does not draw curves. */
    enum chart_size size;
    bool bare; /* Leave out the title, subtitle and notes, because a caption gives them. */
    /* Any one of the cases shown; NULL for a chart of a whole run. */
    const struct result_case *a_case;
    char *name; /* The name of its files, without the extension. Never holds a user's text. */
    const char *title;
    char *subtitle;
    char *exact;   /* NULL, or the subtitle as the command line spells it. */
    char *finding; /* What it shows in this run, in a sentence or two; may be NULL. */
    struct axis x;
    struct axis y[CHART_MAX_PANELS];
    guint panels;
    /* The curves are steep, so tied ones are not shifted sideways: that would misstate y. */
    bool steep;
    bool linear_y;      /* The y axis is linear from zero, however low the lowest curve is. */
    double margin;      /* In a chart of ratios, how far from 1 a tie may be. */
    GPtrArray *curves;  /* Of struct curve. */
    GArray *marks;      /* Of struct mark. */
    GArray *limits;     /* Of struct limit. */
    GPtrArray *notes;   /* Of text: what this figure's reader must know. */
    GPtrArray *sources; /* Of text, in small print: the machine of each file. */
};

/* title and the axes' titles are borrowed for the chart's life. */
struct chart *chart_new(const char *title, struct axis x);
void chart_free(struct chart *chart);

struct curve *chart_add_curve(struct chart *chart, const char *label, struct style style,
                              guint file);
/* Adds a sentence to the finding. */
void chart_add_finding(struct chart *chart, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A repeated note or mark is kept once. */
void chart_add_note(struct chart *chart, const char *format, ...) G_GNUC_PRINTF(2, 3);
void chart_add_mark(struct chart *chart, double x, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Adds nothing for a summary that is empty, negative or not finite. */
void chart_add_point(GArray *points, double x, struct quartiles y);

/* Removes the curves that have nothing to draw. False if that leaves a panel empty. */
bool chart_prune(struct chart *chart);
/* Prunes the chart and adds it to `charts`, or frees it if a panel is left empty. */
void chart_keep_or_free(GPtrArray *charts, struct chart *chart);
/* Sorts an array of struct point by rising x. */
void chart_sort_points(GArray *points);

enum unit chart_unit_of(struct metric metric);

/* The title, the subtitle, the finding and the notes, a line each. The caller frees it. */
char *chart_caption(const struct chart *chart);

static inline struct curve *chart_curve_at(const struct chart *chart, guint index)
{
    return chart->curves->pdata[index];
}

#endif
