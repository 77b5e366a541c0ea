/* Tests tasks that submit tasks. No task waits for its children, so one worker is enough. The
 * trees are small and run one at a time, so that they cannot fill a queue whose execute blocks
 * when full. */
#include "harness/check/batch.h"
#include "harness/check/conclusion.h"
#include "harness/check/probe.h"
#include "workloads/tasks/random.h"

enum { ROUNDS = 50, LONGEST_CHAIN = 100, DEEPEST_TREE = 4, TIME_CAP_NS = 250000000 };

static void extend_chain(struct batch *batch, int links_left)
{
    if (links_left > 0)
        batch_offer(batch, links_left - 1);
}

static void branch(struct batch *batch, int levels_left)
{
    for (int child = 0; child < 2 && levels_left > 0; child++)
        batch_offer(batch, levels_left - 1);
}

/* Runs one chain or tree, and returns how many nested tasks the pool accepted. */
static int64_t grow(struct pool *pool, batch_body_fn body, int depth)
{
    struct batch *batch = batch_new(pool, body, NULL);
    batch_submit(batch, depth);
    batch_await(batch);
    return batch_accepted(batch) - 1;
}

static int64_t probe_nesting(const struct probe *probe)
{
    struct pool *pool = probe_create(probe);
    const int64_t stop_at = timing_now() + TIME_CAP_NS;
    int64_t nested = 0;
    for (int round = 0; round < ROUNDS && (nested == 0 || timing_now() < stop_at); round++) {
        uint64_t bits = random_at(probe->seed, round);
        conclusion_set_stage("in a chain of tasks");
        nested += grow(pool, extend_chain, 1 + (int)(bits % LONGEST_CHAIN));
        conclusion_set_stage("in a tree of tasks");
        nested += grow(pool, branch, 1 + (int)((bits >> 32) % DEEPEST_TREE));
    }
    conclusion_set_stage(NULL);
    probe_destroy(pool);
    /* A pool without a queue may rightly reject every nested task: it needs an idle worker, and its
     * only worker may be the one that is submitting. */
    if (nested == 0 && (probe->config.max == 1 || probe->config.queue == POOL_QUEUE_HANDOFF))
        conclusion_skip("it had no room for a task from a task");
    if (nested == 0)
        conclusion_fail("it rejected every task that a task submitted");
    return nested;
}

const struct property property_nesting = {
    .name = "nesting",
    .summary = "Tasks can submit tasks",
    .held = "tasks that tasks submitted all ran",
    .sizes = {1, 4},
    .barred_by = POOL_ONE_SUBMITTER,
    .probe = probe_nesting,
};
