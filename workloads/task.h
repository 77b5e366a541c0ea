/* What a task does: a fixed amount of computation, then a sleep. Its argument is its id. */
#ifndef WORKLOADS_TASK_H
#define WORKLOADS_TASK_H

#include "workloads/workload.h"

/* How many steps of computation this machine does in a microsecond. Takes about 60 ms. */
double task_calibrate(void);

/* Call before any task exists. Tasks with the same seed and id cost the same. */
void task_configure(const struct workload_params *params, double steps_per_us, uint64_t seed);

/* The work and the sleep alone. */
void task_perform(uint64_t id);

/* The task that performs and completes, and reads no clock. */
pool_task_fn task_untimed(void);

/* The id of a timed task is a stamp: when it arrived, counted from an epoch, and from whom. */
enum { STAMP_PRODUCER_BITS = 10 };

static inline uint64_t stamp_make(int64_t since_epoch_ns, int producer)
{
    return (uint64_t)since_epoch_ns << STAMP_PRODUCER_BITS | (uint64_t)producer;
}

static inline int stamp_producer(uint64_t stamp)
{
    return (int)(stamp & ((1U << STAMP_PRODUCER_BITS) - 1));
}

struct task_times {
    int64_t start, finish;
};

struct task_times task_perform_timed(uint64_t stamp);
/* Records wait, service and latency, and completes. */
void task_complete_timed(uint64_t stamp, int64_t epoch, struct task_times times);

#endif
