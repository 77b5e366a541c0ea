/* Destroy meets a pool in each state: with blocked workers and a queue behind them, asleep, and
 * only just created. */
#include "harness/check/blockers.h"
#include "harness/check/conclusion.h"
#include "harness/check/property.h"
#include "harness/check/watchdog.h"
#include "harness/trial/threads.h"
#include "workloads/tasks/random.h"

#include <inttypes.h>

enum {
    SHORT_QUEUE = 100,
    LONG_QUEUE = 20000,
    BRIEF_LIVES = 200,
    MOST_BRIEF_TASKS = 8,
    TIME_CAP_NS = 200000000,
    THREAD_POLL_US = 2000,
};

static void destroy_and_count(struct batch *batch)
{
    probe_destroy(batch->pool);
    int64_t left = batch_unsettled(batch);
    if (left > 0)
        conclusion_fail("destroy returned with %" PRId64 " of %" PRId64
                        " accepted tasks not finished",
                        left, batch_accepted(batch));
}

static struct batch *pool_with_queue(const struct probe *probe, int tasks)
{
    conclusion_set_stage("with tasks queued");
    struct blockers_plan plan = {.quorum = 1, .total = tasks};
    return blockers_gather_or_skip(probe_create(probe), plan)->batch;
}

static struct pool *pool_at_rest(const struct probe *probe)
{
    conclusion_set_stage("with idle workers");
    struct pool *pool = probe_create(probe);
    batch_run(pool, SHORT_QUEUE);
    watchdog_await_rest();
    return pool;
}

static struct batch *pool_just_created(const struct probe *probe, int life)
{
    conclusion_set_stage("just after create");
    struct batch *batch = batch_new(probe_create(probe), NULL, NULL);
    for (uint64_t tasks = random_at(probe->seed, life) % MOST_BRIEF_TASKS; tasks > 0; tasks--)
        batch_offer(batch, 0);
    return batch;
}

static int64_t probe_destruction(const struct probe *probe)
{
    destroy_and_count(pool_with_queue(probe, probe->config.max + SHORT_QUEUE));
    if (probe->design->abilities & POOL_ONE_PER_PROCESS)
        return 1;
    destroy_and_count(pool_with_queue(probe, LONG_QUEUE));
    probe_destroy(pool_at_rest(probe));
    int pools = 3;
    const int64_t stop_at = timing_now() + TIME_CAP_NS;
    for (int life = 0; life < BRIEF_LIVES && timing_now() < stop_at; life++, pools++)
        destroy_and_count(pool_just_created(probe, life));
    return pools;
}

/* A detached thread may still be on its way out, so it is left behind only once all is stalled. */
static void destroy_and_await_threads(struct pool *pool, int threads_before)
{
    probe_destroy(pool);
    for (int left; (left = threads_counts().live - threads_before) > 0; g_usleep(THREAD_POLL_US))
        conclusion_set_symptom("destroy left %d thread%s behind", left, left == 1 ? "" : "s");
    conclusion_clear_symptom();
}

static int64_t probe_thread_leak(const struct probe *probe)
{
    /* Threads that a plug-in starts as it loads belong to no pool. */
    const int before = threads_counts().live;
    destroy_and_await_threads(pool_at_rest(probe), before);
    destroy_and_await_threads(pool_with_queue(probe, SHORT_QUEUE)->pool, before);
    destroy_and_await_threads(pool_just_created(probe, 0)->pool, before);
    return 0;
}

const struct property property_destroy = {
    .name = "destroy",
    .summary = "Destroy runs what is queued, and returns",
    .held = "calls of destroy ran what was queued and returned",
    .sizes = {1, 4},
    .needs = POOL_THREADS,
    .probe = probe_destruction,
};

const struct property property_thread_leak = {
    .name = "thread-leak",
    .summary = "Destroy leaves no thread behind",
    .held = "destroy left no thread behind",
    .sizes = {4},
    .needs = POOL_THREADS,
    .barred_by = POOL_ONE_PER_PROCESS,
    .probe = probe_thread_leak,
};
