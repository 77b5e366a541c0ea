/* A chart of labelled rows, each with a value along a horizontal axis. The rows are grouped under
 * headings. */
#ifndef PLOTS_DRAW_FORMS_ROWS_H
#define PLOTS_DRAW_FORMS_ROWS_H

#include "plots/draw/chart.h"
#include "results/analysis/ranking.h"

enum rows_kind {
    /* Each row has a marker and an interval. All groups share one log axis that includes 1. */
    ROWS_RATIOS,
    /* Each row has a dot for each round, drawn over its quartiles. Each group has its own log
     * axis. */
    ROWS_ROUNDS,
    /* Each row has a marker and a bar. The groups stand side by side, so they must all have the
     * same labels. */
    ROWS_COLUMNS,
    /* The groups stand side by side. Each row is a cell, shaded by how far its pool is behind the
     * best. */
    ROWS_RANKS,
};

/* The chart borrows the row's strings and rounds, so use chart_own or chart_printf for them. */
struct chart_row {
    const char *label;
    guint file;
    struct style style;
    double value, low, high; /* Each is NAN if the row has no such value. */
    guint rank;              /* A rank of 0 means that the row is not ranked. */
    enum place place;        /* Meaningful only if the row has a rank. */
    GArray *rounds;          /* Each element is a struct round_value. The array may be NULL. */
    const char *remark;      /* Text that is shown beside the row. */
};

struct row_group {
    const char *name; /* The group's name in the CSV file. */
    const char *heading;
    enum unit unit;
    GArray *rows; /* Each element is a struct chart_row. */
};

/* In a chart of rows, chart->content points to this struct. */
struct rows {
    enum rows_kind kind;
    GArray *groups; /* Each element is a struct row_group. */
};

static inline struct row_group *group_at(const struct rows *rows, guint index)
{
    return &g_array_index(rows->groups, struct row_group, index);
}

static inline struct chart_row *row_at(const struct row_group *group, guint index)
{
    return &g_array_index(group->rows, struct chart_row, index);
}

/* rank_grid_draw draws a chart of ROWS_RANKS, and row_layout_draw the other kinds. */
void rank_grid_draw(struct canvas *canvas, const struct chart *chart);
void row_layout_draw(struct canvas *canvas, const struct chart *chart);

/* Returns an empty chart. The title of `x` is drawn under the last group. */
struct chart *rows_new(const char *title, struct axis x, enum rows_kind kind);
/* The chart borrows `name` and `heading`. */
void rows_add_group(struct chart *chart, const char *name, const char *heading, enum unit unit);
/* Adds the row to the last group. */
void rows_add(struct chart *chart, struct chart_row row);
/* Returns the chart's height so far, counted in rows and including the headings. */
guint rows_height(const struct chart *chart);

#endif
