#include "harness/check/blockers.h"
#include "harness/check/conclusion.h"
#include "harness/check/property.h"
#include "harness/check/watchdog.h"

enum { SURPLUS_TASKS = 2, ROUNDS_AFTER_REST = 3 };

static void fill(const struct probe *probe, struct pool *pool, int quorum)
{
    const int most = probe->config.max;
    struct blockers *blockers = blockers_gather(
        pool, (struct blockers_plan){.quorum = quorum, .total = most + SURPLUS_TASKS});
    if (!blockers)
        conclusion_fail("it keeps running tasks on the submitter while a worker should be free");
    int peak = blockers_await(blockers);
    if (peak > most)
        conclusion_fail("%d tasks ran at once, where %d may", peak, most);
}

static int64_t probe_concurrency(const struct probe *probe)
{
    struct pool *pool = probe_create(probe);
    fill(probe, pool, probe_width(probe));
    /* New workers find their tasks unprompted; these have to be woken, each one of them. */
    conclusion_set_stage("once the workers had been idle");
    for (int round = 0; round < ROUNDS_AFTER_REST; round++) {
        watchdog_await_rest();
        fill(probe, pool, probe_width_after_rest(probe));
    }
    conclusion_set_stage(NULL);
    probe_destroy(pool);
    if (probe_width(probe) < probe->config.max)
        conclusion_remark("those past core were allowed, but not required");
    return 0;
}

const struct property property_concurrency = {
    .name = "concurrency",
    .summary = "As many tasks run at once as there are workers, and no more",
    .held = "as many tasks ran at once as there are workers",
    .sizes = {1, 2, 3, 4, 8},
    .needs = POOL_THREADS | POOL_SIZED,
    .probe = probe_concurrency,
};
