/* Turns one span of simulated traffic into a list of tasks for a real pool to replay. The list
 * starts with untimed tasks. They give a new pool the same threads, running tasks and queue that
 * the simulated pool had at the start of the span. */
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
