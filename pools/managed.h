/* A pool of a managed runtime, whose tasks are written in that runtime's language, so that no
 * native call lies between a task's start and its finish. They count themselves in the harness's
 * own tallies, so backlog, waiting and proof are the same code as for any pool. Its execute still
 * runs C tasks, which serve to hold its threads.
 *
 * This is private to poolbench and its peers, which are built together. It is not installed. */
#ifndef POOLS_MANAGED_H
#define POOLS_MANAGED_H

#include "pools/pool.h"

/* Of a design's abilities: it is the first member of a struct managed_pool. */
enum { POOL_MANAGED = 1 << 6 };

/* What workloads/runtime/ledger.h does, for a task that cannot call it. */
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
    /* When the call to submit it began. The time from then until the runtime is entered is no cost
     * of the pool's, so the task takes it off its start and its finish. */
    int64_t called;
};

/* On the monotonic clock. start is 0 if the task was rejected. */
struct managed_trip {
    int64_t sent, submitted, start, finish, answered;
};

/* Plain data, which the parent process has too. */
struct managed_traits {
    char language[16];       /* Of its tasks, for messages. */
    char defaults[48];       /* As in struct pool_design. */
    bool sleep_frees_worker; /* So any number of tasks can sleep at once. */
    bool has_fork_join;
    bool shares_threads; /* All pools of a process have the same threads, which outlive them. */
};

struct managed_pool {
    struct pool_design design;
    struct managed_traits traits;

    /* The functions are NULL in the parent process, which never loads a peer. */

    /* Starts the runtime, once, before any other call. Returns NULL, or why it cannot. The threads
     * that it starts serve the runtime and are no workers. */
    const char *(*boot)(void);
    /* Its version and options, as the `library` of plugin.h. */
    const char *(*runtime)(void);
    void (*configure)(const struct managed_ledger *ledger, const struct managed_tasks *tasks);
    /* Waits until the compiler has nothing to do. Returns the time that it has taken so far, in ms.
     */
    int64_t (*await_compiler)(void);
    /* From now on, a task's work and its sleep are each cut to this. For when no task exists. */
    void (*limit_tasks)(double longest_ns);
    /* For these three, the caller counts the submissions. */
    void (*submit)(struct pool *pool, struct managed_series series);
    /* Returns when the runtime was entered, or 0 if the task is rejected. */
    int64_t (*submit_timed)(struct pool *pool, const struct managed_task *task);
    /* One task at a time. False if one is not answered within spin_ns + patience_ns. */
    bool (*play)(struct pool *pool, struct managed_series series, int64_t spin_ns,
                 int64_t patience_ns, struct managed_trip *trips);

    /* With has_fork_join. One computation of the forkjoin workload takes these three steps, of
     * which only the second is timed. It returns at once, and the computation ends with
     * ledger.finish. While tasks are limited, it computes something smaller. */
    void (*prepare_kernel)(const char *kernel, int n);
    void (*start_kernel)(struct pool *pool, uint64_t id);
    void (*read_kernel)(int64_t *answer, int64_t *joins);
    /* Performs and completes a range of ids, as the loop workload does. Returns how long it took.
     */
    int64_t (*loop)(struct pool *pool, uint64_t first, int64_t count, int64_t grain);
};

/* What such a peer exports, in place of the functions of plugin.h. */
extern const struct managed_pool poolbench_managed_pool;

/* NULL for any other design. */
static inline const struct managed_pool *managed_pool_of(const struct pool_design *design)
{
    return design->abilities & POOL_MANAGED ? (const struct managed_pool *)design : NULL;
}

#endif
