#include "harness/check/blockers.h"

#include "harness/check/conclusion.h"
#include "harness/check/watchdog.h"

enum { MOST_RUN_BY_SUBMITTER = 20 };

void overlap_enter(struct overlap *overlap)
{
    int inside = atomic_fetch_add(&overlap->inside, 1) + 1;
    int peak = atomic_load(&overlap->peak);
    while (peak < inside && !atomic_compare_exchange_weak(&overlap->peak, &peak, inside))
        continue;
}

void overlap_leave(struct overlap *overlap)
{
    atomic_fetch_sub(&overlap->inside, 1);
}

static void block(struct batch *batch, int unused)
{
    (void)unused;
    struct blockers *blockers = batch->context;
    if (batch_on_submitter()) {
        atomic_fetch_add(&blockers->run_by_submitter, 1);
        return;
    }
    overlap_enter(&blockers->overlap);
    if (event_count_add(&blockers->arrived) == blockers->plan.quorum && !blockers->plan.held) {
        watchdog_await_rest();
        blockers_release(blockers);
    }
    event_count_await(&blockers->gate, 1);
    overlap_leave(&blockers->overlap);
}

static bool submit_quorum(struct blockers *blockers)
{
    int returned = 0;
    while (batch_accepted(blockers->batch) - returned < blockers->plan.quorum) {
        batch_submit(blockers->batch, 0);
        if (atomic_load(&blockers->run_by_submitter) == returned)
            continue;
        /* The task ran on the submitter. A sound pool may do that until a worker is ready, so wait
         * and try again. */
        returned = atomic_load(&blockers->run_by_submitter);
        if (returned >= MOST_RUN_BY_SUBMITTER + blockers->plan.quorum)
            return false;
        watchdog_await_rest();
    }
    return true;
}

static void await_quorum(struct blockers *blockers)
{
    for (int arrived = 0; arrived < blockers->plan.quorum; arrived++) {
        if (arrived > 0)
            conclusion_set_symptom("only %d of %d tasks ran at once", arrived,
                                   blockers->plan.quorum);
        event_count_await(&blockers->arrived, arrived + 1);
    }
    conclusion_clear_symptom();
}

struct blockers *blockers_gather(struct pool *pool, struct blockers_plan plan)
{
    struct blockers *blockers = g_new0(struct blockers, 1);
    blockers->plan = plan;
    blockers->batch = batch_new(pool, block, blockers);
    event_count_init(&blockers->arrived);
    event_count_init(&blockers->gate);
    if (!submit_quorum(blockers)) {
        blockers_release(blockers);
        return NULL;
    }
    await_quorum(blockers);
    for (int i = plan.quorum; i < plan.total && event_count_read(&blockers->gate) == 0; i++)
        batch_offer(blockers->batch, 0);
    return blockers;
}

struct blockers *blockers_gather_or_skip(struct pool *pool, struct blockers_plan plan)
{
    struct blockers *blockers = blockers_gather(pool, plan);
    if (!blockers)
        conclusion_skip("it runs tasks on the submitter, where they cannot block");
    return blockers;
}

void blockers_release(struct blockers *blockers)
{
    event_count_add(&blockers->gate);
}

int blockers_await(struct blockers *blockers)
{
    batch_await(blockers->batch);
    return atomic_load(&blockers->overlap.peak);
}
