/* The trace key `skip`, which names periods to leave out. The tasks after a skipped period move up
 * to close the gap. A logged time is thus one in the file, and a closed time is one after that
 * move. Both count from the file's first arrival. */
#ifndef WORKLOADS_TRACES_SKIPS_H
#define WORKLOADS_TRACES_SKIPS_H

#include "workloads/traces/trace_task.h"

#include <glib.h>
#include <stdbool.h>

/* A period includes from_ns, and excludes to_ns. */
struct skip {
    int64_t from_ns, to_ns;
};

/* Reads text such as "5min..6min+20min..21min", or NULL for no periods. Returns an array of struct
 * skip, in the form that skips_merge leaves, or NULL on failure. */
GArray *skips_parse(const char *text, GError **error);
/* Sorts the periods, and joins those that touch. The functions below require this form. */
void skips_merge(GArray *skips);
/* Returns text that skips_parse accepts. Free it with g_free. */
char *skips_text(const GArray *skips);

/* Copies the tasks that remain to `into`, which may be the part's own tasks, and points the part at
 * them. Fails if no task remains, or if a period starts after the last arrival. */
bool skips_remove(const GArray *skips, struct trace_part *part, struct trace_task *into,
                  GError **error);

int64_t skips_closed_ns(const GArray *skips, int64_t logged_ns);
int64_t skips_logged_ns(const GArray *skips, int64_t closed_ns);

#endif
