/* Reads recorded traffic, in any of the formats that docs/traces.md gives. */
#ifndef WORKLOADS_TRACES_TRACE_FILE_H
#define WORKLOADS_TRACES_TRACE_FILE_H

#include "workloads/traces/trace_task.h"

#include <glib.h>
#include <stdbool.h>

/* The values of the keys file, log and pattern. `log` and `pattern` may be NULL. */
struct trace_source {
    const char *path, *log, *pattern;
};

struct trace_file {
    struct trace_task *tasks; /* The tasks are sorted by arrival, and the first arrives at 0. */
    size_t count;             /* A file has at least one task. */
    const char *format;
    char *understood; /* How the file was read: one line, safe for a terminal. */
};

/* On failure, returns NULL and sets an INPUT_ERROR that names the file, the line and the fix. */
struct trace_file *trace_file_read(const struct trace_source *source, GError **error);
void trace_file_free(struct trace_file *trace);

typedef struct trace_file TraceFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceFile, trace_file_free)

#endif
