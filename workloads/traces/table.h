/* Reads a CSV file as rows of cells. Finds the header and the delimiter, and streams the rows that
 * follow. */
#ifndef WORKLOADS_TRACES_TABLE_H
#define WORKLOADS_TRACES_TABLE_H

#include "workloads/traces/input.h"

/* A row is valid only during the callback that receives it. */
struct table_row {
    const char *const *cells; /* Each cell is trimmed, and empty cells at the end are left out. */
    size_t count;
    size_t line; /* The line on which the row starts, counted from 1. */
    char delimiter;
    bool unended; /* The file stops in this row, with no line end. */
    bool cut;     /* The row is unended and has fewer cells than the header, counting empty ones. */
};

struct table_reader {
    /* The line that scores highest is the header. A score of 0 rules a line out. */
    int (*score_header)(const struct table_row *row);
    /* If true, the file has no real header, so the line chosen as the header is also the first
     * row. */
    bool header_is_row;
    bool (*header)(void *data, const struct table_row *row, GError **error);
    /* This callback is not called for empty rows, comments or repeats of the header. */
    bool (*row)(void *data, const struct table_row *row, GError **error);
};

bool table_has_header(const struct input *input, const struct table_reader *reader);
/* The input must have a header. A callback's error is prefixed with the row's line number. */
bool table_read(struct input *input, const struct table_reader *reader, void *data, GError **error);

/* Returns the index of the column with this name, ignoring letter case, or -1. */
int table_find(const struct table_row *header, const char *name);
/* Refuses a row with more cells than the header. */
bool table_check_width(const struct table_row *row, size_t width, GError **error);

/* Returns the cell's text, or "" if `column` is -1 or past the end of the row. */
static inline const char *table_cell(const struct table_row *row, int column)
{
    return column >= 0 && (size_t)column < row->count ? row->cells[column] : "";
}

#endif
