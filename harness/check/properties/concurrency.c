#include "harness/check/blockers.h"
#include "harness/check/conclusion.h"
#include "harness/check/probe.h"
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

/* The state of a task that blocks its worker until later tasks have run. The struct is never
 * freed. */
struct hold_up {
    struct batch *others;
    bool has_children; /* The task submits the later tasks itself, just before it blocks. */
    struct event_count arrived, gate;
    atomic_bool on_submitter; /* The task sets on_submitter before it increments `arrived`. */
};

static void hold_up(struct batch *batch, int children)
{
    struct hold_up *hold = batch->context;
    hold->on_submitter = batch_on_submitter();
    for (int i = 0; hold->has_children && i < children; i++)
        batch_offer(hold->others, 0);
    event_count_add(&hold->arrived);
    if (!hold->on_submitter)
        event_count_await(&hold->gate, 1);
}

/* If each worker has its own queue, an idle worker must take tasks from a blocked worker's queue.
 * Submitting several tasks per worker makes sure that some land in that queue. */
static void pass_blocked_worker(const struct probe *probe, struct pool *pool, bool has_children)
{
    enum { TASKS_FOR_A_WORKER = 4 };
    const int tasks = TASKS_FOR_A_WORKER * probe->config.max;
    struct hold_up *hold = g_new0(struct hold_up, 1);
    hold->others = batch_new(pool, NULL, NULL);
    hold->has_children = has_children;
    event_count_init(&hold->arrived);
    event_count_init(&hold->gate);
    struct batch *holder = batch_new(pool, hold_up, hold);
    watchdog_await_rest();
    batch_submit(holder, tasks);
    event_count_await(&hold->arrived, 1);
    conclusion_set_symptom("a task waited behind a blocked worker%s while another worker was idle",
                           has_children ? ", which had submitted it," : "");
    for (int i = 0; !has_children && i < tasks; i++) {
        batch_submit(hold->others, 0);
        batch_await(hold->others);
    }
    batch_await(hold->others);
    conclusion_clear_symptom();
    event_count_add(&hold->gate);
    batch_await(holder);
}

static int64_t probe_concurrency(const struct probe *probe)
{
    struct pool *pool = probe_create(probe);
    fill(probe, pool, probe_width(probe));
    /* New workers find their tasks without a wake-up. Test again with idle workers, each of which
     * the pool must wake. */
    conclusion_set_stage("once the workers had been idle");
    for (int round = 0; round < ROUNDS_AFTER_REST; round++) {
        watchdog_await_rest();
        fill(probe, pool, probe_width_after_rest(probe));
    }
    conclusion_set_stage(NULL);
    if (probe_width_after_rest(probe) > 1) {
        pass_blocked_worker(probe, pool, false);
        if (!(probe->design->abilities & POOL_ONE_SUBMITTER))
            pass_blocked_worker(probe, pool, true);
    }
    probe_destroy(pool);
    if (probe_width(probe) < probe->config.max)
        conclusion_remark("those past core were allowed, but not required");
    return 0;
}

const struct property property_concurrency = {
    .name = "concurrency",
    .summary = "As many tasks run at once as there are workers, and none waits for a blocked one",
    .held = "as many tasks ran at once as there are workers",
    .sizes = {1, 2, 3, 4, 8},
    .needs = POOL_THREADS | POOL_SIZED,
    .probe = probe_concurrency,
};
