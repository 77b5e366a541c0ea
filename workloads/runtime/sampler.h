/* Follows each task into and out of a pool, for a timeline. It works on any pool, since it stands
 * between the pool and its tasks. Its counters are shared, so a sampled trial is never timed. */
#ifndef WORKLOADS_RUNTIME_SAMPLER_H
#define WORKLOADS_RUNTIME_SAMPLER_H

#include "pools/pool.h"

/* Set before the first thread of a job starts, and read-only from then on. */
extern bool sampler_is_on;

/* Called with the configuration before a pool is created, and with the pool before its first task.
 * There is one pool at a time. */
void sampler_config(struct pool_config *config);
void sampler_pool(struct pool *pool);
void sampler_latency(int64_t ns);

struct sampler_reading {
    int64_t waiting;    /* Submitted, and neither started nor rejected. */
    int64_t active;     /* Workers that are in a task. */
    int64_t in_callers; /* Submitters that are in a task. */
    /* These three count from the start of the process. */
    int64_t rejected, timed, latency_sum_ns;
    int64_t longest_latency_ns; /* Since the last reading. */
};

struct sampler_reading sampler_read(void);

#endif
