/* Measures throughput: the producers submit tasks as fast as the pool can take them. */
#include "workloads/runtime/backlog.h"

struct flood {
    int backlog;
};

static const struct key keys[] = {
    {"backlog", KEY_COUNT, OWN_FIELD(struct flood, backlog), NULL, 1, 1 << 24, NULL,
     "The most tasks that are outstanding at once; never more than fit a pool that would reject "
     "the rest. By default 4096, or 256 for each thread if that is more"},
    {0},
};

/* Caps the backlog at the queue's capacity, so that the trial does not time rejections. There is no
 * cap if a full queue makes the pool grow, or if the rejection policy still runs the task. */
static int64_t backlog_of(const struct workload_setting *setting)
{
    const struct flood *flood = workload_own(&setting->params);
    const struct pool_config *config = &setting->config;
    bool uses_overflow = config->queue == POOL_QUEUE_HANDOFF ||
                         (config->max > config->core && config->grow != POOL_THREADS_FIRST) ||
                         config->reject == POOL_CALLER_RUNS || config->reject == POOL_BLOCK;
    return uses_overflow ? flood->backlog : MIN(flood->backlog, config->capacity);
}

static bool prepare(struct workload_params *params, GError **error)
{
    (void)error;
    struct flood *flood = (struct flood *)params->own;
    if (flood->backlog == 0)
        flood->backlog = backlog_default(params);
    return true;
}

static struct workload_length length(const struct workload_setting *setting)
{
    int64_t threads = workload_concurrency(setting);
    int64_t in_progress = MIN(threads, backlog_of(setting));
    return (struct workload_length){.unit =
                                        MAX(1, workload_full_load(setting) * in_progress / threads),
                                    .backlog = backlog_of(setting)};
}

static double run(struct job *job, int64_t tasks)
{
    return backlog_run(job, (struct backlog_load){.task = task_untimed(),
                                                  .submissions = tasks,
                                                  .tasks_each = 1,
                                                  .limit = backlog_of(&job->setting)});
}

const struct workload workload_flood = {
    .name = "flood",
    .summary = "Throughput: submit as fast as possible",
    .operation = "time per completed task",
    .traits = {.topic = TOPIC_THROUGHPUT},
    .keys = keys,
    .prepare = prepare,
    .length = length,
    .set_up = job_create_pool,
    .run = run,
    .tear_down = job_destroy_pool,
};
