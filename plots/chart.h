/* What a figure shows, apart from how it is drawn: one or two panels over a shared x axis. */
#ifndef PLOTS_CHART_H
#define PLOTS_CHART_H

#include "plots/palette.h"
#include "results/result_set.h"

enum { CHART_MAX_PANELS = 2 };

enum unit {
    UNIT_COUNT,
    UNIT_DURATION,   /* In ns. */
    UNIT_PERCENT,    /* 0 to 100. */
    UNIT_PERCENTILE, /* As 1 / (1 - p), so that a log axis spreads out the tail. */
};

struct axis {
    const char *title;
    enum unit unit;
};

struct point {
    double x, y;
    double low, high;
};

struct curve {
    char *label;
    struct style style;
    guint file;                       /* Chooses the dash pattern. */
    GArray *points[CHART_MAX_PANELS]; /* Of struct point, by rising x: a marker and a bar each. */
    GArray *path; /* Of struct point. If it has any, the line follows it and not the markers. */
};

/* A labelled vertical line. */
struct mark {
    double x;
    char *label;
};

struct chart {
    char *name; /* Of its files, without the extension. Never holds a user's text. */
    const char *title;
    char *subtitle;
    struct axis x;
    struct axis y[CHART_MAX_PANELS];
    guint panels;
    bool steep; /* Moving the lines apart sideways, as the markers are, would reorder them. */
    GPtrArray *curves;   /* Of struct curve. */
    GArray *marks;       /* Of struct mark. */
    GPtrArray *findings; /* Of text: what this figure's reader must know. */
    GPtrArray *sources;  /* Of text, in small print: the machine of each file. */
};

/* title and the axes' titles are borrowed for the chart's life. */
struct chart *chart_new(const char *title, struct axis x);
void chart_free(struct chart *chart);

struct curve *chart_add_curve(struct chart *chart, const char *label, struct style style,
                              guint file);
/* A repeated finding or mark is kept once. */
void chart_add_finding(struct chart *chart, const char *format, ...) G_GNUC_PRINTF(2, 3);
void chart_add_mark(struct chart *chart, double x, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Adds nothing for a summary that is empty, negative or not finite. */
void chart_add_point(GArray *points, double x, struct summary y);

/* Removes the curves that have nothing to draw. False if that leaves a panel empty. */
bool chart_prune(struct chart *chart);

#endif
