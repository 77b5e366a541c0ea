/* The tasks of a trace. */
#ifndef WORKLOADS_TRACES_TRACE_TASK_H
#define WORKLOADS_TRACES_TRACE_TASK_H

#include <stddef.h>
#include <stdint.h>

#define LONGEST_TRACE_NS (366 * 24 * 3600e9)

/* No field is negative. A duration that the file does not give is 0. The checksum in result files
 * is taken over these bytes, so the layout must not change. */
struct trace_task {
    int64_t arrival_ns;
    int64_t work_ns;
    int64_t sleep_ns;
};

/* A view of some tasks, sorted by arrival. The first need not arrive at 0. */
struct trace_part {
    const struct trace_task *tasks;
    size_t count;
};

/* Returns the time from the first arrival to the last. The part must have at least one task. */
static inline int64_t trace_span_ns(struct trace_part part)
{
    return part.tasks[part.count - 1].arrival_ns - part.tasks[0].arrival_ns;
}

#endif
