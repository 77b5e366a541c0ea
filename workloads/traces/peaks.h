/* The heaviest moments of a trace. */
#ifndef WORKLOADS_TRACES_PEAKS_H
#define WORKLOADS_TRACES_PEAKS_H

#include "workloads/traces/trace_task.h"

/* Returns the most arrivals in any period of this length, which must be positive. */
size_t peak_arrivals(struct trace_part part, int64_t length_ns);

/* Returns the most tasks in progress at once, if none waits. Each task lasts `factor` times its
 * recorded length, plus extra_ns. A task that ends just as another arrives does not overlap it. */
size_t peak_concurrency(struct trace_part part, double factor, double extra_ns);

#endif
