/* What a chart of rows holds. */
#ifndef PLOTS_DRAW_FORMS_ROW_GROUP_H
#define PLOTS_DRAW_FORMS_ROW_GROUP_H

#include "plots/draw/chart.h"
#include "results/analysis/ranking.h"

enum rows_kind {
    ROWS_RATIOS, /* A marker and an interval, on one log axis through 1. */
    ROWS_ROUNDS, /* A dot for each round over the quartiles, on a log axis for each group. */
    /* A marker and a bar. The groups stand side by side, and must all have the same labels. */
    ROWS_COLUMNS,
    ROWS_RANKS, /* Groups side by side, as cells shaded by how far each pool is behind. */
};

struct chart_row {
    char *label;
    guint file;
    struct style style;
    double value, low, high; /* NAN where there is none. */
    guint rank;              /* 0 if it has none. */
    enum place place;        /* Meaningful only if the row has a rank. */
    GArray *rounds;          /* NULL, or of struct round_value. */
    char *remark;            /* Text that is shown beside the row. */
};

struct row_group {
    char *name; /* The group's name in the CSV file. */
    char *heading;
    enum unit unit;
    GArray *rows; /* Of struct chart_row. */
};

/* The chart's content. */
struct rows {
    enum rows_kind kind;
    GArray *groups; /* Of struct row_group. */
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

#endif
