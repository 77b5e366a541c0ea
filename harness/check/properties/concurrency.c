#include "harness/check/crowd.h"
#include "harness/check/finding.h"
#include "harness/check/property.h"
#include "harness/check/watchdog.h"

enum { SURPLUS_TASKS = 2, ROUNDS_AFTER_REST = 3 };

static void fill(const struct probe *probe, struct pool *pool, int quorum)
{
    const int most = probe->config.max;
    struct crowd *crowd =
        crowd_gather(pool, (struct crowd_plan){.quorum = quorum, .total = most + SURPLUS_TASKS});
    if (!crowd)
        finding_fail("it keeps running tasks on the submitter while a worker should be free");
    int peak = crowd_await(crowd);
    if (peak > most)
        finding_fail("%d tasks ran at once, where %d may", peak, most);
}

static int64_t probe_concurrency(const struct probe *probe)
{
    struct pool *pool = probe_create(probe);
    fill(probe, pool, probe_width(probe));
    /* New workers find their tasks unprompted; these have to be woken, each one of them. */
    finding_set_stage("once the workers had been idle");
    for (int round = 0; round < ROUNDS_AFTER_REST; round++) {
        watchdog_await_rest();
        fill(probe, pool, probe_width_after_rest(probe));
    }
    finding_set_stage(NULL);
    probe_destroy(pool);
    if (probe_width(probe) < probe->config.max)
        finding_remark("those past core were allowed, but not required");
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
