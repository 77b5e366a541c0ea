/* A batch is a group of tasks that are submitted and awaited together. Every task has its own
 * record, so the probe fails at once if a task runs twice or runs after being rejected. A task has
 * "settled" once it has finished or been rejected. */
#ifndef HARNESS_CHECK_BATCH_H
#define HARNESS_CHECK_BATCH_H

#include "harness/check/event_count.h"
#include "pools/pool.h"
#include "workloads/runtime/timing.h"

struct batch;

typedef void (*batch_body_fn)(struct batch *batch, int value);

/* A batch is never freed, since a faulty pool may run a task at any time. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): avoids false sharing. */
struct batch {
    struct pool *pool;
    batch_body_fn body; /* The body is NULL for tasks that do nothing. */
    void *context;

    /* These counts are sequentially consistent. A task is counted as offered before it can settle,
     * and it offers its children before it settles. So `offered` equals `settled` only when no task
     * is left. */
    alignas(APART) _Atomic int64_t offered;
    _Atomic int64_t rejected;
    /* The number of tasks that finished or were rejected. */
    alignas(APART) struct event_count settled;
};

/* Allocates the task records. Call this while the process has one thread. */
void batch_begin(void);
struct batch *batch_new(struct pool *pool, batch_body_fn body, void *context);

/* Offers one task to the pool. Returns false if the pool rejects the task. */
bool batch_offer(struct batch *batch, int value);
/* Offers new tasks until the pool accepts one. Do not call this from a task: the pool may stay full
 * until that task ends. */
void batch_submit(struct batch *batch, int value);
/* Waits until every task has settled, including tasks that other tasks offer. */
void batch_await(struct batch *batch);
/* Submits `count` tasks that do nothing, and waits for them. */
void batch_run(struct pool *pool, int count);

int64_t batch_accepted(struct batch *batch);
int64_t batch_unsettled(struct batch *batch);
/* Tells a task whether the pool is running it on the submitter, inside a call of execute. */
bool batch_on_submitter(void);
/* Explains a stall from the task records of all batches. Free the result with g_free. */
char *batch_describe_stall(void);

#endif
