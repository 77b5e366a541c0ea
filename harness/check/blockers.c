#include "harness/check/crowd.h"

#include "harness/check/finding.h"
#include "harness/check/watchdog.h"

enum { MOST_RUN_BY_SUBMITTER = 20 };

static void block(struct batch *batch, int unused)
{
    (void)unused;
    struct crowd *crowd = batch->context;
    if (batch_on_submitter()) {
        atomic_fetch_add(&crowd->run_by_submitter, 1);
        return;
    }
    int inside = atomic_fetch_add(&crowd->inside, 1) + 1;
    int peak = atomic_load(&crowd->peak);
    while (peak < inside && !atomic_compare_exchange_weak(&crowd->peak, &peak, inside))
        continue;
    if (tally_add(&crowd->arrived) == crowd->plan.quorum && !crowd->plan.held) {
        watchdog_await_rest();
        crowd_release(crowd);
    }
    tally_await(&crowd->gate, 1);
    atomic_fetch_sub(&crowd->inside, 1);
}

static bool submit_quorum(struct crowd *crowd)
{
    int returned = 0;
    while (batch_accepted(crowd->batch) - returned < crowd->plan.quorum) {
        batch_submit(crowd->batch, 0);
        if (atomic_load(&crowd->run_by_submitter) == returned)
            continue;
        /* A sound pool may do that while no worker is ready yet. */
        returned = atomic_load(&crowd->run_by_submitter);
        if (returned >= MOST_RUN_BY_SUBMITTER + crowd->plan.quorum)
            return false;
        watchdog_await_rest();
    }
    return true;
}

static void await_quorum(struct crowd *crowd)
{
    for (int arrived = 0; arrived < crowd->plan.quorum; arrived++) {
        if (arrived > 0)
            finding_set_symptom("only %d of %d tasks ran at once", arrived, crowd->plan.quorum);
        tally_await(&crowd->arrived, arrived + 1);
    }
    finding_clear_symptom();
}

struct crowd *crowd_gather(struct pool *pool, struct crowd_plan plan)
{
    struct crowd *crowd = g_new0(struct crowd, 1);
    crowd->plan = plan;
    crowd->batch = batch_new(pool, block, crowd);
    tally_init(&crowd->arrived);
    tally_init(&crowd->gate);
    if (!submit_quorum(crowd)) {
        crowd_release(crowd);
        return NULL;
    }
    await_quorum(crowd);
    for (int i = plan.quorum; i < plan.total && tally_read(&crowd->gate) == 0; i++)
        batch_offer(crowd->batch, 0);
    return crowd;
}

struct crowd *crowd_gather_or_skip(struct pool *pool, struct crowd_plan plan)
{
    struct crowd *crowd = crowd_gather(pool, plan);
    if (!crowd)
        finding_skip("it runs tasks on the submitter, where they cannot block");
    return crowd;
}

void crowd_release(struct crowd *crowd)
{
    tally_add(&crowd->gate);
}

int crowd_await(struct crowd *crowd)
{
    batch_await(crowd->batch);
    return atomic_load(&crowd->peak);
}
