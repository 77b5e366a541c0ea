/* Each timed task's arrival and service time, kept for the ideal queue. The memory is mapped before
 * the run, and a thread takes it a block at a time, so a task pays for two stores of its own. */
#ifndef WORKLOADS_RUNTIME_SERVICE_LOG_H
#define WORKLOADS_RUNTIME_SERVICE_LOG_H

#include "results/stats/ideal_queue.h"

#include <stdbool.h>

/* The most tasks logged. Each takes 16 bytes, and as much again during sorting. */
enum { SERVICE_LOG_LIMIT = 20000000 };

/* What is left of one thread's block. Zero it whenever the log is opened or closed. */
struct service_block {
    struct served_task *next, *end;
};

/* Makes room for `tasks` from up to `threads` threads. Past the limit the log stays closed. Except
 * for service_log_add, call these only while no task is running. */
void service_log_open(int64_t tasks, int threads);
void service_log_close(void);

/* Does nothing if the log is closed. */
void service_log_add(struct service_block *block, struct served_task task);

/* Feeds the log to an ideal queue, and closes it. False if the log is closed or overflowed. */
bool service_log_replay(struct ideal_queue queue, struct histogram *wait,
                        struct histogram *latency);

#endif
