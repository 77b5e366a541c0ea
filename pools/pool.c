/* Creating a pool, and the settings that all designs share. */
#include "pools/pool.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)
#define FIELD(member) offsetof(struct pool_config, member)

static const char *const queue_names[] = {"linked", "array", "handoff", "lifo", NULL};
static const char *const reject_names[] = {"abort",          "caller-runs", "discard",
                                           "discard-oldest", "block",       NULL};
static const char *const grow_names[] = {"queue-first", "threads-first", NULL};

const struct key pool_keys[] = {
    {"core", KEY_COUNT, FIELD(core), NULL, 0, POOL_MAX_THREADS, NULL,
     "Threads to start before any task is queued, and to keep when idle"},
    {"max", KEY_COUNT, FIELD(max), NULL, 1, POOL_MAX_THREADS, NULL,
     "Most threads; those past core start only when the queue is full, but see grow"},
    {"keepalive", KEY_DURATION, FIELD(keepalive_ns), "60s", 0, 86400e9, NULL,
     "How long a spare thread waits for a task before it exits"},
    {"core-timeout", KEY_SWITCH, FIELD(core_timeout), "no", 0, 0, NULL,
     "Let core threads exit after keepalive too"},
    {"prestart", KEY_SWITCH, FIELD(prestart), "no", 0, 0, NULL,
     "Start the core threads when the pool is created"},
    {"stack", KEY_BYTES, FIELD(stack), "0", 0, 1 << 30, NULL,
     "Stack size of each thread; 0 for the system's default"},
    {"queue", KEY_CHOICE, FIELD(queue), "linked", 0, 0, queue_names,
     "A list with two locks, a ring with one, direct hand-off to a waiting thread, or a stack that "
     "serves the newest task first"},
    {"capacity", KEY_COUNT, FIELD(capacity), "unbounded", 1, POOL_UNBOUNDED, NULL,
     "Most tasks that the queue holds"},
    {"fair", KEY_SWITCH, FIELD(fair), "no", 0, 0, NULL,
     "Serve the threads that wait on an array or handoff queue in order of arrival"},
    {"reject", KEY_CHOICE, FIELD(reject), "abort", 0, 0, reject_names,
     "What becomes of a task when the queue is full and max threads are running"},
    {"grow", KEY_CHOICE, FIELD(grow), "queue-first", 0, 0, grow_names,
     "Start threads past core once the queue is full, or as soon as no thread is idle"},
    {"max-wait", KEY_DURATION, FIELD(max_wait_ns), NULL, 0, POOL_MAX_WAIT_NS, NULL,
     "A worker drops a task that has waited longer than this, which counts as rejecting it"},
    {"codel", KEY_DURATION, FIELD(codel_ns), NULL, 0, POOL_MAX_WAIT_NS, NULL,
     "A target wait. Once no task has met it for 20 times as long, workers drop the tasks that "
     "have waited over twice the target"},
    {"restart", KEY_SWITCH, FIELD(restart), "yes", 0, 0, NULL,
     "Start a new worker once the last has left; with no, later tasks are stranded"},
    {"spin", KEY_DURATION, FIELD(spin_ns), "20us", 0, POOL_MAX_SPIN_NS, NULL,
     "How long an idle worker looks for a task before it sleeps; more buys latency with CPU"},
    {0},
};

struct pool_config pool_config_default(int workers)
{
    return (struct pool_config){
        .core = workers,
        .max = workers,
        .keepalive_ns = (int64_t)60e9,
        .queue = POOL_QUEUE_LINKED,
        .capacity = POOL_UNBOUNDED,
        .reject = POOL_ABORT,
        .restart = true,
        .spin_ns = 20000,
    };
}

