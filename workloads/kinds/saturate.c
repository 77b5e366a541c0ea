/* Times rejections. Every thread is blocked and the queue is full, so each submission triggers the
 * rejection policy. */
#include "workloads/runtime/gate.h"
#include "workloads/runtime/job.h"

enum { THREAD_START_NS = 100000 };

static const char *unsupported(const struct workload_setting *setting)
{
    if (!(setting->design->abilities & POOL_BOUNDED))
        return "the pool has no bounded queue to fill";
    if (setting->config.queue != POOL_QUEUE_HANDOFF && setting->config.capacity > 1 << 24)
        return "the queue is too large to fill; give it a capacity of at most 16777216";
    if (setting->config.reject == POOL_BLOCK)
        return "with reject=block a full pool holds its submitter, and rejects nothing";
    if (workload_has_tasks(&setting->params) && setting->config.reject != POOL_CALLER_RUNS)
        return "a rejected task never runs, so what it does counts only with reject=caller-runs";
    return NULL;
}

/* Submits blocking tasks until the pool is full. A rejection proves that the pool is full only if
 * every thread was already blocked, because a thread that is still starting may yet take a task
 * from the queue. */
static void fill(struct job *job)
{
    struct tally *own = ledger_tally();
    int64_t patience_ns = job->patience_ns;
    const struct pool_config *config = &job->setting.config;
    int64_t room = config->max + (config->queue == POOL_QUEUE_HANDOFF ? 0 : config->capacity);
    while (patience_ns > 0 && job->expected - ledger_own_settled(own) <= room) {
        bool all_held = gate_is_full();
        int64_t turned_away = ledger_own_settled(own);
        job_submit(job, own, gate_task, job->expected++);
        if (ledger_own_settled(own) == turned_away)
            continue;
        if (all_held)
            return;
        timing_wait_until(timing_now() + THREAD_START_NS, 0);
        patience_ns -= THREAD_START_NS;
    }
    job_fail(job, STATUS_WRONG, "the pool %s",
             patience_ns > 0 ? "accepted more tasks than its threads and queue can hold"
                             : "rejects tasks without ever reaching its full size");
}

static void set_up(struct job *job)
{
    gate_close(job->setting.design->abilities & POOL_SIZED ? job->setting.config.max : 1);
    job_create_pool(job);
    if (job->pool)
        fill(job);
}

static double run(struct job *job, int64_t rejections)
{
    int64_t before = ledger_settled();
    int64_t start = job_submit_together(job, task_untimed(), rejections);
    int64_t elapsed = timing_now() - start;
    if (ledger_settled() - before != rejections)
        job_fail(job, STATUS_WRONG, "the pool was full, but did not turn away a task for each one");
    return (double)elapsed / (double)rejections;
}

static void tear_down(struct job *job)
{
    gate_open();
    job_destroy_pool(job);
}

const struct workload workload_saturate = {
    .name = "saturate",
    .summary = "The cost of a rejection, from a pool whose threads and queue are full",
    .operation = "time per rejection",
    .traits = {.topic = TOPIC_REJECTION, .unit = "rejection"},
    .pool_defaults = "capacity=1,reject=discard",
    .unsupported = unsupported,
    .set_up = set_up,
    .run = run,
    .tear_down = tear_down,
};
