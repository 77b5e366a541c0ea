/* Simulates a first-come, first-served queue whose workers lose no time between tasks. Its waits
 * are those that the load alone would cause. */
#ifndef RESULTS_STATS_IDEAL_QUEUE_H
#define RESULTS_STATS_IDEAL_QUEUE_H

#include "results/model/histogram.h"

struct served_task {
    int64_t arrival, service_ns;
};

struct ideal_queue {
    int workers;
    /* Above 0, the load is a closed loop: each task arrives when the next client has had its answer
     * and paused for gap_ns. The recorded arrivals then give only the order. The real pool paced
     * them, so they would leave this faster queue empty and put all the wait down to that pool. */
    int clients;
    int64_t gap_ns;
};

/* Sorts the tasks by arrival, serves them, and records each one's wait and latency. */
void ideal_queue_serve(struct ideal_queue queue, struct served_task *tasks, size_t count,
                       struct histogram *wait, struct histogram *latency);

#endif
