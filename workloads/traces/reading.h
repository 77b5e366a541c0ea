/* The tasks of a trace while it is read. A format finds each task's times as text; what such text
 * may be, and what becomes of the arrivals, is the same for all formats. */
#ifndef WORKLOADS_TRACES_READING_H
#define WORKLOADS_TRACES_READING_H

#include "workloads/traces/cell.h"
#include "workloads/traces/trace_task.h"

enum role { ROLE_ARRIVAL, ROLE_WORK, ROLE_SLEEP, ROLE_COUNT };

extern const char *const role_names[ROLE_COUNT];

/* How the numbers have used the point, or the comma. */
struct mark_use {
    bool decimal;         /* In one at least, it can only be the decimal mark. */
    size_t doubtful_line; /* The first where it could separate thousands, or 0. */
    char doubtful_cell[32];
};

struct reading {
    /* Set by the format. */
    const struct duration_unit *units[ROLE_COUNT]; /* NULL if each cell must have its own. */
    bool stamps_are_ends;  /* The arrival is the stamp less the task's length. */
    bool written_at_ends;  /* So the order of rows says nothing of the order of their starts. */
    bool numbers_are_fine; /* Stamps that are numbers have their fractions, even if all are 0. */
    /* For a server whose requests are known to take longer than any server's must. */
    int64_t quickest_request_ns;
    const char *if_too_quick; /* The likely cause and its cure. May be NULL. */
    size_t torn_line;         /* The last one, if it was cut short and left out; else 0. */
    GString *understood;

    GArray *tasks; /* In the file's order. Arrivals count from the first row's. */
    struct mark_use point, comma;
    struct date_memo memo;
    struct cell first_arrival;
    size_t first_line;
    int64_t earliest_ns, latest_ns;
    bool units_in_cells[ROLE_COUNT];
    size_t empty_cells;
    bool clock_is_known, repeated_hour, whole_seconds;
};

/* A duration that the file does not give is NULL. One of two that it gives may be empty. */
bool reading_add(struct reading *reading, const char *const texts[ROLE_COUNT], size_t line,
                 GError **error);
/* For a task that is given by its start and its end. It sleeps in between. */
bool reading_add_interval(struct reading *reading, const char *start, const char *end, size_t line,
                          GError **error);

/* Adds "; what: count" to what was understood, unless the count is 0. */
void reading_note_count(struct reading *reading, const char *what, size_t count);

/* Once all rows are added: undoes a repeated hour, and sets whole_seconds. For a format that needs
 * this before reading_finish does it. */
void reading_study_clock(struct reading *reading);
/* For tasks that are requests: refuses durations that no server could have, which come from a
 * wrong field or unit. */
bool reading_check_requests(const struct reading *reading, GError **error);
/* Leaves the tasks, at least one, sorted by their arrival from 0. */
void reading_finish(struct reading *reading);

/* 1973. An earlier number is an offset, or a count of seconds since 1970 that was read as ms. */
#define EARLIEST_STAMP_NS (100000000 * NS_PER_S)

#endif
