/* Tests that a pool still works after it has been idle, and measures the CPU time it uses
 * meanwhile. */
#include "harness/check/blockers.h"
#include "harness/check/conclusion.h"
#include "harness/check/probe.h"
#include "harness/check/watchdog.h"
#include "results/base/units.h"

#include <math.h>

enum { IDLE_NS = 1500000000, TASKS = 100 };

/* Returns the most tasks that ran at once, or 0 if the pool runs them on the submitter. */
static int fill(const struct probe *probe, struct pool *pool, int quorum, int total)
{
    struct blockers_plan plan = {.quorum = quorum, .total = total};
    struct blockers *blockers =
        probe->design->abilities & POOL_THREADS ? blockers_gather(pool, plan) : NULL;
    return blockers ? blockers_await(blockers) : 0;
}

static void stay_idle(void)
{
    /* Let the workers come to rest first, so that they are idle for the whole period even if they
     * get a CPU late. */
    watchdog_await_rest();
    int64_t start = timing_now(), cpu_before = watchdog_cpu_ns();
    watchdog_sleep(IDLE_NS);
    double burnt_ns = fmax(0, (double)(watchdog_cpu_ns() - cpu_before));
    g_autofree char *burnt = units_duration(burnt_ns);
    conclusion_remark("it burnt %s of CPU meanwhile, %.1f%% of a core", burnt,
                      100 * burnt_ns / (double)(timing_now() - start));
    watchdog_await_rest();
}

static int64_t probe_idle(const struct probe *probe)
{
    struct pool *pool = probe_create(probe);
    conclusion_set_stage("before any idleness");
    batch_run(pool, TASKS);
    /* Measure how many tasks run at once before the idle period, and require only that many
     * afterwards. Reporting a pool with too few workers is left to the concurrency property. */
    int width = fill(probe, pool, 1, probe_width_after_rest(probe));
    stay_idle();
    conclusion_set_stage("after 1.5 s of idleness");
    batch_run(pool, 1);
    if (width > 1)
        fill(probe, pool, width, width);
    batch_run(pool, TASKS);
    probe_destroy(pool);
    return 0;
}

const struct property property_idle = {
    .name = "idle",
    .summary = "It still works after 1.5 s of idleness; reports the CPU burnt meanwhile",
    .held = "it worked after 1.5 s of idleness",
    .sizes = {4},
    .probe = probe_idle,
};
