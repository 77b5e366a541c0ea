/* Gives each task a working set: memory that its submitter writes and the task reads. A pool then
 * gains from the cache if it runs a task soon, and on the CPU that submitted it. */
#ifndef WORKLOADS_RUNTIME_WORKING_SET_H
#define WORKLOADS_RUNTIME_WORKING_SET_H

#include "pools/pool.h"

enum {
    WORKING_SET_LINE = 64,
    LARGEST_WORKING_SET = 256 << 20,
    ALL_WORKING_SETS_MIB = 2048, /* The limit on all working sets together. */
};

/* Returns a pool that gives each task a working set and passes it on to `inner`. Destroying the
 * wrapper destroys `inner`. Only one wrapper may exist at a time. */
struct pool *working_set_wrap(struct pool *inner, size_t bytes);
/* Frees a dropped task's working set, and returns the task's original argument. The inner pool's
 * release callback calls this. */
void *working_set_release(void *arg);
/* Reads the calling task's working set, if it has one. */
void working_set_read(void);
/* Returns whether any task went without a working set because of ALL_WORKING_SETS_MIB. */
bool working_sets_ran_out(void);
/* Call only after the pool is destroyed. */
void working_sets_free(void);

/* Rounds a size up to whole cache lines, so that working sets can lie side by side. */
static inline size_t working_set_padded(size_t bytes)
{
    return (bytes + WORKING_SET_LINE - 1) / WORKING_SET_LINE * WORKING_SET_LINE;
}

/* Reads and rewrites one word in each cache line. */
void working_set_update(void *data, size_t bytes);

#endif
