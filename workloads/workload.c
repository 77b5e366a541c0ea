#include "workloads/workload.h"

#include "workloads/task.h"

#include <math.h>
#include <string.h>

extern const struct workload workload_flood, workload_fanout, workload_pingpong, workload_open,
    workload_burst, workload_lifecycle, workload_saturate;

const struct workload *const workloads[] = {
    &workload_flood, &workload_fanout,    &workload_pingpong, &workload_open,
    &workload_burst, &workload_lifecycle, &workload_saturate, NULL,
};

const struct key workload_common_keys[] = {
    {"producers", KEY_COUNT, WORKLOAD_FIELD(producers), "1", 1, 1 << STAMP_PRODUCER_BITS, NULL,
     "Threads that submit tasks"},
    {"work", KEY_DISTRIBUTION, WORKLOAD_FIELD(work), "0", 0, LONGEST_DURATION_NS, NULL,
     "Computation in each task"},
    {"sleep", KEY_DISTRIBUTION, WORKLOAD_FIELD(sleep), "0", 0, LONGEST_DURATION_NS, NULL,
     "Time for which each task blocks, after its work"},
    {"stack-cache", KEY_SWITCH, WORKLOAD_FIELD(stack_cache), "yes", 0, 0, NULL,
     "Let glibc reuse the stacks of finished threads"},
    {0},
};

const struct workload *workload_find(const char *name)
{
    for (size_t i = 0; workloads[i]; i++)
        if (strcmp(workloads[i]->name, name) == 0)
            return workloads[i];
    return NULL;
}

const char *workload_headline(const struct workload *workload)
{
    return workload->headline ? workload->headline : "real_time";
}

const char *workload_unsupported(const struct workload *workload,
                                 const struct workload_setting *setting)
{
    unsigned limits = setting->design->abilities;
    if ((limits & POOL_ONE_SUBMITTER) && (setting->params.producers > 1 || workload->tasks_submit))
        return "only the thread that created the pool may submit to it";
    if ((limits & POOL_ONE_PER_PROCESS) && workload->fresh_pool)
        return "its threads last as long as the process, so it cannot be created afresh";
    if ((limits & POOL_FOREIGN) && !workload->has_foreign_tasks)
        return "this workload has no Java tasks, and calling C ones would time the calls";
    return workload->unsupported ? workload->unsupported(setting) : NULL;
}

struct workload_length workload_length(const struct workload *workload,
                                       const struct workload_setting *setting)
{
    return workload->length ? workload->length(setting) : (struct workload_length){.granule = 1};
}

double workload_task_ns(const struct workload_params *params)
{
    return params->work.mean_ns + params->sleep.mean_ns;
}

int workload_concurrency(const struct workload_setting *setting)
{
    const struct pool_config *config = &setting->config;
    unsigned abilities = setting->design->abilities;
    if (!(abilities & POOL_THREADS))
        return setting->params.producers;
    if (abilities & POOL_SIZED) {
        bool queue_fills = config->queue == POOL_QUEUE_HANDOFF || config->capacity < POOL_UNBOUNDED;
        return queue_fills ? config->max : config->core > 0 ? config->core : 1;
    }
    if (!(abilities & POOL_GROWS))
        return 1;
    /* With a thread for each task, sleepers are limited by nothing but the backlog. */
    return setting->params.sleep.mean_ns > 0 ? POOL_MAX_THREADS : setting->workers;
}

int workload_ideal_workers(const struct workload_setting *setting)
{
    /* A thread for each task never queues: its wait for a CPU is in the service times. */
    bool unlimited = (setting->design->abilities & (POOL_SIZED | POOL_GROWS)) == POOL_GROWS;
    return unlimited ? POOL_MAX_THREADS : workload_concurrency(setting);
}

int64_t workload_full_load(const struct workload_setting *setting)
{
    /* While the longest of the last tasks ends, the other threads are idle. */
    enum { WAVES_OF_UNEQUAL_TASKS = 32 };
    const struct workload_params *params = &setting->params;
    int threads = workload_concurrency(setting);
    bool unequal = params->work.shape != KEY_CONSTANT || params->sleep.shape != KEY_CONSTANT;
    if (workload_task_ns(params) == 0)
        return 1;
    return threads > 1 && unequal ? (int64_t)threads * WAVES_OF_UNEQUAL_TASKS : threads;
}

int64_t workload_periods(const struct workload_setting *setting, double period_ns, int64_t enough,
                         double longest_ns)
{
    double periods = (double)setting->time_ns / period_ns;
    if (!setting->time_is_set)
        periods = fmax(periods, fmin((double)enough, longest_ns / period_ns));
    return llround(fmax(periods, 2));
}
