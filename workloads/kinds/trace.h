/* The trace workload's own parameters, for the commands that study a trace without replaying it. */
#ifndef WORKLOADS_KINDS_TRACE_H
#define WORKLOADS_KINDS_TRACE_H

#include "workloads/runtime/workload.h"
#include "workloads/traces/trace_file.h"
#include "workloads/traces/window.h"

/* The pointers are not valid in a trial's process, which maps the memory file instead. */
struct trace {
    struct trace_source source;
    struct trace_window window;
    double speed, stretch;
    /* The first `untimed` tasks only prepare the pool. Only the `tune` command sets this. */
    size_t untimed;

    /* workload_prepare sets the rest. */
    struct trace_part part; /* These tasks are replayed. Speed and stretch are not yet applied. */
    int fd;                 /* The memory file that holds the recording. */
    size_t first;           /* The index of the part's first task in that file. */
    int64_t span_ns;
};

extern const struct workload workload_trace;

/* Makes trials replay a copy of `part` instead of the file's tasks. The part must not be empty. */
bool trace_replay_instead(struct workload_params *params, struct trace_part part, GError **error);
/* Frees the copy that trace_replay_instead made. */
void trace_replay_release(struct workload_params *params);

#endif
