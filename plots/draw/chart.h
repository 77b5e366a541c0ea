/* Describes the contents of a figure, independently of how they are drawn. By default, a chart has
 * curves in panels that share an x axis. */
#ifndef PLOTS_DRAW_CHART_H
#define PLOTS_DRAW_CHART_H

#include "plots/draw/palette.h"
#include "results/model/metrics.h"
#include "results/model/result_set.h"

enum { CHART_MAX_PANELS = 6 };

enum unit {
    UNIT_COUNT,
    UNIT_DURATION, /* Values are in ns. */
    UNIT_PERCENT,  /* Values run from 0 to 100. */
    /* Percentile p is stored as 1 / (1 - p), so that a log axis spreads out the tail. */
    UNIT_PERCENTILE,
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
    double low, high; /* The ends of the error bar. */
    bool ringed; /* Draw a ring round the marker. A note under the chart says what rings mean. */
};

struct curve {
    const char *label;
    struct style style;
    guint file; /* The index of the result file, which selects the dash pattern. */
    /* A guide is a curve such as an ideal or a target, which is not a pool's result. It is drawn as
     * a pale band behind the pools, with no markers. */
    bool guide;
    /* For each panel, an array of struct point that is sorted by x. */
    GArray *points[CHART_MAX_PANELS];
    /* Each element is a struct point. If the path is not empty, the line follows the path instead
     * of joining the markers. */
    GArray *path;
};

/* A labelled vertical line. */
struct mark {
    double x;
    const char *label;
};

/* A labelled horizontal line in one panel. */
struct limit {
    guint panel;
    double y;
    const char *label;
};

struct canvas;
struct chart;

/* The functions that draw one kind of chart, such as curves, rows or a heat map. */
struct chart_form {
    /* Draws everything between the subtitle and the notes. */
    void (*draw)(struct canvas *canvas, const struct chart *chart);
    /* Writes the numbers that are drawn, under a row of headings. */
    void (*write_csv)(GString *csv, const struct chart *chart);
    /* A sentence or two on how to read the chart's symbols. If the text depends on the chart, this
     * field is NULL and `explain` returns the text as a new string. */
    const char *explanation;
    char *(*explain)(const struct chart *chart);
};

extern const struct chart_form form_curves;
/* Draws curves whose points are single samples, over a linear x axis that starts at 0. */
extern const struct chart_form form_samples;
/* Draws each curve from one merged histogram, with markers at a few percentiles. */
extern const struct chart_form form_merged;

struct chart {
    const struct chart_form *form;
    void *content; /* Holds the data if the chart is not made of curves. `form` decides the type. */
    enum chart_size size;
    bool bare; /* Leave out the title, subtitle and notes, because a caption gives them. */
    /* One of the cases that the chart shows, which decides the chart's section in a report. It is
     * NULL if the chart covers a whole run. */
    const struct result_case *a_case;
    /* The base name of the chart's output files. It never contains text from the user. */
    char *name;
    const char *title;
    char *subtitle;
    char *exact;   /* The subtitle in command-line syntax. It may be NULL. */
    char *finding; /* A sentence or two on what the chart shows in this run. It may be NULL. */
    struct axis x;
    struct axis y[CHART_MAX_PANELS];
    guint panels;
    /* Set this if the curves are steep. Tied curves are then not shifted sideways, because a shift
     * would misstate y. */
    bool steep;
    bool linear_y; /* The y axis is linear from zero, however low the lowest curve is. */
    /* In a chart of ratios, a ratio within this distance of 1 counts as a tie. */
    double margin;
    GPtrArray *curves; /* Each element is a struct curve. */
    GArray *marks;     /* Each element is a struct mark. */
    GArray *limits;    /* Each element is a struct limit. */
    /* Each element is a string that the reader needs in order to interpret the figure. */
    GPtrArray *notes;
    /* Each element is a line of small print that describes the machine of one result file. */
    GPtrArray *sources;
    GArray *owned; /* The allocations that were passed to chart_own. */
};

/* The chart borrows `title` and the axis titles, so those strings must outlive it. */
struct chart *chart_new(const char *title, struct axis x);
void chart_free(struct chart *chart);

/* Makes chart_free call destroy(data), and returns `data`. */
void *chart_own(struct chart *chart, void *data, GDestroyNotify destroy);
/* These return a new string and a new empty array. Both are freed with the chart. */
const char *chart_printf(struct chart *chart, const char *format, ...) G_GNUC_PRINTF(2, 3);
GArray *chart_array(struct chart *chart, guint element_size);

struct curve *chart_add_curve(struct chart *chart, const char *label, struct style style,
                              guint file);
/* Appends a sentence to chart->finding. */
void chart_add_finding(struct chart *chart, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* These two functions ignore a note or mark that the chart already has. */
void chart_add_note(struct chart *chart, const char *format, ...) G_GNUC_PRINTF(2, 3);
void chart_add_mark(struct chart *chart, double x, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Appends a point, unless `y` is empty, negative or not finite. */
void chart_add_point(GArray *points, double x, struct quartiles y);
/* Like chart_add_point, for a point that has no error bar. */
void chart_add_value(GArray *points, double x, double y);

/* Removes the chart's empty curves, and adds the chart to `charts`. If a panel has nothing to draw,
 * frees the chart instead. */
void chart_keep_or_free(GPtrArray *charts, struct chart *chart);
/* Sorts an array of struct point by rising x. */
void chart_sort_points(GArray *points);

enum unit chart_unit_of(struct metric metric);

/* Returns the form's text on how to read the chart's symbols. The caller frees the text. */
char *chart_explanation(const struct chart *chart);

static inline struct chart *chart_at(const GPtrArray *charts, guint index)
{
    return charts->pdata[index];
}

static inline struct point *point_at(const GArray *points, guint index)
{
    return &g_array_index(points, struct point, index);
}

static inline struct curve *chart_curve_at(const struct chart *chart, guint index)
{
    return chart->curves->pdata[index];
}

#endif
