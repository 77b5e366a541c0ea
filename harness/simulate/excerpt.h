/* A part of some traffic as a trace to replay. Untimed tasks lead it, and bring a new pool to the
 * state that the simulation has there: as many threads, as busy, with the same tasks queued. */
#ifndef HARNESS_SIMULATE_EXCERPT_H
#define HARNESS_SIMULATE_EXCERPT_H

#include "harness/simulate/forecast.h"

struct excerpt {
    GArray *tasks;  /* Of struct trace_task. */
    size_t leading; /* How many of them are untimed. */
};

/* With work_as_sleep, each task sleeps for as long as it held a thread in the simulation. */
struct excerpt excerpt_compose(const struct scenario *scenario, struct span span,
                               bool work_as_sleep);

#endif
