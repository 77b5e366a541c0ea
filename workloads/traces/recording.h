/* A trace file's tasks, read once while planning and kept in a memory file that every trial's
 * process inherits. So no trial parses the file, and a change to it cannot reach a run. */
#ifndef WORKLOADS_TRACES_RECORDING_H
#define WORKLOADS_TRACES_RECORDING_H

#include "workloads/traces/trace_file.h"

/* The durations are as recorded. */
struct recording {
    int fd;
    int64_t count;
    double span_ns; /* From the first arrival to the last. */
    double mean_work_ns, mean_sleep_ns, longest_ns;
    char checksum[65]; /* SHA-256 of the tasks. */
};

/* The first call for a path reads it, and says on standard error how it was understood. The
 * recording lasts as long as the process. */
bool recording_load(const char *path, struct recording *recording, GError **error);

/* With every page present. NULL, with errno set, on failure. */
const struct trace_task *recording_map(const struct recording *recording);
void recording_unmap(const struct recording *recording, const struct trace_task *tasks);

#endif
