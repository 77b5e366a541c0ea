/* Each producer submits calls and waits for their values. A single call uses submit and get, and a
 * batch uses invokeAll. A call's value is its id, so a value that reaches the wrong future is
 * noticed. */
#include "pools/managed.h"
#include "workloads/runtime/job.h"

struct futures {
    int batch;
};

static const struct key keys[] = {
    {"batch", KEY_COUNT, OWN_FIELD(struct futures, batch), "1", 1, 1 << 20, NULL,
     "Calls that a producer waits for at once: 1 uses submit and get, and more use invokeAll"},
    {0},
};

/* Holds the calls and futures of one producer's current batch. */
struct batch {
    struct executor_call *calls;
    struct future **futures;
};

/* The array has one batch for each producer, and is allocated before any task exists. */
static struct batch *batches;

static void *call(void *id)
{
    task_perform((uintptr_t)id);
    ledger_complete((uintptr_t)id);
    return id;
}

static bool call_batch(const struct future_calls *library, struct executor *executor,
                       struct batch batch, uint64_t first, int count)
{
    for (int i = 0; i < count; i++)
        batch.calls[i] = (struct executor_call){call, (void *)(uintptr_t)(first + (uint64_t)i)};
    if ((count == 1 ? library->submit(executor, call, batch.calls->arg, batch.futures)
                    : library->invoke_all(executor, batch.calls, count, batch.futures)) != 0)
        return false;
    bool right = true;
    for (int i = 0; i < count; i++) {
        void *value = NULL;
        right &= library->get(batch.futures[i], &value) == 0 && value == batch.calls[i].arg;
        library->unref(batch.futures[i]);
    }
    return right;
}

static void produce(void *context, int producer, int64_t start)
{
    (void)start;
    static const struct future_calls plain = {FUTURE_CALLS};
    struct job *job = context;
    const struct futures *futures = job_params(job);
    const struct future_calls *library = job->host.futures ? job->host.futures : &plain;
    int64_t count = job->operations / job->setting.params.producers;
    uint64_t first = job->first_id + (uint64_t)(producer * count);
    ledger_submit_series(first, 1, count);
    bool right = true;
    if (job->managed) {
        right = job->managed->call(job->pool, first, count, futures->batch);
    } else {
        struct executor *executor = library->executor_of(job->pool);
        for (int64_t done = 0; done < count && right; done += futures->batch)
            right = call_batch(library, executor, batches[producer], first + (uint64_t)done,
                               futures->batch);
    }
    if (!right)
        job_fail(job, STATUS_WRONG, "a call was refused, or its future gave the wrong value");
}

static double run(struct job *job, int64_t calls)
{
    job->expected += calls;
    int64_t start = producers_run(job->producers, produce, job);
    int64_t elapsed = timing_now() - start;
    job_await(job, false);
    return (double)elapsed / (double)calls;
}

static const char *unsupported(const struct workload_setting *setting)
{
    const struct futures *futures = workload_own(&setting->params);
    const struct pool_config *config = &setting->config;
    if (!(setting->design->abilities & POOL_FUTURES))
        return "the pool has no futures";
    if (setting->params.memory)
        return "a future's call has no working set, so memory would be ignored";
    if (config->queue == POOL_QUEUE_HANDOFF ||
        config->capacity < (int64_t)futures->batch * setting->params.producers)
        return "a rejected call has no value to wait for; give the pool a queue that holds every "
               "producer's batch";
    if (config->max_wait_ns || config->codel_ns)
        return "a dropped call has no value to wait for; leave out max-wait and codel";
    return NULL;
}

static struct workload_length length(const struct workload_setting *setting)
{
    const struct futures *futures = workload_own(&setting->params);
    return (struct workload_length){.unit = (int64_t)futures->batch * setting->params.producers};
}

static void set_up(struct job *job)
{
    const struct futures *futures = job_params(job);
    batches = g_new(struct batch, job->setting.params.producers);
    for (int i = 0; i < job->setting.params.producers; i++)
        batches[i] = (struct batch){g_aligned_alloc0(futures->batch, sizeof *batches->calls, APART),
                                    g_aligned_alloc0(futures->batch, sizeof(void *), APART)};
    job_create_pool(job);
}

static void tear_down(struct job *job)
{
    job_destroy_pool(job);
    for (int i = 0; i < job->setting.params.producers; i++) {
        g_aligned_free(batches[i].calls);
        g_aligned_free(batches[i].futures);
    }
    g_free(batches);
}

const struct workload workload_futures = {
    .name = "futures",
    .summary = "Submitting calls and waiting for their values",
    .operation = "time per call",
    .traits = {.topic = TOPIC_FUTURES, .unit = "call"},
    .keys = keys,
    .unsupported = unsupported,
    .length = length,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down,
};
