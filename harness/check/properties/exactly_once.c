/* Producers flood the pool with tasks, in bursts. Now and then a producer lets the pool drain, so
 * that the queue is tested both deep and nearly empty. */
#include "harness/check/batch.h"
#include "harness/check/conclusion.h"
#include "harness/check/probe.h"
#include "workloads/tasks/random.h"

#include <inttypes.h>

#define TIME_CAP_NS INT64_C(2500000000)

enum { TASKS = 1000000, LONGEST_BURST = 256, BURSTS_PER_DRAIN = 128, LEAST_BACKLOG = 1024 };

struct producer {
    pthread_t thread;
    struct batch *batch;
    int tasks;
    uint64_t seed;
    int64_t stop_at;
};

/* Waits until the backlog is under a limit, or is empty if `drain` is set. The limit is a share of
 * the tasks settled so far, so that even a slow pool can finish its backlog soon after the time
 * cap. */
static void hold_back(struct batch *batch, bool drain)
{
    int64_t backlog = drain ? 0 : LEAST_BACKLOG + event_count_read(&batch->settled) / 8;
    event_count_await(&batch->settled, atomic_load(&batch->offered) - backlog);
}

static void *produce(void *arg)
{
    const struct producer *producer = arg;
    uint64_t draws = 0;
    int left = producer->tasks;
    do {
        int burst = 1 + (int)(random_at(producer->seed, draws++) % LONGEST_BURST);
        for (; burst > 0 && left > 0; burst--, left--)
            batch_submit(producer->batch, 0);
        hold_back(producer->batch, random_at(producer->seed, draws++) % BURSTS_PER_DRAIN == 0);
    } while (left > 0 && timing_now() < producer->stop_at);
    return NULL;
}

static void remark_on_shortfall(struct batch *batch)
{
    const char *cap = "the time cap came before a million";
    int64_t rejected = atomic_load(&batch->rejected);
    bool capped = batch_accepted(batch) < TASKS;
    if (rejected > 0)
        conclusion_remark("%" PRId64 " rejected tasks never ran%s%s", rejected, capped ? "; " : "",
                          capped ? cap : "");
    else if (capped)
        conclusion_remark("%s", cap);
}

static int64_t flood(const struct probe *probe, int producer_count)
{
    struct pool *pool = probe_create(probe);
    struct batch *batch = batch_new(pool, NULL, NULL);
    struct producer producers[PROBE_PRODUCERS];
    for (int i = 0; i < producer_count; i++)
        producers[i] = (struct producer){.batch = batch,
                                         .tasks = TASKS / producer_count,
                                         .seed = random_at(probe->seed, i),
                                         .stop_at = timing_now() + TIME_CAP_NS};
    for (int i = 1; i < producer_count; i++)
        producers[i].thread = probe_start_thread(i, produce, &producers[i]);
    produce(&producers[0]);
    for (int i = 1; i < producer_count; i++)
        pthread_join(producers[i].thread, NULL);

    /* Wait before destroying the pool: destroy could run a lost task and hide the bug. A task that
     * runs a second time during destroy is still caught. */
    batch_await(batch);
    probe_destroy(pool);
    remark_on_shortfall(batch);
    return batch_accepted(batch);
}

static int64_t probe_one_producer(const struct probe *probe)
{
    return flood(probe, 1);
}

static int64_t probe_many_producers(const struct probe *probe)
{
    return flood(probe, PROBE_PRODUCERS);
}

const struct property property_exactly_once = {
    .name = "exactly-once",
    .summary = "Each of a million accepted tasks runs once, and no rejected task runs",
    .held = "tasks from 1 producer each ran once",
    .sizes = {4},
    .probe = probe_one_producer,
};

const struct property property_many_producers = {
    .name = "many-producers",
    .summary = "The same, from 4 producers at once",
    .held = "tasks from 4 producers each ran once",
    .sizes = {4},
    .barred_by = POOL_ONE_SUBMITTER,
    .probe = probe_many_producers,
};
