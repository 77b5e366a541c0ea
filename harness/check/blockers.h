/* Tasks that block until their gate opens. They need no CPU to overlap, so how many are inside at
 * once depends on the pool alone. */
#ifndef HARNESS_CHECK_BLOCKERS_H
#define HARNESS_CHECK_BLOCKERS_H

#include "harness/check/batch.h"

/* Counts the tasks that are running now, and the most that ever ran at once. */
struct overlap {
    /* Sequentially consistent, so that `inside` never counts a task that has left. */
    atomic_int inside, peak;
};

void overlap_enter(struct overlap *overlap);
void overlap_leave(struct overlap *overlap);

struct blockers_plan {
    int quorum; /* This many must get inside together, or the probe stalls. At least 1. */
    int total;  /* The others are offered once each, for as long as the gate is shut. */
    /* Wait for blockers_release. Otherwise the task that completes the quorum opens the gate once
     * all else is at rest, so the submitter is free to block, in a full queue or in destroy. */
    bool held;
};

/* Lives as long as the process. */
struct blockers {
    struct blockers_plan plan;
    struct batch *batch;
    struct event_count arrived, gate;
    struct overlap overlap;
    atomic_int run_by_submitter;
};

/* Returns once the quorum is inside and the rest are offered. NULL if the pool keeps running the
 * tasks on the submitter, where they cannot block. */
struct blockers *blockers_gather(struct pool *pool, struct blockers_plan plan);
/* The same, but skips the property in place of returning NULL. */
struct blockers *blockers_gather_or_skip(struct pool *pool, struct blockers_plan plan);
void blockers_release(struct blockers *blockers);
/* Waits for every task, and returns the most that were inside at once. */
int blockers_await(struct blockers *blockers);

#endif
