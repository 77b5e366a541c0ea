/* A CSV file as rows of cells. Finds the header and the delimiter, and streams what follows. */
#ifndef WORKLOADS_TRACES_TABLE_H
#define WORKLOADS_TRACES_TABLE_H

#include "workloads/traces/input.h"

/* Valid only during the call that receives it. */
struct table_row {
    const char *const *cells; /* Trimmed. Empty cells at the end are left out. */
    size_t count;
    size_t line; /* Where the row starts, from 1. */
    char delimiter;
    bool unended; /* The file stops in this row, with no line end. */
    bool cut;     /* The row is unended and has fewer cells than the header, counting empty ones. */
};

struct table_reader {
    /* The line that scores highest is the header. A score of 0 rules a line out. */
    int (*score_header)(const struct table_row *row);
    /* If set, that line is the first row too. */
    bool header_is_row;
    bool (*header)(void *data, const struct table_row *row, GError **error);
    /* Not called for empty rows, comments and repeats of the header. */
    bool (*row)(void *data, const struct table_row *row, GError **error);
};

bool table_has_header(const struct input *input, const struct table_reader *reader);
/* The input must have a header. A callback's error is prefixed with the row's line number. */
bool table_read(struct input *input, const struct table_reader *reader, void *data, GError **error);

/* The column of this name, in any letter case, or -1. */
int table_find(const struct table_row *header, const char *name);
/* Refuses a row with more cells than the header. */
bool table_check_width(const struct table_row *row, size_t width, GError **error);

/* "" for a column that the row does not reach, and for -1. */
static inline const char *table_cell(const struct table_row *row, int column)
{
    return column >= 0 && (size_t)column < row->count ? row->cells[column] : "";
}

#endif
