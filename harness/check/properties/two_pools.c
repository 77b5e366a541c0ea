#include "harness/check/blockers.h"
#include "harness/check/conclusion.h"
#include "harness/check/probe.h"
#include "harness/check/watchdog.h"

enum { TASKS = 200 };

/* Blocks every worker that the pool has. It does not require any particular number of workers. */
static struct blockers *block_workers(const struct probe *probe, struct pool *pool)
{
    struct blockers_plan plan = {.quorum = 1, .total = probe_width(probe), .held = true};
    struct blockers *blockers = blockers_gather_or_skip(pool, plan);
    watchdog_await_rest();
    return blockers;
}

static void unblock(struct blockers *blockers)
{
    blockers_release(blockers);
    blockers_await(blockers);
}

static void work_beside(const struct probe *probe, struct pool *working, struct pool *blocked)
{
    struct blockers *blockers = block_workers(probe, blocked);
    batch_run(working, TASKS);
    unblock(blockers);
}

static void work_in_turn(struct pool *first, struct pool *second)
{
    struct batch *batches[] = {batch_new(first, NULL, NULL), batch_new(second, NULL, NULL)};
    for (int i = 0; i < 2 * TASKS; i++)
        batch_submit(batches[i % 2], 0);
    batch_await(batches[0]);
    batch_await(batches[1]);
}

static int64_t probe_two_pools(const struct probe *probe)
{
    struct pool *first = probe_create(probe);
    conclusion_set_stage("with two pools");
    struct pool *second = probe_create(probe);
    work_in_turn(first, second);

    conclusion_set_stage("while the other pool was blocked");
    work_beside(probe, second, first);
    work_beside(probe, first, second);
    struct blockers *blockers = block_workers(probe, second);
    probe_destroy(first);

    conclusion_set_stage("after the other pool was destroyed");
    unblock(blockers);
    watchdog_await_rest();
    batch_run(second, TASKS);
    probe_destroy(second);
    return 0;
}

const struct property property_two_pools = {
    .name = "two-pools",
    .summary = "A pool works while another is busy, blocked or destroyed",
    .held = "each worked while the other was busy, blocked or destroyed",
    .sizes = {2},
    .needs = POOL_THREADS,
    .barred_by = POOL_ONE_PER_PROCESS,
    .probe = probe_two_pools,
};
