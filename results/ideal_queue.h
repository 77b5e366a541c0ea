/* A first-come, first-served queue whose workers lose no time between tasks: what the load alone
 * would make tasks wait. */
#ifndef RESULTS_IDEAL_QUEUE_H
#define RESULTS_IDEAL_QUEUE_H

#include "results/histogram.h"

struct served_task {
    int64_t arrival, service_ns;
};

/* Sorts the tasks by arrival, serves them, and records each one's wait and latency. */
void ideal_queue_serve(struct served_task *tasks, size_t count, int workers, struct histogram *wait,
                       struct histogram *latency);

#endif
