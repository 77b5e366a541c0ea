/* Simulates a first-come, first-served queue whose workers lose no time between tasks. Any wait in
 * this queue is caused by the load alone. */
#ifndef RESULTS_STATS_IDEAL_QUEUE_H
#define RESULTS_STATS_IDEAL_QUEUE_H

#include "results/model/histogram.h"

struct served_task {
    int64_t arrival, service_ns;
};

struct ideal_queue {
    int workers;
    /* If `clients` is above 0, the load is a closed loop: a client sends its next task gap_ns after
     * its previous task has finished. The recorded arrival times then only set the order of the
     * tasks. They cannot be replayed, because the real pool set their pace: the faster ideal queue
     * would always be empty, and the real pool would be blamed for all the waiting. */
    int clients;
    int64_t gap_ns;
};

/* Sorts the tasks by arrival, serves them, and records each one's wait and latency. */
void ideal_queue_serve(struct ideal_queue queue, struct served_task *tasks, size_t count,
                       struct histogram *wait, struct histogram *latency);

#endif
