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
    CELL_NUMBER,     /* 1.5, 1.5ms */
    CELL_CLOCK,      /* 09:30:00.250 */
    CELL_LOCAL_DATE, /* 2024-03-01T09:30:00.250 */
    CELL_ZONED_DATE, /* 2024-03-01T09:30:00.250Z, 01/Mar/2024:09:30:00 +0000 */
};

extern const char *const cell_form_names[];

struct cell {
    int64_t ns; /* For a date, since 1970. */
    enum cell_form form;
    const struct duration_unit *unit; /* The unit written in the cell, or NULL. */
    char mark;                        /* What was read as a number's decimal mark, or 0. */
    bool mark_may_group;              /* As in 1,234, where it could separate thousands. */
    bool rounded;                     /* As in 1.55178E+12: an exponent hides whole seconds. */
};

/* What the dates of earlier rows tell us about the next row's date. */
struct date_memo {
    /* Caches the last date parsed, usually without its time of day, since rows tend to share a
     * day. */
    char text[48];
    int64_t seconds;
    char zones[2][6]; /* The names that the file uses for winter and for summer time. */
    /* For stamps without a year: the last month seen, and how many new years have passed. */
    int month, years;
    bool saw_leap_day;
};

enum cell_status { CELL_OK, CELL_NO_UNIT, CELL_BAD };

/* `unit` is the column's, or NULL. CELL_BAD sets *why to the cause and the cure. */
enum cell_status cell_read(const char *text, const struct duration_unit *unit,
                           struct date_memo *memo, struct cell *cell, const char **why);

#endif
