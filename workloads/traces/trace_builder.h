/* Builds a trace's tasks while its file is read. Each format finds a task's times as text. This
 * module parses and checks that text and repairs the arrivals, in the same way for all formats. */
#ifndef WORKLOADS_TRACES_TRACE_BUILDER_H
#define WORKLOADS_TRACES_TRACE_BUILDER_H

#include "workloads/traces/cell.h"
#include "workloads/traces/trace_task.h"

enum role { ROLE_ARRIVAL, ROLE_WORK, ROLE_SLEEP, ROLE_COUNT };

extern const char *const role_names[ROLE_COUNT];

/* How the numbers have used the point, or the comma. */
struct mark_use {
    bool decimal;         /* In at least one number, it can only be the decimal mark. */
    size_t doubtful_line; /* The first line where it could separate thousands, or 0. */
    char doubtful_cell[32];
};

struct trace_builder {
    /* Set by the format. */
    const struct duration_unit *units[ROLE_COUNT]; /* NULL if each cell must have its own. */
    bool stamps_are_ends;  /* The arrival is the stamp less the task's length. */
    bool written_at_ends;  /* Rows are written as requests end, so not in order of arrival. */
    bool numbers_are_fine; /* Numeric stamps are finer than seconds, even if all look whole. */
    /* Raises the shortest plausible request time, for a server that is known to be slower. */
    int64_t quickest_request_ns;
    const char *if_too_quick; /* The likely cause and its cure. May be NULL. */
    size_t torn_line;         /* The last line, if it was cut short and left out; else 0. */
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

/* Adds a task. Pass NULL for a duration that the file does not have. If it has both work and sleep,
 * one of them may be empty. */
bool trace_builder_add(struct trace_builder *builder, const char *const texts[ROLE_COUNT],
                       size_t line, GError **error);
/* Adds a task that sleeps from `start` until `end`. */
bool trace_builder_add_interval(struct trace_builder *builder, const char *start, const char *end,
                                size_t line, GError **error);

/* Adds "; what: count" to what was understood, unless the count is 0. */
void trace_builder_note_count(struct trace_builder *builder, const char *what, size_t count);

/* Undoes a repeated hour and sets whole_seconds, once all rows are added. trace_builder_finish
 * calls this, but a format may need the results earlier. */
void trace_builder_study_clock(struct trace_builder *builder);
/* Refuses durations that are implausible for a server's requests, and so suggest a wrong field or
 * unit. */
bool trace_builder_check_requests(const struct trace_builder *builder, GError **error);
/* Sorts the tasks by arrival and makes the first arrive at 0. There must be at least one. */
void trace_builder_finish(struct trace_builder *builder);

/* A date in 1973. A smaller stamp is an offset, or seconds since 1970 misread as milliseconds. */
#define EARLIEST_STAMP_NS (100000000 * NS_PER_S)

#endif
