#include "workloads/runtime/sampler.h"

#include "workloads/runtime/ledger.h"

bool sampler_is_on;

/* These are only statistics, but nothing here is timed, so they keep the default memory order. */
static _Atomic int64_t waiting, active, in_callers, rejected, timed, latency_sum, longest_latency;

/* Written while there is no pool, or no task yet. */
static int (*real_execute)(struct pool *pool, pool_task_fn task, void *arg);
static void (*real_release)(void *context, pool_task_fn task, void *arg);

/* A task's argument already holds its id, so each task function needs a wrapper of its own. */
enum { WRAPPERS = 4 };
static _Atomic(pool_task_fn) real_tasks[WRAPPERS];

static void run(int wrapper, void *arg)
{
    /* Under caller-runs one task can run inside another, on a thread that is counted already. */
    static _Thread_local int depth;
    _Atomic int64_t *threads = ledger_on_producer() ? &in_callers : &active;
    waiting--;
    *threads += depth++ == 0;
    atomic_load (&real_tasks[wrapper])(arg);
    *threads -= --depth == 0;
}

#define WRAPPER(n)                     \
    static void wrapper_##n(void *arg) \
    {                                  \
        run(n, arg);                   \
    }
WRAPPER(0)
WRAPPER(1)
WRAPPER(2)
WRAPPER(3)
static const pool_task_fn wrappers[WRAPPERS] = {wrapper_0, wrapper_1, wrapper_2, wrapper_3};

static void note_rejection(void)
{
    waiting--;
    rejected++;
}

static int execute(struct pool *pool, pool_task_fn task, void *arg)
{
    for (int i = 0; i < WRAPPERS; i++) {
        if (task == wrappers[i]) /* discard-oldest executes a task again. */
            return real_execute(pool, task, arg);
        pool_task_fn known = NULL;
        if (!atomic_compare_exchange_strong(&real_tasks[i], &known, task) && known != task)
            continue;
        waiting++;
        int status = real_execute(pool, wrappers[i], arg);
        if (status != 0)
            note_rejection();
        return status;
    }
    g_error("a workload has more task functions than there are wrappers");
}

static void release(void *context, pool_task_fn task, void *arg)
{
    note_rejection();
    real_release(context, task, arg);
}

void sampler_config(struct pool_config *config)
{
    real_release = config->release;
    config->release = release;
}

void sampler_pool(struct pool *pool)
{
    real_execute = pool->execute;
    pool->execute = execute;
}

void sampler_latency(int64_t ns)
{
    latency_sum += ns;
    timed++;
    for (int64_t longest = longest_latency;
         longest < ns && !atomic_compare_exchange_weak(&longest_latency, &longest, ns);)
        continue;
}

struct sampler_reading sampler_read(void)
{
    return (struct sampler_reading){
        waiting,
        active,
        in_callers,
        rejected,
        timed,
        latency_sum,
        atomic_exchange(&longest_latency, 0),
    };
}
