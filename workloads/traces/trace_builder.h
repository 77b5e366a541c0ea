/* Builds a trace's tasks while its file is read. Each format finds a task's times as text. This
 * module parses and checks that text and repairs the arrivals, in the same way for all formats. */
#ifndef WORKLOADS_TRACES_TRACE_BUILDER_H
#define WORKLOADS_TRACES_TRACE_BUILDER_H

#include "workloads/traces/cell.h"
#include "workloads/traces/trace_task.h"

/* What a column of the file stands for. */
enum role { ROLE_ARRIVAL, ROLE_WORK, ROLE_SLEEP, ROLE_COUNT };

extern const char *const role_names[ROLE_COUNT];

/* Records how the file's numbers have used the point, or the comma. */
struct mark_use {
    bool decimal;          /* In at least one number, this mark can only be the decimal mark. */
    size_t ambiguous_line; /* The first line where the mark could be a thousands separator, or 0. */
    char ambiguous_cell[32];
};

struct trace_builder {
    /* The format's reader sets the fields from `units` to `understood`. */
    const struct duration_unit *units[ROLE_COUNT]; /* Each column's unit; NULL if cells give it. */
    /* The timestamps mark the ends of tasks, so each task's duration is subtracted to find its
     * arrival. */
    bool stamps_are_ends;
    bool written_at_ends; /* Rows are written as requests end, so not in order of arrival. */
    /* The format's numeric timestamps have sub-second precision, so they are exact even if all of
     * them happen to be whole seconds. */
    bool subsecond_stamps;
    /* Raises the shortest plausible duration of a request, for a server that is known to be
     * slow. */
    int64_t quickest_request_ns;
    /* The likely cause and fix to report if requests are implausibly quick, or NULL. */
    const char *if_too_quick;
    /* The number of the last line if it was cut short and left out; otherwise 0. */
    size_t cut_line;
    GString *understood; /* Tells the user how the file was read. */

    /* Each element is a struct trace_task, in the file's order. Arrivals count from the first row's
     * arrival. */
    GArray *tasks;
    struct mark_use point, comma;
    struct date_state dates;
    struct cell first_arrival;
    size_t first_line;
    int64_t earliest_ns, latest_ns;
    bool units_in_cells[ROLE_COUNT];
    size_t empty_cells;
    bool clock_is_checked, repeated_hour, whole_seconds;
};

/* Adds a task. Pass NULL for a duration that the file does not have. If the file has both work and
 * sleep, one of them may be empty. */
bool trace_builder_add(struct trace_builder *builder, const char *const texts[ROLE_COUNT],
                       size_t line, GError **error);
/* Adds a task that sleeps from `start` until `end`. */
bool trace_builder_add_interval(struct trace_builder *builder, const char *start, const char *end,
                                size_t line, GError **error);

/* Appends "; what: count" to builder->understood, unless the count is 0. */
void trace_builder_note_count(struct trace_builder *builder, const char *what, size_t count);

/* Undoes the repeated hour at the end of daylight saving time, and sets whole_seconds. Call this
 * only after all rows are added. trace_builder_finish calls this function too, so a format needs to
 * call it only to get the results earlier. */
void trace_builder_check_clock(struct trace_builder *builder);
/* Refuses the trace if its durations are implausible for a server's requests, since the field or
 * its unit is then probably wrong. */
bool trace_builder_check_requests(const struct trace_builder *builder, GError **error);
/* Sorts the tasks by arrival and makes the first arrive at 0. There must be at least one. */
void trace_builder_finish(struct trace_builder *builder);

/* This many nanoseconds after 1970 is a date in 1973. A smaller timestamp is either an offset, or a
 * count of seconds that was misread as milliseconds. */
#define EARLIEST_STAMP_NS (100000000 * NS_PER_S)

#endif
