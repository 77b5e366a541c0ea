/* The functions that a pool runs as tasks. A task's argument is its id, and its last step is to
 * update the ledger. */
#ifndef WORKLOADS_RUNTIME_POOL_TASK_H
#define WORKLOADS_RUNTIME_POOL_TASK_H

#include "pools/pool.h"
#include "workloads/tasks/task.h"

/* Returns a task function that does its work and updates the ledger without reading a clock. */
pool_task_fn task_untimed(void);

/* Several workloads use a stamp as a task's id. A stamp packs the producer's index with the task's
 * arrival time, which counts from a moment that the workload chooses. */
enum { STAMP_PRODUCER_BITS = 10 };

static inline uint64_t stamp_make(int64_t since_epoch_ns, int producer)
{
    return (uint64_t)since_epoch_ns << STAMP_PRODUCER_BITS | (uint64_t)producer;
}

static inline int stamp_producer(uint64_t stamp)
{
    return (int)(stamp & ((1U << STAMP_PRODUCER_BITS) - 1));
}

static inline int64_t stamp_time(uint64_t stamp)
{
    return (int64_t)(stamp >> STAMP_PRODUCER_BITS);
}

struct task_times {
    int64_t start, finish;
    int class_index; /* The index that task_class_of returns. */
};

struct task_times task_perform_timed(uint64_t id);
/* Like task_perform_timed, but adds `extra` to the task size that the id gives. */
struct task_times task_spend_timed(uint64_t id, struct task_size extra);
/* Records the task's wait, service and latency, and marks it complete in the ledger. */
void task_complete_timed(uint64_t id, int64_t arrival, struct task_times times);

#endif
