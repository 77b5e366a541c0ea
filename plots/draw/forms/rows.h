/* A chart of labelled rows, each with a value along a horizontal axis, in groups under headings. */
#ifndef PLOTS_DRAW_FORMS_ROWS_H
#define PLOTS_DRAW_FORMS_ROWS_H

#include "plots/draw/chart.h"

enum rows_kind {
    ROWS_RATIOS, /* A marker and an interval, on one log axis through 1. */
    ROWS_ROUNDS, /* A dot for each round over the quartiles, on a log axis for each group. */
    /* A marker and a bar. The groups stand side by side, and must all have the same labels. */
    ROWS_COLUMNS,
    ROWS_RANKS, /* The same, with a rank before each marker. */
};

struct row {
    char *label;
    guint file;
    struct style style;
    double value, low, high; /* NAN where there is none. */
    guint rank;              /* 0 if it has none. */
    GArray *rounds;          /* NULL, or of struct round_value. */
    char *remark;            /* Stands beside the row. */
};

struct row_group {
    char *name; /* In the CSV file. */
    char *heading;
    enum unit unit;
    GArray *rows; /* Of struct row. */
};

/* The content of such a chart. */
struct rows {
    enum rows_kind kind;
    GArray *groups; /* Of struct row_group. */
};

static inline struct row_group *group_at(const struct rows *rows, guint index)
{
    return &g_array_index(rows->groups, struct row_group, index);
}

static inline struct row *row_at(const struct row_group *group, guint index)
{
    return &g_array_index(group->rows, struct row, index);
}

/* The chart's x axis titles the last group's axis. */
struct chart *rows_new(const char *title, struct axis x, enum rows_kind kind);
void rows_add_group(struct chart *chart, const char *name, const char *heading, enum unit unit);
/* Adds to the last group, and takes over the row's label, rounds and remark. */
void rows_add(struct chart *chart, struct row row);
/* Its height so far, counted in rows. */
guint rows_length(const struct chart *chart);

#endif
