/* What a trace's header says: which column holds what, and in which unit. */
#ifndef WORKLOADS_TRACES_COLUMNS_H
#define WORKLOADS_TRACES_COLUMNS_H

#include "workloads/traces/table.h"
#include "workloads/traces/trace_builder.h"

struct column {
    int index;                        /* -1 if the file has none. */
    const struct duration_unit *unit; /* NULL if the header gives none. */
};

struct columns {
    struct column of[ROLE_COUNT];
    GStrv names; /* Every cell of the header. */
    size_t count;
};

/* What a fully understood column name adds to a header's score. */
enum { COLUMNS_EXACT_SCORE = 4 };

/* Scores the row as a header by the trace columns that it names. 0 if none is the arrival. */
int columns_score(const struct table_row *row);
bool columns_read(struct columns *columns, const struct table_row *header, GError **error);
void columns_clear(struct columns *columns);

#endif
