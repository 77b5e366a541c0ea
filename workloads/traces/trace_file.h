/* Reads recorded traffic, in any of the formats that docs/traces.md gives. */
#ifndef WORKLOADS_TRACES_TRACE_FILE_H
#define WORKLOADS_TRACES_TRACE_FILE_H

#include "workloads/traces/trace_task.h"

#include <glib.h>
#include <stdbool.h>

/* These hold the keys file, log and pattern. The last two may be NULL. */
struct trace_source {
    const char *path, *log, *pattern;
};

struct trace_file {
    struct trace_task *tasks; /* They are sorted by arrival, and the first arrives at 0. */
    size_t count;             /* A file has at least one task. */
    const char *format;
    char *understood; /* How the file was read: one line, safe for a terminal. */
};

/* Returns NULL and sets an INPUT_ERROR that names the file, the line and the cure. */
struct trace_file *trace_file_read(const struct trace_source *source, GError **error);
void trace_file_free(struct trace_file *trace);

typedef struct trace_file TraceFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceFile, trace_file_free)

#endif
