/* A recording holds a trace file's tasks. They are read once while planning, and kept in a memory
 * file that every trial's process inherits. So no trial parses the trace file, and editing that
 * file cannot affect a run in progress. */
#ifndef WORKLOADS_TRACES_RECORDING_H
#define WORKLOADS_TRACES_RECORDING_H

#include "workloads/traces/skips.h"
#include "workloads/traces/trace_file.h"

struct recording {
    int fd;
    struct trace_part whole; /* All the tasks, mapped from the memory file. */
    const char *checksum;    /* The SHA-256 of all the trace file's tasks, even skipped ones. */
};

/* Returns the source's tasks without the skipped periods, or NULL on failure. `skips` may be NULL.
 * The first call for a source reads the file, and prints on standard error how the file was
 * interpreted. The recording lasts as long as the process. */
const struct recording *recording_load(const struct trace_source *source, const GArray *skips,
                                       GError **error);

/* Returns the descriptor of a new memory file that holds these tasks, or -1 on failure. */
int recording_share(struct trace_part part, GError **error);

/* Maps `count` tasks of a memory file, and faults in every page. On failure, sets errno and returns
 * NULL. */
const struct trace_task *recording_map(int fd, size_t first, size_t count);
void recording_unmap(const struct trace_task *tasks, size_t count);

#endif
