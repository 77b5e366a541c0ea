/* Parses one cell of a trace as a time. All arithmetic is on integers, because a double holds a
 * time since 1970 only to the nearest 256 ns. */
#ifndef WORKLOADS_TRACES_CELL_H
#define WORKLOADS_TRACES_CELL_H

#include "results/base/units.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)
#define NS_PER_HOUR (3600 * NS_PER_S)

enum cell_form {
    CELL_NUMBER,     /* A number, such as 1.5 or 1.5ms. */
    CELL_CLOCK,      /* A time of day, such as 09:30:00.250. */
    CELL_LOCAL_DATE, /* A date with no zone, such as 2024-03-01T09:30:00.250. */
    /* A date with a zone, such as 2024-03-01T09:30:00.250Z or 01/Mar/2024:09:30:00 +0000. */
    CELL_ZONED_DATE,
};

extern const char *const cell_form_names[];

struct cell {
    int64_t ns; /* For a date, this counts from the start of 1970. */
    enum cell_form form;
    const struct duration_unit *unit; /* The unit written in the cell, or NULL. */
    char mark;                        /* The decimal mark, a point or a comma, or 0. */
    bool mark_may_group;              /* The mark may separate thousands, as in 1,234. */
    bool rounded;                     /* An exponent hides whole seconds, as in 1.55178E+12. */
    bool lacks_unit; /* The cell was refused because it is a number with no unit. */
};

/* Remembers the dates of earlier rows, to help parse the next row's date. */
struct date_state {
    /* The last date that was parsed, and its seconds since 1970. The time of day is usually left
     * out, so that all the rows of one day match. */
    char text[48];
    int64_t seconds;
    char zones[2][6]; /* The zone names that the file uses for winter time and for summer time. */
    /* For timestamps that have no year: the last month seen, and how many times the year has
     * changed. */
    int month, years;
    bool saw_leap_day;
};

/* Parses one cell. `unit` is the column's unit, or NULL. Returns NULL on success, and otherwise a
 * message that gives the cause and the fix. */
const char *cell_read(const char *text, const struct duration_unit *unit, struct date_state *dates,
                      struct cell *cell);

#endif
