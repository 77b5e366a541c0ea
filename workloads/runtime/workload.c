#include "workloads/runtime/workload.h"

#include "pools/managed.h"
#include "results/base/error.h"
#include "results/model/metrics.h"
#include "workloads/runtime/pool_task.h"
#include "workloads/runtime/working_set.h"
#include "workloads/tasks/distribution.h"
#include "workloads/tasks/value.h"

#include <math.h>
#include <string.h>

const struct key workload_common_keys[] = {
    {"producers", KEY_COUNT, offsetof(struct workload_params, producers), "1", 1,
     1 << STAMP_PRODUCER_BITS, NULL, "Threads that submit tasks"},
    {"workers-per-producer", KEY_COUNT, offsetof(struct workload_params, workers_per_producer),
     NULL, 1, POOL_MAX_THREADS, NULL,
     "In place of producers: one producer for each so many workers"},
    {"pin", KEY_TEXT, offsetof(struct workload_params, pin), NULL, 1, 2000, NULL,
     "This case's pin policy, in place of --pin, so that placements can be swept"},
    {"work", KEY_DISTRIBUTION, offsetof(struct workload_params, work), "0", 0, LONGEST_DURATION_NS,
     NULL, "Computation in each task"},
    {"sleep", KEY_DISTRIBUTION, offsetof(struct workload_params, sleep), "0", 0,
     LONGEST_DURATION_NS, NULL, "Time for which each task blocks, after its work"},
    {"memory", KEY_BYTES, offsetof(struct workload_params, memory), NULL, 0, LARGEST_WORKING_SET,
     NULL, "A working set that each task reads, and that its submitter has just written"},
    {"task", KEY_TEXT, offsetof(struct workload_params, task), NULL, 1, 2000, NULL,
     "A shared library with your own function, which each task calls"},
    {"task-arg", KEY_TEXT, offsetof(struct workload_params, task_arg), NULL, 0, LONGEST_TASK_ARG,
     NULL, "Text for its poolbench_task_create"},
    {"stack-cache", KEY_SWITCH, offsetof(struct workload_params, stack_cache), "yes", 0, 0, NULL,
     "Let glibc reuse the stacks of finished threads"},
    {0},
};

const struct key *workload_key(const struct workload *workload, const char *name)
{
    const struct key *key = key_find(workload_common_keys, name);
    return key ? key : key_find(workload->keys, name);
}

struct workload_params workload_default_params(const struct workload *workload)
{
    struct workload_params params = {0};
    value_set_fallbacks(workload_common_keys, &params);
    value_set_fallbacks(workload->keys, &params);
    return params;
}

struct traits workload_traits(const struct workload *workload, const struct workload_params *params)
{
    struct traits traits = workload->traits;
    traits.headline = traits.headline ? traits.headline : METRIC_REAL_TIME;
    if (params->profile.deadline_ns) {
        traits.topic = TOPIC_OVERLOAD;
        traits.headline = METRIC_GOODPUT_PER_SECOND;
    }
    traits.unit = workload->unit_of ? workload->unit_of(params)
                  : traits.unit     ? traits.unit
                                    : "task";
    return traits;
}

static bool same_classes(const struct key_distribution *a, const struct key_distribution *b)
{
    bool same = a->class_count == b->class_count;
    for (int i = 0; same && i < a->class_count; i++)
        same = strcmp(a->classes[i].name, b->classes[i].name) == 0 &&
               a->classes[i].share == b->classes[i].share;
    return same;
}

bool workload_prepare(const struct workload *workload, struct workload_params *params,
                      GError **error)
{
    if (params->work.class_count && params->sleep.class_count &&
        !same_classes(&params->work, &params->sleep))
        return input_error(
            error,
            "a task has one class, but work and sleep name different ones; give both mixes the "
            "same names and shares, in the same order");
    if (params->task_arg && !params->task)
        return input_error(error, "task-arg is for a task of your own; add task=PATH.so");
    return !workload->prepare || workload->prepare(params, error);
}

/* The reason that names a language is interned, because callers never free a reason. */
static const char *managed_unsupported(const struct workload *workload,
                                       const struct workload_params *params,
                                       const struct managed_traits *traits)
{
    if (workload->traits.topic == TOPIC_FORK_JOIN && !traits->has_fork_join)
        return "it has no join or loop of its own, and the stand-in runs only C tasks";
    if (!params->profile.subtasks)
        return NULL;
    g_autofree char *reason = g_strdup_printf(
        "there are no %s tasks for subtasks, and calling C ones would time the calls",
        traits->language);
    return g_intern_string(reason);
}

const char *workload_unsupported(const struct workload *workload,
                                 const struct workload_setting *setting)
{
    unsigned limits = setting->design->abilities;
    const struct workload_params *params = &setting->params;
    bool forks = workload->traits.topic == TOPIC_FORK_JOIN;
    if ((limits & POOL_LOOPS_ONLY) && !workload->caller_takes_part)
        return "it has only loops, and takes no tasks or joins";
    if ((limits & POOL_FORK_JOIN_ONLY) && !forks)
        return "it has only joins and loops, and takes no independent tasks";
    if ((limits & POOL_FOREIGN) && (params->task || params->memory))
        return "task and memory are for native pools, and its tasks are in another language";
    if (forks && params->producers > 1)
        return "one thread starts each computation or loop, so producers must be 1";
    /* A fork-join workload's tasks submit tasks only when pool_join falls back on its generic
     * version. A pool that has only joins and loops never uses that version. */
    bool tasks_submit = workload->tasks_submit && !(limits & POOL_FORK_JOIN_ONLY);
    if ((limits & POOL_ONE_SUBMITTER) &&
        (workload_submitters(params) > 1 || tasks_submit || params->profile.subtasks))
        return "only the thread that created the pool may submit to it";
    /* A trace needs a new pool only if the warm-up could have made the old pool grow. */
    bool must_be_new = workload->fresh_pool && (!workload->traits.replays || (limits & POOL_GROWS));
    if ((limits & POOL_ONE_PER_PROCESS) && must_be_new)
        return "its threads last as long as the process, so it cannot be created afresh";
    const struct managed_pool *managed = managed_pool_of(setting->design);
    const char *reason = managed ? managed_unsupported(workload, params, &managed->traits) : NULL;
    if (reason)
        return reason;
    return workload->unsupported ? workload->unsupported(setting) : NULL;
}

