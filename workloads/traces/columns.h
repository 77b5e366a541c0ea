/* What a trace's header says: which column holds what, and in which unit. */
#ifndef WORKLOADS_TRACES_COLUMNS_H
#define WORKLOADS_TRACES_COLUMNS_H

#include "workloads/traces/cell.h"
#include "workloads/traces/table.h"

enum role { ROLE_ARRIVAL, ROLE_WORK, ROLE_SLEEP, ROLE_COUNT };

extern const char *const role_names[ROLE_COUNT];

struct column {
    int index;                    /* -1 if the file has none. */
    const struct duration_unit *unit; /* NULL if the header gives none. */
};

struct columns {
    struct column of[ROLE_COUNT];
    GStrv names; /* Every cell of the header. */
    size_t count;
    bool jmeter;
};

/* How many of a trace's columns the row names, if one of them is the arrival; else 0. */
int columns_score(const struct table_row *row);
bool columns_read(struct columns *columns, const struct table_row *header, GError **error);
void columns_clear(struct columns *columns);

/* The column of this name, in any letter case, or -1. */
int columns_find(const struct table_row *header, const char *name);

#endif
