/* A pool of a managed runtime, whose tasks are written in that runtime's language, so that no
 * native call lies between a task's start and its finish. The tasks count themselves in the
 * harness's own tallies, so the harness measures and checks them as it does for any pool. The
 * pool's execute still runs C tasks, which the harness uses to occupy its threads.
 *
 * This is private to poolbench and its peers, which are built together. It is not installed. */
#ifndef POOLS_MANAGED_H
#define POOLS_MANAGED_H

#include "pools/pool.h"

/* An ability flag: the design is the first member of a struct managed_pool. */
enum { POOL_MANAGED = POOL_FOREIGN };

/* Exposes workloads/runtime/ledger.h to tasks that cannot call its inline C functions. */
struct managed_ledger {
    void *(*own_tally)(void);
    void (*ring)(void *tally);
    /* Ends a struct managed_task, on its worker, with times on the monotonic clock. */
    void (*finish)(uint64_t id, uint64_t size_id, int64_t start, int64_t finish);
    uint64_t fingerprint_offset;
    int tally_size;
    /* Offsets of the tally's 64-bit fields. */
    int settled, ring_at, settled_sum, submitted, submitted_sum, rejected, forfeited;
};

struct managed_tasks {
    struct key_distribution work, sleep;
    double steps_per_ns;
    uint64_t seed, class_seed;
    int depth; /* Each task is the root of a tree this deep, numbered as in the fanout workload. */
};

struct managed_series {
    uint64_t first, stride;
    int64_t count;
};

/* A task that reads the clock. */
struct managed_task {
    uint64_t id, size_id;
    double work_ns, sleep_ns; /* Added to the size that size_id draws. */
    /* When the call to submit the task began. Entering the runtime is not a cost of the pool, so
     * the task subtracts the time that it took from its start and finish. */
    int64_t called;
};

/* On the monotonic clock. start is 0 if the task was rejected. */
struct managed_trip {
    int64_t sent, submitted, start, finish, answered;
};

/* Plain data, which the parent process has too. */
struct managed_traits {
    char language[16];       /* The language of the tasks, for messages. */
    char defaults[48];       /* As in struct pool_design. */
    bool sleep_frees_worker; /* If so, any number of tasks can sleep at once. */
    bool has_fork_join;
    bool shares_threads; /* All pools of a process have the same threads, which outlive them. */
};

struct managed_pool {
    struct pool_design design;
    struct managed_traits traits;

    /* The functions are NULL in the parent process, which never loads a peer. */

    /* Starts the runtime, once, before any other call. Returns NULL, or why it cannot. Threads
     * started here belong to the runtime and do not count as workers. */
    const char *(*boot)(void);
    /* The runtime's version and options, like `library` in plugin.h. */
    const char *(*runtime)(void);
    void (*configure)(const struct managed_ledger *ledger, const struct managed_tasks *tasks);
    /* Waits until the JIT compiler is idle. Returns its total compilation time so far, in ms. */
    int64_t (*await_compiler)(void);
    /* Caps the work and the sleep of each later task. Call it only while no task exists. */
    void (*limit_tasks)(double longest_ns);
    /* The next three do not count submissions in the ledger; the caller does. */
    void (*submit)(struct pool *pool, struct managed_series series);
    /* Returns the time at which the runtime was entered, or 0 if the task is rejected. */
    int64_t (*submit_timed)(struct pool *pool, const struct managed_task *task);
    /* Submits one task at a time and awaits each. False if one takes over spin_ns + patience_ns. */
    bool (*play)(struct pool *pool, struct managed_series series, int64_t spin_ns,
                 int64_t patience_ns, struct managed_trip *trips);
    /* With POOL_FUTURES. Submits calls with consecutive ids, and waits for each batch of them.
     * Returns false if a future gave the wrong value. */
    bool (*call)(struct pool *pool, uint64_t first, int64_t count, int batch);

    /* These need has_fork_join. A computation of the forkjoin workload calls all three, and only
     * start_kernel is timed. It returns at once, and the computation ends by calling ledger.finish.
     * While limit_tasks is in force, the computation is a smaller one. */
    void (*prepare_kernel)(const char *kernel, int n);
    void (*start_kernel)(struct pool *pool, uint64_t id);
    void (*read_kernel)(int64_t *answer, int64_t *joins);
    /* Performs and completes a range of ids, as the loop workload does. Returns how long it took.
     */
    int64_t (*loop)(struct pool *pool, uint64_t first, int64_t count, int64_t grain);
};

/* A managed peer exports this in place of the functions of plugin.h. */
extern const struct managed_pool poolbench_managed_pool;

/* NULL for any other design. */
static inline const struct managed_pool *managed_pool_of(const struct pool_design *design)
{
    return design->abilities & POOL_MANAGED ? (const struct managed_pool *)design : NULL;
}

#endif
