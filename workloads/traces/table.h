/* Reads a CSV file as rows of cells. Finds the header and the delimiter, and streams the rows that
 * follow. */
#ifndef WORKLOADS_TRACES_TABLE_H
#define WORKLOADS_TRACES_TABLE_H

#include "workloads/traces/input.h"

#include <csv.h>

struct table_row {
    /* Each cell is trimmed, and empty cells at the end are left out. The array ends with NULL. */
    const char *const *cells;
    size_t count;
    size_t line;  /* The line on which the row starts, counted from 1. */
    bool unended; /* The file stops in this row, with no line ending. */
    bool cut;     /* The row is unended and has fewer cells than the header, counting empty ones. */
};

struct table {
    struct table_row header;
    struct table_row row; /* The row that table_next read last. */
    char delimiter;
    bool headerless; /* The file has no header, so `header` holds a copy of the first row. */

    /* Only table.c uses the fields below. */
    struct input *input;
    struct csv_parser parser;
    GString *text;    /* The row's cells, one after another, each ending with a NUL. */
    GPtrArray *cells; /* Each element points to a cell in `text`, once the row is complete. */
    size_t width;     /* The number of cells so far, including empty ones. */
    bool complete;    /* libcsv has reached the end of the row. */
    bool repeat_row;  /* The next call of table_next keeps the current row. */
};

/* Scores how much a row looks like the first row of a table. A score of 0 rules the row out. */
typedef int table_scorer(const struct table_row *row);

/* Tries each delimiter on each line of input->head, and opens the table at the line that scores
 * highest. Returns NULL if no line scores. Also returns NULL, and sets the error, if the header
 * cannot be read. */
struct table *table_open(struct input *input, table_scorer *score, bool headerless, GError **error);
void table_close(struct table *table);

/* Reads the next row into table->row, skipping empty rows, comments and repeats of the header.
 * Returns false both at the end of the table and on failure, as input_next_line does. */
bool table_next(struct table *table, GError **error);

/* Refuses table->row if it has more cells than the header. */
bool table_check_width(const struct table *table, GError **error);
/* Returns the index of the column with this name, ignoring letter case, or -1. */
int table_find(const struct table_row *header, const char *name);

/* Returns the cell's text, or "" if `column` is -1 or past the end of the row. */
static inline const char *table_cell(const struct table_row *row, int column)
{
    return column >= 0 && (size_t)column < row->count ? row->cells[column] : "";
}

#endif
