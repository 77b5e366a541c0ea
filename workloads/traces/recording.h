/* A trace file's tasks, read once while planning and kept in a memory file that every trial's
 * process inherits. So no trial parses the file, and a change to it cannot reach a run. */
#ifndef WORKLOADS_TRACES_RECORDING_H
#define WORKLOADS_TRACES_RECORDING_H

#include "workloads/traces/trace_file.h"

struct recording {
    int fd;
    struct trace_part whole; /* The memory file, mapped. */
    char checksum[65];       /* SHA-256 of the tasks. */
};

/* The first call for a source reads it, and says on standard error how it was understood. The
 * recording lasts as long as the process. NULL on failure. */
const struct recording *recording_load(const struct trace_source *source, GError **error);

/* A new memory file with these tasks, or -1. */
int recording_share(struct trace_part part, GError **error);

/* Maps `count` tasks of a memory file, with every page present. NULL, with errno set, on failure.
 */
const struct trace_task *recording_map(int fd, size_t first, size_t count);
void recording_unmap(const struct trace_task *tasks, size_t count);

#endif
