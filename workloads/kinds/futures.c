/* Each producer submits calls and waits for their values. A single call uses submit and get, and a
 * batch uses invokeAll. A call's value is its id, so a value that reaches the wrong future is
 * noticed. */
#include "pools/managed.h"
#include "workloads/runtime/subtasks.h"

struct futures {
    int batch;
};

static const struct key keys[] = {
    {"batch", KEY_COUNT, OWN_FIELD(struct futures, batch), "1", 1, 1 << 20, NULL,
     "Calls that a producer waits for at once: 1 uses submit and get, and more use invokeAll"},
    {"nested", KEY_SWITCH, PROFILE_FIELD(tasks_wait), "no", 0, 0, NULL,
     "A task of the same pool makes each producer's calls and waits, which can deadlock a pool"},
    {0},
};

/* One producer's calls. With the `nested` key, a task makes the calls instead. That task owns this
 * struct until it posts `done`. */
struct caller {
    struct wakeup done;
    struct job *job;
    uint64_t first_id;
    int64_t count;
    /* These arrays hold the current batch. */
    struct executor_call *calls;
    struct future **futures;
};

/* The array has an entry for each producer, and is allocated before any task exists. */
static struct caller *callers;

static void *call(void *id)
{
    task_perform((uintptr_t)id);
    ledger_complete((uintptr_t)id);
    return id;
}

static void *nested_call(void *id)
{
    subtasks_note_step(0);
    return call(id);
}

static bool call_batch(const struct future_calls *library, struct executor *executor,
                       const struct caller *caller, future_fn function, uint64_t first, int count)
{
    struct executor_call *calls = caller->calls;
    struct future **futures = caller->futures;
    for (int i = 0; i < count; i++)
        calls[i] = (struct executor_call){function, (void *)(uintptr_t)(first + (uint64_t)i)};
    if ((count == 1 ? library->submit(executor, function, calls->arg, futures)
                    : library->invoke_all(executor, calls, count, futures)) != 0)
        return false;
    bool right = true;
    for (int i = 0; i < count; i++) {
        void *value = NULL;
        right &= library->get(futures[i], &value) == 0 && value == calls[i].arg;
        library->unref(futures[i]);
    }
    return right;
}

static void make_calls(const struct caller *caller, future_fn function)
{
    static const struct future_calls plain = {FUTURE_CALLS};
    struct job *job = caller->job;
    const struct futures *futures = job_params(job);
    const struct future_calls *library = job->host.futures ? job->host.futures : &plain;
    bool right = true;
    if (job->managed) {
        right = job->managed->call(job->pool, caller->first_id, caller->count, futures->batch);
    } else {
        struct executor *executor = library->executor_of(job->pool);
        for (int64_t done = 0; done < caller->count && right; done += futures->batch)
            right = call_batch(library, executor, caller, function,
                               caller->first_id + (uint64_t)done, futures->batch);
    }
    if (!right)
        job_fail(job, STATUS_WRONG, "a call was refused, or its future gave the wrong value");
}

/* This task only makes the calls on its producer's behalf, so the ledger does not count it. */
static void make_nested_calls(void *arg)
{
    struct caller *caller = arg;
    subtasks_note_step(1);
    make_calls(caller, nested_call);
    subtasks_note_step(-1);
    wakeup_post(&caller->done);
}

static void produce(void *context, int producer, int64_t start)
{
    (void)start;
    struct job *job = context;
    struct caller *caller = &callers[producer];
    caller->count = job->operations / job->setting.params.producers;
    caller->first_id = job->first_id + (uint64_t)(producer * caller->count);
    ledger_submit_series(caller->first_id, 1, caller->count);
    if (!job->setting.params.profile.tasks_wait)
        make_calls(caller, call);
    else if (pool_execute(job->pool, make_nested_calls, caller) == 0)
        job_await_wakeup(job, &caller->done);
    else
        job_fail(job, STATUS_WRONG, "the pool rejected a task, although its queue had room");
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
    if (setting->params.profile.tasks_wait && (setting->design->abilities & POOL_FOREIGN))
        return "nested is for native pools, and its tasks are in another language";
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
    callers = g_aligned_alloc0(job->setting.params.producers, sizeof *callers, APART);
    for (int i = 0; i < job->setting.params.producers; i++) {
        wakeup_init(&callers[i].done);
        callers[i].job = job;
        callers[i].calls = g_aligned_alloc0(futures->batch, sizeof *callers->calls, APART);
        callers[i].futures = g_aligned_alloc0(futures->batch, sizeof(void *), APART);
    }
    subtasks_configure(job);
    job_create_pool(job);
}

static void tear_down(struct job *job)
{
    job_destroy_pool(job);
    for (int i = 0; i < job->setting.params.producers; i++) {
        g_aligned_free(callers[i].calls);
        g_aligned_free(callers[i].futures);
    }
    g_aligned_free(callers);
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