struct workload_length workload_length(const struct workload *workload,
                                       const struct workload_setting *setting)
{
    return workload->length ? workload->length(setting) : (struct workload_length){.unit = 1};
}

double workload_work_ns(const struct workload_params *params)
{
    return params->work.mean_ns + params->profile.input_work_ns;
}

static double mean_sleep_ns(const struct workload_params *params)
{
    return params->sleep.mean_ns + params->profile.input_sleep_ns + params->task_cost.sleep_ns;
}

double workload_task_ns(const struct workload_params *params)
{
    const double guessed_bytes_per_ns = 10;
    return workload_work_ns(params) + mean_sleep_ns(params) + params->task_cost.work_ns +
           (double)params->memory / guessed_bytes_per_ns;
}

double workload_operation_ns(const struct workload_params *params)
{
    return fmax(params->profile.operation_ns, workload_task_ns(params));
}

bool workload_sleeps(const struct workload_params *params)
{
    return mean_sleep_ns(params) > 0;
}

bool workload_has_tasks(const struct workload_params *params)
{
    return workload_task_ns(params) > 0 || params->task;
}

double workload_longest_task_ns(const struct workload_params *params)
{
    /* The planner has timed only a few calls of the user's task, so allow a wide margin. */
    double users_ns = params->task ? 4e9 + 4 * params->task_cost.longest_ns : 0;
    return users_ns + distribution_longest_ns(&params->work) +
           distribution_longest_ns(&params->sleep) + params->profile.input_longest_ns;
}

bool workload_sizes_vary(const struct workload_params *params)
{
    return params->work.shape != KEY_CONSTANT || params->sleep.shape != KEY_CONSTANT ||
           params->task;
}

const struct key_distribution *workload_mix(const struct workload_params *params)
{
    return params->work.class_count ? &params->work : &params->sleep;
}

int workload_submitters(const struct workload_params *params)
{
    return params->profile.clients ? params->profile.clients : params->producers;
}

bool workload_thread_per_task(const struct workload_setting *setting)
{
    return (setting->design->abilities & (POOL_SIZED | POOL_GROWS)) == POOL_GROWS;
}

int workload_reachable_threads(const struct pool_config *config)
{
    bool queue_fills = config->queue == POOL_QUEUE_HANDOFF || config->capacity < POOL_UNBOUNDED;
    return queue_fills || config->grow == POOL_THREADS_FIRST ? config->max : MAX(config->core, 1);
}

int workload_concurrency(const struct workload_setting *setting)
{
    unsigned abilities = setting->design->abilities;
    if (!(abilities & POOL_THREADS))
        return workload_submitters(&setting->params);
    bool sleeps = workload_sleeps(&setting->params);
    const struct managed_pool *managed = managed_pool_of(setting->design);
    if (sleeps && managed && managed->traits.sleep_frees_worker)
        return POOL_MAX_THREADS;
    if (abilities & POOL_SIZED)
        return workload_reachable_threads(&setting->config);
    if (!(abilities & POOL_GROWS))
        return 1;
    /* This pool starts a thread for each task, so any number of tasks can sleep at once. */
    return sleeps ? POOL_MAX_THREADS : setting->workers;
}

int workload_ideal_workers(const struct workload_setting *setting)
{
    /* A pool that starts a thread for each task has no queue. A task's wait for a CPU counts as
     * service time. */
    return workload_thread_per_task(setting) ? POOL_MAX_THREADS : workload_concurrency(setting);
}

struct ideal_queue workload_ideal_queue(const struct workload_setting *setting)
{
    const struct workload_profile *profile = &setting->params.profile;
    return (struct ideal_queue){workload_ideal_workers(setting), profile->clients,
                                profile->think_ns};
}

int64_t workload_full_load(const struct workload_setting *setting)
{
    /* The other threads sit idle while the last long task ends. Run enough tasks to make that idle
     * time a small part of the trial. */
    enum { WAVES_OF_UNEQUAL_TASKS = 32 };
    const struct workload_params *params = &setting->params;
    int threads = workload_concurrency(setting);
    bool unequal = workload_sizes_vary(params);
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

double surge_arrival_ns(struct surge surge, double steady_ns)
{
    if (surge.factor == 0)
        return steady_ns;
    /* One period holds the tasks of in_period nanoseconds of the steady schedule. Its surge holds
     * the tasks of the first in_surge nanoseconds. */
    double in_period = surge_mean_factor(surge) * (double)surge.period_ns;
    double in_surge = surge.factor * (double)surge.length_ns;
    double periods = floor(steady_ns / in_period), rest = steady_ns - periods * in_period;
    return periods * (double)surge.period_ns + fmin(rest, in_surge) / surge.factor +
           fmax(rest - in_surge, 0);
}
