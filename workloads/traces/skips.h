/* Implements the trace key `skip`, which names periods to leave out. The tasks after a skipped
 * period move earlier to close the gap. A "logged" time is a time as the file gives it, and a
 * "closed" time is the same moment after the gaps are closed. Both count from the file's first
 * arrival. */
#ifndef WORKLOADS_TRACES_SKIPS_H
#define WORKLOADS_TRACES_SKIPS_H

#include "workloads/traces/trace_task.h"

#include <glib.h>
#include <stdbool.h>

/* A period includes from_ns, and excludes to_ns. */
struct skip {
    int64_t from_ns, to_ns;
};

/* Parses text such as "5min..6min+20min..21min". NULL text means no periods. Returns a sorted and
 * merged array of struct skip, or NULL on failure. */
GArray *skips_parse(const char *text, GError **error);
/* Sorts the periods, and merges those that touch or overlap. The functions below require sorted and
 * merged periods. */
void skips_merge(GArray *skips);
/* Returns text that skips_parse accepts. Free it with g_free. */
char *skips_text(const GArray *skips);

/* Copies the tasks that are not skipped to `into`, and points *part at the copy. `into` may be the
 * part's own array. Fails if no task remains, or if a period starts after the last arrival. */
bool skips_remove(const GArray *skips, struct trace_part *part, struct trace_task *into,
                  GError **error);

/* These two functions convert between logged and closed times. */
int64_t skips_closed_ns(const GArray *skips, int64_t logged_ns);
int64_t skips_logged_ns(const GArray *skips, int64_t closed_ns);

#endif
