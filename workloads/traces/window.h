/* Selects a period of a trace, and finds the heaviest traffic in it. The keys speed and stretch
 * have not been applied to any of these times. */
#ifndef WORKLOADS_TRACES_WINDOW_H
#define WORKLOADS_TRACES_WINDOW_H

#include "workloads/traces/skips.h"

#include <glib.h>
#include <stdbool.h>

/* The values of the keys from, to, busiest and skip. A key that was not given is 0 or NULL. */
struct trace_window {
    int64_t from_ns, to_ns, busiest_ns;
    const char *skip;
};

/* Returns the tasks with from_ns <= arrival_ns < to_ns. There may be none. */
struct trace_part trace_between(struct trace_part part, int64_t from_ns, int64_t to_ns);

/* Returns the tasks of the period, length_ns long, whose arrivals bring the most work and sleep. On
 * a tie, the period with more tasks wins, and then the earlier one. length_ns must be positive. */
struct trace_part trace_busiest(struct trace_part part, int64_t length_ns);

/* Narrows *part to the window, and fails if no task is left. `skips` holds the periods of
 * window->skip, which the caller must already have removed from *part. */
bool trace_select(struct trace_part *part, const struct trace_window *window, const GArray *skips,
                  GError **error);

/* Returns the most arrivals in any period of this length, which must be positive. */
size_t peak_arrivals(struct trace_part part, int64_t length_ns);

/* Returns the most tasks in progress at once, if none waits. Each task lasts `factor` times its
 * recorded length, plus extra_ns. A task that ends just as another arrives does not overlap it. */
size_t peak_concurrency(struct trace_part part, double factor, double extra_ns);

#endif
