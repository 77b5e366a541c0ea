/* A span of traffic as a trace to replay. It starts with untimed tasks that bring a new pool to the
 * simulated state at the span's start: the same threads, equally busy, and the same queue. */
#ifndef HARNESS_SIMULATE_EXCERPT_H
#define HARNESS_SIMULATE_EXCERPT_H

#include "harness/simulate/forecast.h"

struct excerpt {
    GArray *tasks;  /* Each element is a struct trace_task. */
    size_t leading; /* The number of untimed tasks at the start. */
};

/* With work_as_sleep, each task sleeps for as long as it held a thread in the simulation. */
struct excerpt excerpt_compose(const struct scenario *scenario, struct span span,
                               bool work_as_sleep);

#endif
