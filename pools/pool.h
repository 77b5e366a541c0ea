/* The interface that every pool shares: create, execute, join, for, destroy. */
#ifndef POOLS_POOL_H
#define POOLS_POOL_H

#include "pools/key.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define POOL_UNBOUNDED INT32_MAX
#define POOL_MAX_SPIN_NS 1000000000
#define POOL_MAX_WAIT_NS 86400000000000
#define POOL_MAX_THREADS 4096
#define POOL_MAX_ARRAY_CAPACITY 16777216

typedef void (*pool_task_fn)(void *arg);
typedef void (*pool_range_fn)(void *arg, uint64_t begin, uint64_t end);

enum pool_queue { POOL_QUEUE_LINKED, POOL_QUEUE_ARRAY, POOL_QUEUE_HANDOFF, POOL_QUEUE_LIFO };
enum pool_reject { POOL_ABORT, POOL_CALLER_RUNS, POOL_DISCARD, POOL_DISCARD_OLDEST, POOL_BLOCK };
enum pool_grow { POOL_QUEUE_FIRST, POOL_THREADS_FIRST };

struct pool_config {
    int core;
    int max;
    int64_t keepalive_ns;
    bool core_timeout;
    bool prestart; /* Start the core threads on creation. */
    size_t stack;  /* Bytes for each thread; 0 for the system's default. */
    enum pool_queue queue;
    int capacity; /* POOL_UNBOUNDED for no limit. The hand-off queue has none. */
    bool fair;
    enum pool_reject reject;
    bool restart; /* single only: start a new worker once the last one has left. */

    /* Optional. Called once for each task that execute accepted and that will never run. */
    void (*release)(void *context, pool_task_fn task, void *arg);
    void *context; /* Passed to every callback. */

    const struct executor_hooks *hooks; /* Optional, and for jdk6, jdk8 and steal: see hooks.h. */

    enum pool_grow grow; /* jdk6 and jdk8 only. */
    int64_t spin_ns; /* steal only: how long an idle worker looks for a task before it sleeps. */

    /* For jdk6 and jdk8; 0 turns each off. A worker drops a task that has waited for over
     * max_wait_ns. It also drops a task that has waited for over twice codel_ns, but only once no
     * task has waited less than codel_ns for 20 times as long. A dropped task is released. */
    int64_t max_wait_ns;
    int64_t codel_ns;
};

/* The first member of every pool. */
struct pool {
    int (*execute)(struct pool *pool, pool_task_fn task, void *arg);
    const struct pool_design *design;
};

enum pool_ability {
    POOL_SIZED = 1 << 0,   /* Its thread count follows core and max. */
    POOL_THREADS = 1 << 1, /* Tasks run beside their submitter, so they may block. */
    POOL_BOUNDED = 1 << 2, /* It rejects tasks once its queue is at capacity. */
    POOL_GROWS = 1 << 3,   /* It starts one thread after another as tasks arrive. */
    /* Limits that no design of the library has; plugin.h explains them. */
    POOL_ONE_SUBMITTER = 1 << 4,
    POOL_ONE_PER_PROCESS = 1 << 5,
    POOL_FOREIGN = 1 << 6, /* A peer that brings its own tasks, in another language. */
    /* Its execute only starts a computation, and the caller works on it until the task has run. */
    POOL_FORK_JOIN_ONLY = 1 << 7,
    POOL_FUTURES = 1 << 8, /* It takes calls whose values can be waited for. */
};

struct pool_design {
    const char *name;
    const char *summary;
    const char *const *keys; /* The rows of pool_keys that it honours; ends with NULL. */
    const char *defaults;    /* "key=value,..." where it departs from pool_keys, or NULL. */
    unsigned abilities;      /* Of enum pool_ability. */
    int (*create)(const struct pool_design *design, const struct pool_config *config,
                  struct pool **pool);
    void (*destroy)(struct pool *pool);
    /* Optional. Like pool_config_problem, for settings that only this design refuses. */
    const char *(*problem)(const struct pool_config *config);
    /* Optional: its own pool_join and pool_for. loop is given a count and a grain of 1 or more. */
    void (*join)(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg);
    void (*loop)(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg);
    /* Optional. How many threads the stand-in for loop may use; by default, one for each CPU. */
    int (*workers)(struct pool *pool);
};

/* Every design in the library; ends with NULL. */
extern const struct pool_design *const pool_designs[];
/* The keys of struct pool_config. core and max have no fallback: the caller sizes the pool. */
extern const struct key pool_keys[];

/* NULL if there is no design of that name. */
const struct pool_design *pool_design_find(const char *name);

/* A fixed pool of that many workers, with every other key at its default. */
struct pool_config pool_config_default(int workers);

/* NULL if the settings agree with each other; else a static sentence with the cause and cure. */
const char *pool_config_problem(const struct pool_config *config);

/* Returns why the design refuses these settings, or else what pool_config_problem returns. */
const char *pool_design_problem(const struct pool_design *design, const struct pool_config *config);

/* Returns 0, -EINVAL if the configuration has a problem, or -ENOMEM. */
int pool_create(const struct pool_design *design, const struct pool_config *config,
                struct pool **pool);

/* Safe from any thread, tasks included. 0 means that the pool now owns the task: it will run it
 * or pass it to the release callback, exactly once. A negative errno means that it will do
 * neither: -EAGAIN for a rejection, -EINVAL for a null task, -ENOMEM. The one positive status
 * is EXECUTOR_TASK_FAILED, from executor.h: the caller ran the task, and it failed.
 *
 * Under POOL_BLOCK it waits for room. A shutdown ends that wait with -EAGAIN, and an interrupt with
 * -EINTR, which clears the flag. A worker of the same pool runs the task instead of waiting. */
static inline int pool_execute(struct pool *pool, pool_task_fn task, void *arg)
{
    return pool->execute(pool, task, arg);
}

/* Runs a on this thread, and b here or on a worker that is free. Returns once both have run, even
 * if the pool is full or shut down. Halves may join in their turn. executor_task_fail in either
 * half counts for the calling task. Meant for tasks, but safe from any thread. */
void pool_join(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg);

/* Calls body on pieces of at most grain items that cover 0 to count, and returns once all have run.
 * A grain of 0 means 1. The caller runs pieces too, in the place of one worker. Otherwise like
 * pool_join. */
void pool_for(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg);

/* False if the design gets the stand-in, which is built on pool_execute. */
bool pool_design_has_join(const struct pool_design *design);
bool pool_design_has_for(const struct pool_design *design);

/* Runs what is queued, waits until every thread has ended, and frees the pool. Not for a task of
 * this pool to call, and no other outside thread may still be using the pool. */
void pool_destroy(struct pool *pool);

#ifdef __cplusplus
}
#endif

#endif
