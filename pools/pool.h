/* The interface that every pool shares: create, execute, join, for, destroy. */
#ifndef POOLS_POOL_H
#define POOLS_POOL_H

#include "pools/join.h"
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
    /* The pool starts `core` threads before it queues a task. It starts more, up to `max`, only
     * when the queue is full; but see `grow`. */
    int core;
    int max;
    /* A thread exits after this much idle time if the pool has more than `core` threads, or if
     * core_timeout is set. */
    int64_t keepalive_ns;
    bool core_timeout;
    bool prestart; /* Start the core threads on creation. */
    size_t stack;  /* The stack size of each thread in bytes, or 0 for the system's default. */
    enum pool_queue queue;
    /* The queue's capacity, or POOL_UNBOUNDED for no limit. A hand-off queue has no capacity. */
    int capacity;
    /* Whether threads that wait on an array or hand-off queue are served in order of arrival. */
    bool fair;
    enum pool_reject reject;
    /* Whether `single` starts a new worker once the last one has left. Other designs ignore
     * this. */
    bool restart;

    /* The release callback, which is optional. The pool calls it once for each task that execute
     * accepted but that will never run, so that you can free the task's argument. */
    void (*release)(void *context, pool_task_fn task, void *arg);
    void *context; /* This is passed to every callback. */

    const struct executor_hooks *hooks; /* Optional hooks for jdk6, jdk8 and steal; see hooks.h. */

    enum pool_grow grow; /* Only jdk6 and jdk8 use this. */
    /* In steal, how long a thread polls for a task or for a future's outcome before it sleeps.
     * Other designs ignore this field. */
    int64_t spin_ns;

    /* These two limits make jdk6 and jdk8 pass old tasks to the release callback instead of running
     * them. A value of 0 turns a limit off. A worker drops any task that has waited for over
     * max_wait_ns.
     *
     * codel_ns is a target for the wait. The queue counts as overloaded once no task has met the
     * target for 20 * codel_ns. While the queue is overloaded, a worker drops any task that has
     * waited for over 2 * codel_ns. */
    int64_t max_wait_ns;
    int64_t codel_ns;
};

/* Every design's pool struct has this struct as its first member. */
struct pool {
    int (*execute)(struct pool *pool, pool_task_fn task, void *arg);
    const struct pool_design *design;
};

enum pool_ability {
    POOL_SIZED = 1 << 0,   /* The pool's thread count follows core and max. */
    POOL_THREADS = 1 << 1, /* Tasks do not run on the submitter's thread, so they may block. */
    POOL_BOUNDED = 1 << 2, /* The pool rejects tasks once its queue is at capacity. */
    POOL_GROWS = 1 << 3,   /* The pool starts one thread after another as tasks arrive. */
    /* Only plug-ins have the next two limits, which plugin.h explains. */
    POOL_ONE_SUBMITTER = 1 << 4,
    POOL_ONE_PER_PROCESS = 1 << 5,
    POOL_FOREIGN = 1 << 6, /* The pool runs tasks that are written in another language. */
    /* The pool runs only joins and loops. Its execute runs the task on the calling thread, which
     * acts as one of the workers. */
    POOL_FORK_JOIN_ONLY = 1 << 7,
    POOL_FUTURES = 1 << 8, /* The pool supports futures, so a caller can wait for a task's value. */
    POOL_LOOPS_ONLY = 1 << 9, /* The pool runs only loops. POOL_FORK_JOIN_ONLY is set too. */
};

struct pool_design {
    const char *name;
    const char *summary;
    /* Names the keys of pool_keys that the design honours. The array ends with NULL. */
    const char *const *keys;
    /* The design's defaults that differ from those in pool_keys, as "key=value,...". It may be
     * NULL. */
    const char *defaults;
    unsigned abilities; /* A bit mask of enum pool_ability values. */
    int (*create)(const struct pool_design *design, const struct pool_config *config,
                  struct pool **pool);
    void (*destroy)(struct pool *pool);
    /* This optional function is like pool_config_problem, but checks settings that only this design
     * refuses. */
    const char *(*problem)(const struct pool_config *config);
    /* These optional functions are the design's own pool_join and pool_for. `loop` always receives
     * a count and a grain of at least 1. */
    void (*join)(struct pool *pool, pool_task_fn a, void *a_arg, pool_task_fn b, void *b_arg);
    void (*loop)(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg);
    /* This optional function returns how many threads the generic pool_for may use. The default is
     * one thread for each CPU. */
    int (*workers)(struct pool *pool);
};

/* Lists every design in the library. The array ends with NULL. */
extern const struct pool_design *const pool_designs[];
/* The keys of struct pool_config. core and max have no default, because the caller sizes the
 * pool. */
extern const struct key pool_keys[];

/* Returns NULL if there is no design of that name. */
const struct pool_design *pool_design_find(const char *name);

/* Returns the settings for a fixed pool of `workers` threads, with every other key at its
 * default. */
struct pool_config pool_config_default(int workers);

/* Returns NULL if the settings agree with each other. Otherwise returns a static string that
 * describes the problem and how to fix it. */
const char *pool_config_problem(const struct pool_config *config);

/* Like pool_config_problem, but also reports the settings that only this design refuses. */
const char *pool_design_problem(const struct pool_design *design, const struct pool_config *config);

/* Returns 0, -EINVAL if the configuration has a problem, or -ENOMEM. */
int pool_create(const struct pool_design *design, const struct pool_config *config,
                struct pool **pool);

/* Submits a task. Any thread may call this, even from a task. A result of 0 means that the pool now
 * owns the task, and will either run it or pass it to the release callback, exactly once. A
 * negative errno means that the pool will do neither: -EAGAIN for a rejection, -EINVAL for a null
 * task, or -ENOMEM. The only positive status is EXECUTOR_TASK_FAILED, from executor.h: the caller
 * ran the task, and the task failed.
 *
 * Under POOL_BLOCK the call waits for room in the queue. A shutdown ends that wait with -EAGAIN. An
 * interrupt ends it with -EINTR, and the interrupt flag is cleared. A worker of the same pool runs
 * the task instead of waiting. */
static inline int pool_execute(struct pool *pool, pool_task_fn task, void *arg)
{
    return pool->execute(pool, task, arg);
}

/* Runs `a` on this thread, and `b` on this thread or a free worker. Returns once both have run,
 * even if the pool is full or shut down. The two may run one after the other, so `a` must not wait
 * for `b`. Both may call pool_join themselves. If either calls executor_task_fail, the calling task
 * fails. This function is meant for tasks, but any thread may call it.
 *
 * The call is pool_join(pool, a, a_arg, b, b_arg), where `a` and `b` are of type pool_task_fn. The
 * macro inlines the fast path. A function of the same name does the same more slowly. */
#define pool_join(...) pool_join_inline(__VA_ARGS__)

/* Calls `body` on pieces of at most `grain` items that cover 0 to `count`, and returns once all
 * have run. A grain of 0 means 1. The caller runs pieces too, in the place of one worker. In other
 * respects this behaves like pool_join. */
void pool_for(struct pool *pool, uint64_t count, uint64_t grain, pool_range_fn body, void *arg);

/* These two functions return false if the design has no join or loop of its own. pool_join or
 * pool_for then uses a generic version. */
bool pool_design_has_join(const struct pool_design *design);
bool pool_design_has_for(const struct pool_design *design);

/* Runs the queued tasks, waits until every thread has ended, and frees the pool. A task of this
 * pool must not call this, and no other outside thread may still be using the pool. */
void pool_destroy(struct pool *pool);

#ifdef __cplusplus
}
#endif

#endif
