/* A CSV file as rows of cells. Finds the header and the delimiter, and streams what follows. */
#ifndef WORKLOADS_TRACES_TABLE_H
#define WORKLOADS_TRACES_TABLE_H

#include <glib.h>
#include <stdbool.h>

enum {
    TABLE_MAX_LINES = 20000000,
    TABLE_MAX_GIB = 4,
    TABLE_MAX_ROW_BYTES = 1 << 20,
    TABLE_MAX_TITLE_LINES = 100,
};

/* Valid only during the call that receives it. */
struct table_row {
    const char *const *cells; /* Trimmed. Empty cells at the end are left out. */
    size_t count;
    size_t line; /* Where the row starts, from 1. */
    char delimiter;
    bool unended; /* The file stops in this row, with no line end. */
    bool cut;     /* It is unended, and has fewer cells than the header, counting empty ones. */
};

struct table_reader {
    /* The line that scores highest is the header. 0: it cannot be one. */
    int (*score_header)(const struct table_row *row);
    bool (*header)(void *data, const struct table_row *row, GError **error);
    /* Not called for empty rows, comments and repeats of the header. */
    bool (*row)(void *data, const struct table_row *row, GError **error);
    const char *header_cure; /* What to say if no line scores. */
};

/* An error from a callback gets the row's line put before it. */
bool table_read(const char *path, const struct table_reader *reader, void *data, GError **error);

/* "" for a column that the row does not reach, and for -1. */
static inline const char *table_cell(const struct table_row *row, int column)
{
    return column >= 0 && (size_t)column < row->count ? row->cells[column] : "";
}

#endif
