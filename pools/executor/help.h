/* The halves of joins that wait for a free worker. They stay out of the executor's queue, so they
 * never meet its rejection policy, never take a place from the user's tasks, and appear in no hook,
 * drain or count of completed tasks. The joiner runs any half that no worker has started, so a
 * request that is never served costs only parallelism. */
#ifndef POOLS_EXECUTOR_HELP_H
#define POOLS_EXECUTOR_HELP_H

#include "pools/sync/lock.h"

struct help_request {
    struct help_request *next; /* Guarded by the list's lock. */
    /* This is called exactly once. A worker passes `wanted` as true, and the pool's destruction
     * passes false. */
    void (*serve)(struct help_request *request, bool wanted);
};

struct help_list {
    struct lock lock; /* Guards first and last. No other lock is taken under it. */
    struct help_request *first, *last;
    /* Written under the lock. Sequentially consistent: a joiner sets it and then looks for an idle
     * worker, while a worker becomes idle and then reads it. */
    atomic_bool waiting;
};

void help_list_add(struct help_list *list, struct help_request *request);
/* Removes and returns the oldest request, or NULL. */
struct help_request *help_list_take(struct help_list *list);

#endif
