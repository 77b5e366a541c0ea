/* Blockers are tasks that sleep until a gate opens. A sleeping task needs no CPU, so the number of
 * blockers that run at once depends on the pool and not on the machine. */
#ifndef HARNESS_CHECK_BLOCKERS_H
#define HARNESS_CHECK_BLOCKERS_H

#include "harness/check/batch.h"

/* Counts the tasks that are running now, and the most that ever ran at once. */
struct overlap {
    /* Both counts are sequentially consistent, so that `inside` never counts a task that has
     * left. */
    atomic_int inside, peak;
};

void overlap_enter(struct overlap *overlap);
void overlap_leave(struct overlap *overlap);

struct blockers_plan {
    int quorum; /* This many tasks (at least 1) must run at once, or the probe stalls. */
    /* Tasks beyond the quorum, up to this total, are offered once each while the gate is shut. */
    int total;
    /* If `held` is true, only blockers_release opens the gate. Otherwise the last task of the
     * quorum opens the gate as soon as the other threads are idle. The submitter can then block in
     * a full queue, or in destroy, without a deadlock. */
    bool held;
};

/* This struct is never freed, since a faulty pool may run a task at any time. */
struct blockers {
    struct blockers_plan plan;
    struct batch *batch;
    struct event_count arrived, gate;
    struct overlap overlap;
    atomic_int run_by_submitter;
};

/* Submits blockers, and returns once the quorum is running and the rest have been offered. Returns
 * NULL if the pool keeps running the tasks on the submitting thread, because blocking that thread
 * would hang the probe. */
struct blockers *blockers_gather(struct pool *pool, struct blockers_plan plan);
/* Like blockers_gather, but skips the property instead of returning NULL. */
struct blockers *blockers_gather_or_skip(struct pool *pool, struct blockers_plan plan);
void blockers_release(struct blockers *blockers);
/* Waits for every task, and returns the most that ran at once. */
int blockers_await(struct blockers *blockers);

#endif
