/* A first-come, first-served queue whose workers lose no time between tasks: what the load alone
 * would make tasks wait. */
#ifndef RESULTS_STATS_IDEAL_QUEUE_H
#define RESULTS_STATS_IDEAL_QUEUE_H

#include "results/model/histogram.h"

struct served_task {
    int64_t arrival, service_ns;
};

struct ideal_queue {
    int workers;
    /* If above 0, the recorded arrivals give only the order: each task comes from the first client
     * that has had its answer and thought for gap_ns. Arrivals that a real pool had paced would
     * leave this faster queue empty, and blame that pool for all the wait. */
    int clients;
    int64_t gap_ns;
};

/* Sorts the tasks by arrival, serves them, and records each one's wait and latency. */
void ideal_queue_serve(struct ideal_queue queue, struct served_task *tasks, size_t count,
                       struct histogram *wait, struct histogram *latency);

#endif
