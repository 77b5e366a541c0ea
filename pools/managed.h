/* The interface to a pool in a managed runtime, such as the JVM. The tasks are written in that
 * runtime's language, so that no native call lies between a task's start and its finish. The tasks
 * update the harness's own counters, so the harness measures and checks them as it does for any
 * pool. The pool's execute still runs C tasks, which the harness uses to occupy the pool's threads.
 *
 * This header is private to poolbench and its adapters for other pools (peers), which are built
 * together. It is not installed. */
#ifndef POOLS_MANAGED_H
#define POOLS_MANAGED_H

#include "pools/pool.h"

/* This ability flag means that the design is the first member of a struct managed_pool. */
enum { POOL_MANAGED = POOL_FOREIGN };

/* The ledger (workloads/runtime/ledger.h) counts the tasks that were submitted and that ended.
 * Managed tasks cannot call its inline C functions, so they update it through this struct. */
struct managed_ledger {
    void *(*own_tally)(void);
    void (*ring)(void *tally);
    /* A struct managed_task calls this on its worker when it ends. The times are from the monotonic
     * clock. */
    void (*finish)(uint64_t id, uint64_t size_id, int64_t start, int64_t finish);
    uint64_t fingerprint_offset;
    int tally_size;
    /* These are the byte offsets of the 64-bit fields of struct tally. */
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

/* Describes a task that records its own start and finish times. */
struct managed_task {
    uint64_t id, size_id;
    /* The task's work and sleep are drawn at random, with size_id as the index. These two times are
     * added to the drawn ones. */
    double work_ns, sleep_ns;
    /* When the call to submit the task began. Entering the runtime is not a cost of the pool, so
     * the task subtracts the time spent entering from its start and finish. */
    int64_t called;
};

/* The timestamps of one round trip, on the monotonic clock. `start` is 0 if the task was
 * rejected. */
struct managed_trip {
    int64_t sent, submitted, start, finish, answered;
};

/* These properties are plain data, so the parent process has them without loading the runtime. */
struct managed_traits {
    char language[16]; /* The language of the tasks, for messages. */
    char defaults[48]; /* The default settings, in the format of pool_design.defaults. */
    /* Set if a sleeping task does not hold a worker, so that any number of tasks can sleep at
     * once. */
    bool sleep_frees_worker;
    bool has_fork_join;
    /* Set if all pools of a process use the same threads, which outlive the pools. */
    bool shares_threads;
};

struct managed_pool {
    struct pool_design design;
    struct managed_traits traits;

    /* The function pointers below are NULL in the parent process, which never loads the runtime. */

    /* Starts the runtime, and is called once, before any other function. Returns NULL on success,
     * or else the reason for the failure. Threads started here belong to the runtime and do not
     * count as workers. */
    const char *(*boot)(void);
    /* Returns the runtime's version and options, like `library` in plugin.h. */
    const char *(*runtime)(void);
    void (*configure)(const struct managed_ledger *ledger, const struct managed_tasks *tasks);
    /* Waits until the JIT compiler is idle. Returns its total compilation time so far, in ms. */
    int64_t (*await_compiler)(void);
    /* Caps the work and the sleep of each later task. Call it only while no task exists. */
    void (*limit_tasks)(double longest_ns);
    /* submit, submit_timed and play do not count submissions in the ledger; the caller must. */
    void (*submit)(struct pool *pool, struct managed_series series);
    /* Returns the time at which the runtime was entered, or 0 if the task is rejected. */
    int64_t (*submit_timed)(struct pool *pool, const struct managed_task *task);
    /* Submits one task at a time and waits for each. Returns false if a task takes longer than
     * spin_ns + patience_ns. */
    bool (*play)(struct pool *pool, struct managed_series series, int64_t spin_ns,
                 int64_t patience_ns, struct managed_trip *trips);
    /* Runs the futures workload, and needs the ability POOL_FUTURES. Submits calls with consecutive
     * ids, and waits for each batch of them. Returns false if a future gave the wrong value. */
    bool (*call)(struct pool *pool, uint64_t first, int64_t count, int batch);

    /* The next three functions need has_fork_join. The forkjoin workload calls all three for each
     * root task, and starts its timer just before start_kernel. start_kernel submits the root task
     * and returns at once. The root task runs the kernel `computations` times, and ends by calling
     * ledger.finish for `id`. It enters the later computations in the ledger itself, as id + 1 and
     * so on. read_kernel gives the sum of all the answers. While limit_tasks is in force, a smaller
     * computation runs instead. */
    void (*prepare_kernel)(const char *kernel, int n, uint64_t first_leaf);
    void (*start_kernel)(struct pool *pool, uint64_t id, int computations);
    void (*read_kernel)(int64_t *answer, int64_t *joins);
    /* Runs a parallel loop over `count` ids from `first`, and marks each id as completed, as the
     * loop workload does. Returns the time that the loop took. */
    int64_t (*loop)(struct pool *pool, uint64_t first, int64_t count, int64_t grain);
};

/* The adapter for a managed runtime exports this struct in place of the functions of plugin.h. */
extern const struct managed_pool poolbench_managed_pool;

/* Returns the managed pool that contains `design`, or NULL if the design is not managed. */
static inline const struct managed_pool *managed_pool_of(const struct pool_design *design)
{
    return design->abilities & POOL_MANAGED ? (const struct managed_pool *)design : NULL;
}

#endif