static const char *thread_problem(const struct pool_config *config)
{
    if (config->core < 0)
        return "core is negative; use 0 or more";
    if (config->max < 1 || config->max > POOL_MAX_THREADS)
        return "max is out of range; use 1 to " TEXT_OF(POOL_MAX_THREADS);
    if (config->core > config->max)
        return "core is above max; lower core or raise max";
    if (config->keepalive_ns < 0)
        return "keepalive is negative; use 0 or more";
    if (config->keepalive_ns == 0 && config->core_timeout)
        return "core-timeout needs a keepalive above 0; raise keepalive or set core-timeout=no";
    if (config->spin_ns < 0 || config->spin_ns > POOL_MAX_SPIN_NS)
        return "spin is out of range; use 0 to 1s";
    if (config->stack != 0 && config->stack < (size_t)sysconf(_SC_THREAD_STACK_MIN))
        return "stack is below the system's minimum (16 KiB on x86-64, 128 KiB on aarch64); "
               "raise it, or use 0 for the default";
    return NULL;
}

static const char *queue_problem(const struct pool_config *config)
{
    if (config->queue != POOL_QUEUE_HANDOFF && config->capacity < 1)
        return "capacity is below 1; raise it, or use queue=handoff to store no tasks";
    if ((uint64_t)config->max_wait_ns > POOL_MAX_WAIT_NS ||
        (uint64_t)config->codel_ns > POOL_MAX_WAIT_NS)
        return "max-wait or codel is out of range; use 0 to 24h";
    switch (config->queue) {
    case POOL_QUEUE_LINKED:
    case POOL_QUEUE_LIFO:
        if (config->fair)
            return "this queue has no fair mode; drop fair, or use queue=array or handoff";
        return NULL;
    case POOL_QUEUE_ARRAY:
        if (config->capacity == POOL_UNBOUNDED)
            return "the array queue needs a capacity; add one, such as capacity=1024";
        if (config->capacity > POOL_MAX_ARRAY_CAPACITY)
            return "capacity is too large for the array queue; use queue=linked, or at "
                   "most " TEXT_OF(POOL_MAX_ARRAY_CAPACITY);
        return NULL;
    case POOL_QUEUE_HANDOFF:
        if (config->capacity != POOL_UNBOUNDED)
            return "the handoff queue stores no tasks; drop capacity, or use queue=linked or array";
        if (config->reject == POOL_DISCARD_OLDEST)
            return "the handoff queue has no oldest task to discard; use reject=discard or "
                   "another queue";
        if (config->max_wait_ns || config->codel_ns)
            return "no task waits in the handoff queue; drop max-wait and codel, or use another "
                   "queue";
        return NULL;
    }
    return "queue is unknown; use linked, array, handoff or lifo";
}

const char *pool_config_problem(const struct pool_config *config)
{
    if ((unsigned)config->reject > POOL_BLOCK)
        return "reject is unknown; use abort, caller-runs, discard, discard-oldest or block";
    if ((unsigned)config->grow > POOL_THREADS_FIRST)
        return "grow is unknown; use queue-first or threads-first";
    const char *problem = thread_problem(config);
    return problem ? problem : queue_problem(config);
}

static bool has_key(const struct pool_design *design, const char *name)
{
    for (const char *const *key = design->keys; key && *key; key++)
        if (strcmp(*key, name) == 0)
            return true;
    return false;
}

const char *pool_design_problem(const struct pool_design *design, const struct pool_config *config)
{
    if (config->reject == POOL_BLOCK && !has_key(design, "reject"))
        return "this design cannot make a submitter wait; drop reject=block, or use jdk6, jdk8 or "
               "steal";
    if (config->grow == POOL_THREADS_FIRST && !has_key(design, "grow"))
        return "this design has one way to grow; drop grow=threads-first, or use jdk6 or jdk8";
    if ((config->max_wait_ns || config->codel_ns) && !has_key(design, "max-wait"))
        return "this design does not time the tasks that wait; drop max-wait and codel, or use "
               "jdk6 or jdk8";
    const char *problem = design->problem ? design->problem(config) : NULL;
    return problem ? problem : pool_config_problem(config);
}

int pool_create(const struct pool_design *design, const struct pool_config *config,
                struct pool **pool)
{
    if (pool_design_problem(design, config))
        return -EINVAL;
    return design->create(design, config, pool);
}

void pool_destroy(struct pool *pool)
{
    pool->design->destroy(pool);
}
