/* Tasks that are submitted and awaited together. Every task has a record of its own, so whatever
 * the property, one that runs twice or runs though rejected fails the probe on the spot. */
#ifndef HARNESS_CHECK_BATCH_H
#define HARNESS_CHECK_BATCH_H

#include "harness/check/event_count.h"
#include "pools/pool.h"
#include "workloads/runtime/timing.h"

struct batch;

typedef void (*batch_body_fn)(struct batch *batch, int value);

/* Lives as long as the process, since a faulty pool may run a task at any time. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): parts submitters from workers. */
struct batch {
    struct pool *pool;
    batch_body_fn body; /* NULL for tasks that do nothing. */
    void *context;

    /* Sequentially consistent. A task is offered before it can settle, and its own offers come
     * before it settles, so the two counts are equal only when nothing is left. */
    alignas(APART) _Atomic int64_t offered;
    _Atomic int64_t rejected;
    alignas(APART) struct event_count settled; /* Finished or rejected. */
};

/* Call it while the process has one thread. */
void batch_begin(void);
struct batch *batch_new(struct pool *pool, batch_body_fn body, void *context);

/* One attempt. False if the pool rejects the task. */
bool batch_offer(struct batch *batch, int value);
/* Offers new tasks until one is accepted. Not from a task, which may be what keeps the pool full.
 */
void batch_submit(struct batch *batch, int value);
/* Until every task has settled, those that tasks offer included. */
void batch_await(struct batch *batch);
/* Submits that many tasks that do nothing, and awaits them. */
void batch_run(struct pool *pool, int count);

int64_t batch_accepted(struct batch *batch);
int64_t batch_unsettled(struct batch *batch);
/* For a task: whether the pool is running it inside a call of execute. */
bool batch_on_submitter(void);
/* What the records of all batches say of a stall. Free it with g_free. */
char *batch_describe_stall(void);

#endif
