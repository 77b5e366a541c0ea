/* Reads a trace's header, to find the columns for arrival, work and sleep, and their units. */
#ifndef WORKLOADS_TRACES_COLUMNS_H
#define WORKLOADS_TRACES_COLUMNS_H

#include "workloads/traces/table.h"
#include "workloads/traces/trace_builder.h"

struct column {
    int index;                        /* The index is -1 if the file has no such column. */
    const struct duration_unit *unit; /* The unit is NULL if the header gives none. */
};

struct columns {
    struct column of[ROLE_COUNT];
    GStrv names; /* Every cell of the header. */
    size_t count;
};

/* Each fully understood column name adds this much to a header's score. */
enum { COLUMNS_EXACT_SCORE = 4 };

/* Scores how much the row looks like a header, by the trace columns that it names. Returns 0 if it
 * names no arrival column. */
int columns_score(const struct table_row *row);
bool columns_read(struct columns *columns, const struct table_row *header, GError **error);
void columns_clear(struct columns *columns);

#endif
